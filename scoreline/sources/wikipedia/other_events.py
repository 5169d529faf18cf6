"""Leaving out the matches on a page that belong to another competition."""

import re
from collections import defaultdict

from scoreline.sources.wikipedia.blocks import Blocks
from scoreline.sources.wikipedia.entries import Entry
from scoreline.sources.wikipedia.teams import NamedTeam

_ANOTHER_EVENT = re.compile(r"\b(?:cup|trophy|shield|friendl\w+|pre-?season)\b|カップ|杯", re.I)
_OWN_MATCHES = re.compile(r"^(?:fixtures|results|matches|regular season|league)(?:$| and )", re.I)
_RESERVE_SIDE = re.compile(r"[ _](?:XV|A|B|[Uu](?:nder)?-?\d\d)(?:$|_national)")


def drop_other_events(found: Blocks, title: str) -> None:
    """Drop a league page's cup ties and friendlies, and an internationals page's tour matches."""
    listed = found.boxes + found.rows
    if "internationals" in title:
        if others := [
            one for one in listed if not (_is_full_nation(one.home) and _is_full_nation(one.away))
        ]:
            _drop(found, others)
            found.notes.append(f"Matches left out as not between full nations: {len(others)}.")
        return
    cells = [entry for grid in found.grids for entry in grid.entries + grid.blanks]
    chapters = defaultdict(list)
    for entry in listed + cells:
        chapters[entry.section.chapter].append(entry)
    is_league = (cells or found.tables) and not _ANOTHER_EVENT.search(title)
    if not is_league or len(chapters) < 2:
        return
    with_grids = {grid.section.chapter for grid in found.grids}
    for chapter, entries in chapters.items():
        if _OWN_MATCHES.search(chapter) or entries[0].section.is_playoff_chapter:
            continue
        if _ANOTHER_EVENT.search(chapter) or (
            chapter not in with_grids and _contradict(entries, cells)
        ):
            _drop(found, entries)
            found.grids[:] = [grid for grid in found.grids if grid.section.chapter != chapter]
            found.notes.append(f"The matches under {chapter!r} are left out as another event's.")


def _is_full_nation(team: NamedTeam) -> bool:
    is_reserve = any(_RESERVE_SIDE.search(name) for name in (team.name, team.article or ""))
    return not is_reserve and bool(team.nation or not team.article)


def _contradict(entries: list[Entry], cells: list[Entry]) -> bool:
    """Say whether most of the results that the cross table also has are different there."""
    scores = defaultdict(set)
    for cell in cells:
        if None not in cell.score:
            scores[cell.pair].add(cell.score)
            scores[cell.pair[::-1]].add(cell.score[::-1])
    hosted = {cell.pair for cell in cells if None not in cell.score}
    agree = [
        entry.score in scores[entry.pair]
        for entry in entries
        if None not in entry.score and entry.pair in hosted and not entry.match.playoff
    ]
    return 2 * sum(agree) < len(agree)


def _drop(found: Blocks, entries: list[Entry]) -> None:
    found.boxes[:] = [entry for entry in found.boxes if entry not in entries]
    found.rows[:] = [entry for entry in found.rows if entry not in entries]
