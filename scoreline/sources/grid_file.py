"""Reads a grid of results, with a row for each host and a column for each visitor."""

import re
from collections.abc import Iterator

from scoreline.errors import InputError
from scoreline.sources.cells import DamagedColumnError, is_empty, plain, read_result
from scoreline.sources.records import MatchRecord, ParsedSource
from scoreline.sources.tabular import Rows, first_rows, heading_key

# The cell where a team meets itself is empty or struck out.
_DIAGONAL = re.compile(r"[\Wx_]*")


def parse_grid(rows: Rows) -> ParsedSource | None:
    """Return the grid's matches, or None if the rows are not a grid."""
    for index, row in first_rows(rows):
        body = [cells + [""] * len(row) for cells in rows[index + 1 :][:1000] if any(cells)]
        labels = [cell for cell in row[1:] if cell]
        hosts = [cells[0] for cells in body[: len(labels)]]
        if visitors := _visitors(labels, hosts, body):
            if re.match(r"away|visitor", plain(row[0])):
                raise InputError("a grid's rows must be the hosts, and its corner says otherwise")
            parsed = ParsedSource([])
            parsed.matches = _without_repeats(list(_matches(hosts, visitors, body, parsed.unread)))
            return parsed
    return None


def _visitors(labels: list[str], hosts: list[str], body: Rows) -> list[str] | None:
    """Return each column's team. Shortened names must stand in the rows' order."""
    if len(labels) < 3 or len(hosts) != len(labels) or not all(hosts):
        return None
    by_key = {heading_key(host): host for host in hosts}
    if len(by_key) < len(hosts) or any(key.isdigit() for key in by_key):
        return None
    if set(map(heading_key, labels)) == by_key.keys():
        return [by_key[heading_key(label)] for label in labels]
    is_in_order = all(_DIAGONAL.fullmatch(plain(body[i][i + 1])) for i in range(len(hosts)))
    has_scores = any(re.match(r"\d+ ?[-:] ?\d+$", plain(c)) for cells in body for c in cells[1:])
    is_short = all(
        heading_key(a)[:1] in heading_key(b) or a.isdigit()
        for a, b in zip(labels, hosts, strict=True)
    )
    return hosts if is_in_order and has_scores and is_short else None


def _matches(
    hosts: list[str], visitors: list[str], body: Rows, unread: list[str]
) -> Iterator[MatchRecord]:
    for host, cells in zip(hosts, body, strict=False):
        for visitor, cell in zip(visitors, cells[1:], strict=False):
            if host == visitor:
                continue
            try:
                # A cross strikes out a pairing that is not played, but a dash is an empty cell.
                if not cell or not _DIAGONAL.fullmatch(plain(cell)) or is_empty(cell):
                    yield read_result(cell).as_match(host, visitor)
            except DamagedColumnError:
                raise
            except InputError as error:
                unread.append(f"{host} v {visitor}: {error}")


def _without_repeats(matches: list[MatchRecord]) -> list[MatchRecord]:
    """Leave out the second half of a grid in which each pair meets only once."""
    scores = {
        (m.home, m.away): (m.home_score, m.away_score) for m in matches if m.status == "played"
    }
    order = {host: place for place, host in enumerate(dict.fromkeys(m.home for m in matches))}
    if len(scores) < 3:
        return matches
    if all(scores.get((away, home)) == score[::-1] for (home, away), score in scores.items()):
        raise InputError(
            "each result is in the grid twice, so the hosts cannot be told; "
            "leave each score only in its host's row"
        )
    # Results on one side of the diagonal alone do not show that there are return matches.
    if len({order.get(home, 0) < order.get(away, 0) for home, away in scores}) == 1:
        return [match for match in matches if match.status != "scheduled"]
    return matches
