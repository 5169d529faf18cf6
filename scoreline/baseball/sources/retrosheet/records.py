"""The lines of a season's event files, split into fields without a loop over them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoreline.baseball.sources.retrosheet.archive import EventFile

# Every other kind of record in the format. None of them moves a runner.
_IGNORED = ("info", "data", "com", "version", "badj", "padj", "ladj", "presadj")
_PADDING = ' \t\r\n"\x1a'


class Categorical(NamedTuple):
    """A column as its distinct values, and each row's place among them."""

    values: pa.Array
    places: np.ndarray

    def spread(self, per_value: Sequence[object] | np.ndarray) -> np.ndarray:
        return np.asarray(per_value).take(self.places)

    def select(self, rows: np.ndarray) -> "Categorical":
        return Categorical(self.values, self.places[rows])

    def to_arrow(self) -> pa.Array:
        return self.values.take(self.places)

    def numbers(self) -> np.ndarray:
        """Return the column as small whole numbers, with -1 for anything else."""
        texts = self.values.to_pylist()
        numbers = [int(text) if text.isdecimal() and len(text) < 3 else -1 for text in texts]
        return self.spread(np.array(numbers, np.int32))


class Records:
    """All lines of one kind."""

    def __init__(self, lines: np.ndarray, text: pa.Array) -> None:
        self.lines = lines
        split = pc.split_pattern(text, ",")
        self._cells, self._offsets = split.values, split.offsets.to_numpy()

    def field(self, number: int, rows: np.ndarray | slice = slice(None)) -> Categorical:
        """Return one field, counting the record's kind as 0. Short lines give empty text."""
        coded = self._column(number, rows).dictionary_encode(null_encoding="encode")
        values = pc.ascii_trim(coded.dictionary.fill_null(""), _PADDING)
        return Categorical(values, coded.indices.to_numpy().astype(np.intp))

    def text(self, number: int, rows: np.ndarray) -> pa.Array:
        """Return a field whose values seldom repeat, with null where it is empty."""
        text = pc.ascii_trim(self._column(number, rows), _PADDING)
        return pc.if_else(pc.equal(text, ""), None, text)

    def _column(self, number: int, rows: np.ndarray | slice) -> pa.Array:
        cells = self._offsets[:-1][rows] + number
        is_absent = cells >= self._offsets[1:][rows]
        return self._cells.take(pa.array(cells, mask=is_absent if is_absent.any() else None))


class EventLines:
    """The files end to end. A line is known by its place among all of them."""

    def __init__(self, files: Sequence[EventFile]) -> None:
        self._files = files
        # The format is ASCII, so any other byte is in a name or a comment.
        texts = [
            file.content
            if file.content.isascii()
            else file.content.decode(errors="replace").encode()
            for file in files
        ]
        content = b"\n".join([*texts, bytes(8)])
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n")) + 1
        offsets = np.concatenate([[0], ends]).astype(np.int32)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(content)]
        self._text = pa.Array.from_buffers(pa.string(), len(ends), buffers)
        self._file_starts = np.searchsorted(offsets, np.cumsum([0, *(len(t) + 1 for t in texts)]))
        # Each line's first eight bytes are compared as one number. Arrow's `starts_with` would
        # add a sixth to the time from a zip to its table, in `benchmarks.baseball`.
        self._heads = np.ndarray(len(content) - 7, "<u8", content, strides=(1,))[offsets[:-1]]
        self._is_read = np.zeros(len(ends), bool)

    def records(self, *kinds: str) -> Records:
        found = self._is_kind(kinds)
        self._is_read |= found
        lines = np.flatnonzero(found)
        return Records(lines, self._text.take(lines))

    def starting(self, prefix: str) -> Records:
        """Return the lines that start with `prefix`, which is at least eight characters long."""
        lines = np.flatnonzero(self._heads == int.from_bytes(prefix[:8].encode(), "little"))
        lines = lines[np.asarray(pc.starts_with(self._text.take(lines), prefix))]
        return Records(lines, self._text.take(lines))

    def unrecognised(self) -> np.ndarray:
        """Return the lines that `records` was not asked for and that are of no known kind."""
        rest = np.flatnonzero(~(self._is_read | self._is_kind(_IGNORED)))
        trimmed = pc.ascii_trim(self._text.take(rest), _PADDING + ",")
        return rest[pc.binary_length(trimmed).to_numpy() > 0]

    def quote(self, line: int) -> str:
        """Return the file's name, the line's number in it and its text, for a message."""
        which = int(np.searchsorted(self._file_starts, line, side="right")) - 1
        file = self._files[which]
        text = self._text[line].as_py().strip()
        return f"{file.name} line {line - self._file_starts[which] + file.first_line} {text[:90]!r}"

    def _is_kind(self, kinds: Sequence[str]) -> np.ndarray:
        found = np.zeros(len(self._heads), bool)
        for kind in kinds:
            prefix = f"{kind},".encode()
            found |= self._heads & (256 ** len(prefix) - 1) == int.from_bytes(prefix, "little")
        return found
