"""Where the report is written. Each file's first line says what it was made from.

A file and its stamp appear together or not at all, so there is no list of files for a killed or
racing build to leave wrong, and a file with no stamp is somebody else's. A CSV file cannot hold a
comment, so it shares the stamp of the SVG file with the same name.

Files that are made together are led by one page, which is written last and names the others on its
last line. Reading the leading pages and listing the folders is then enough to know what is current.
"""

import posixpath
import re
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

from scoreline.errors import InputError
from scoreline.storage.files import Files, open_files
from scoreline.storage.store import Store

_STORE_FOLDER = "report/"
_COMMENTS = {".html": "<!-- {} -->", ".css": "/* {} */", ".js": "/* {} */", ".svg": "<?{} ?>"}
_STAMP = re.compile(rb"(?:<!-- |/\* |<\?)scoreline report (?P<path>\S+) (?P<digest>[0-9a-f]+) ")
# Each write waits for a disk or a network, so several are made at once.
_WRITERS = 8
_COMPANIONS = "\n<!-- made with: "


class Site:
    """The folder `to`, or else the store's own `report` folder."""

    def __init__(self, store: Store, to: Path | None = None) -> None:
        self._files: Files = store.files if to is None else open_files(str(to))
        self._prefix = _STORE_FOLDER if to is None else ""
        if to is not None and Path(self._files.location).is_file():
            raise InputError(f"{to} is a file; the report needs a folder")

    def location(self, path: str) -> str:
        return f"{self._files.location}/{self._prefix}{path}"

    def listing(self, folders: Collection[str]) -> dict[str, float]:
        """Return when each file in `folders` was last written."""
        return {
            key.removeprefix(self._prefix): modified
            for folder in folders
            for key, (modified, _) in self._files.stats(self._prefix + folder).items()
        }

    def current_files(self, lead: str, digest: str, listing: Mapping[str, float]) -> list[str]:
        """Return the page `lead` and the files made with it, or nothing if any is out of date."""
        content = self._own_content(lead)
        if _stamped_digest(lead, content) != digest:
            return []
        _, found, names = content.rpartition(_COMPANIONS.encode())
        folder = posixpath.dirname(lead)
        others = [posixpath.join(folder, name) for name in names.decode().split()[:-1] if found]
        # A file that is newer than its lead was left by a build that did not finish.
        whole = all(path in listing and listing[path] <= listing.get(lead, 0) for path in others)
        return [lead, *others] if whole else []

    def write(self, lead: str, digest: str, texts: Mapping[str, str]) -> None:
        """Write the page `lead` and the other `texts`, which lie in or below its folder."""
        others = sorted(texts.keys() - {lead})
        # A CSV file comes after the SVG file whose stamp it shares.
        numbers = [path for path in others if path.endswith(".csv")]
        with ThreadPoolExecutor(_WRITERS) as threads:
            list(threads.map(self._own_content, others))
            for paths in (set(others).difference(numbers), numbers):
                list(threads.map(lambda path: self._write_file(path, digest, texts[path]), paths))
        names = " ".join(posixpath.relpath(path, posixpath.dirname(lead)) for path in others)
        self._write_file(lead, digest, texts[lead] + (names and f"{_COMPANIONS}{names} -->"))

    def remove(self, paths: Collection[str]) -> int:
        """Delete those of `paths` that an earlier build wrote, and return how many there were."""
        leftovers = sorted(filter(self._is_own, paths))
        for path in leftovers:
            self._files.delete(self._prefix + path)
        return len(leftovers)

    def _write_file(self, path: str, digest: str, text: str) -> None:
        if comment := _COMMENTS.get(PurePosixPath(path).suffix):
            text = comment.format(f"scoreline report {path} {digest}") + f"\n{text}"
        self._files.replace(self._prefix + path, text.encode())

    def _own_content(self, path: str) -> bytes:
        """Read a file that is about to be replaced, refusing if the report did not write it."""
        content = self._read(path)
        if content and not _stamped_digest(path, content) and not self._is_own(path):
            raise InputError(
                f"{self.location(path)} is in the way of the report, which did not write it; "
                "move it, or choose another folder with --to"
            )
        return content

    def _is_own(self, path: str) -> bool:
        stamped = re.sub(r"\.csv$", ".svg", path)
        has_comments = PurePosixPath(stamped).suffix in _COMMENTS
        return has_comments and bool(_stamped_digest(stamped, self._read(stamped)))

    def _read(self, path: str) -> bytes:
        return self._files.read(self._prefix + path) or b""


def _stamped_digest(path: str, content: bytes) -> str | None:
    """Return None for somebody else's file, such as their copy of a page under another name."""
    stamp = _STAMP.match(content)
    return stamp["digest"].decode() if stamp and stamp["path"].decode() == path else None
