"""Keeping each match once, however many times a page gives it."""

from collections import defaultdict
from collections.abc import Iterable

from scoreline.sources.wikipedia.entries import Entry
from scoreline.sources.wikipedia.grids import Grid


def distinct_matches(
    boxes: list[Entry], rows: list[Entry], grids: list[Grid], in_progress: bool, notes: list[str]
) -> list[Entry]:
    """Keep each match once, preferring its box to a list's row, and that to a grid's cell."""
    boxes = _without_replaced(_without_copies(boxes))
    boxes += _without_replaced(_without_copies(_not_in_boxes(rows, boxes, notes)))
    cells: list[Entry] = []
    earlier: list[Grid] = []
    for grid in grids:
        if not any(_results(grid) and _results(grid) == _results(other) for other in earlier):
            cells += grid.entries
            if _blanks_are_fixtures(grid, earlier, boxes, in_progress):
                cells += grid.blanks
            earlier.append(grid)
    return _not_in_boxes(cells, boxes, notes) + boxes


def _results(grid: Grid) -> list[tuple]:
    return [(entry.pair, entry.score) for entry in grid.entries if None not in entry.score]


def _by_teams(entries: Iterable[Entry]) -> dict[frozenset[str], list[Entry]]:
    meetings = defaultdict(list)
    for entry in entries:
        meetings[frozenset(entry.pair)].append(entry)
    return meetings


def _without_copies(boxes: list[Entry]) -> list[Entry]:
    """Keep the fuller of any two boxes for the same teams on the same day."""
    kept: dict[object, Entry] = {}
    for box in boxes:
        key = (frozenset(box.pair), box.match.date) if box.match.date else box
        rival = kept.setdefault(key, box)
        if None not in box.score + rival.score and {*box.score} != {*rival.score}:
            kept[box] = box
        elif _detail(box) > _detail(rival):
            kept[key] = box
    return list(kept.values())


def _detail(box: Entry) -> tuple[bool, ...]:
    match = box.match
    return None not in box.score, match.status != "postponed", match.home_events is not None


def _without_replaced(boxes: list[Entry]) -> list[Entry]:
    """Drop a postponed box where another gives the match its new date."""
    replaced = set()
    for meetings in _by_teams(boxes).values():
        others = [box for box in meetings if box.match.status != "postponed"]
        postponed = [box for box in meetings if box.match.status == "postponed"]
        for old in postponed:
            options = [new for new in others if _may_replace(new, old)]
            if options:
                new = max(options, key=lambda new: _moved_from(new, old))
                new.match.round = old.match.round or new.match.round
                others.remove(new)
                replaced.add(old)
    return [box for box in boxes if box not in replaced]


def _may_replace(new: Entry, old: Entry) -> bool:
    if new.match.date and old.match.date and new.match.date < old.match.date:
        return False
    same_stage = new.match.stage == old.match.stage or new.section.rescheduled
    return same_stage and (new.pair == old.pair or _moved_from(new, old))


def _moved_from(new: Entry, old: Entry) -> bool:
    same_round = old.match.round is not None and new.match.round == old.match.round
    return same_round or new.section.rescheduled


def _blanks_are_fixtures(
    grid: Grid, earlier: list[Grid], boxes: list[Entry], in_progress: bool
) -> bool:
    """Say whether empty cells are matches to come, as they are in a league under way."""
    if not grid.blanks:
        return False
    everything = grid.entries + grid.blanks
    teams = {team for entry in everything for team in entry.pair}
    stage = grid.blanks[0].match.stage or ""
    own_boxes = [
        box
        for box in boxes
        if teams.issuperset(box.pair) and (box.match.stage or "").startswith(stage)
    ]
    dated = [entry for entry in grid.entries if entry.match.date and None in entry.score]
    listed = sum(not box.match.playoff for box in own_boxes)
    # A round's worth of boxes or dates shows that the page gives its fixtures in that way.
    has_schedule = 2 * len(dated) >= len(teams) or 2 * listed >= max(len(teams), len(grid.entries))
    season_over = any(box.match.playoff and None not in box.score for box in own_boxes)
    if season_over or has_schedule or (dated and _all_play_alike(grid)):
        return False
    meetings = _by_teams(grid.entries)
    if any(len(entries) > 1 for entries in meetings.values()):
        return True
    met_before = any(
        teams.issuperset(entry.pair) and (entry.match.stage or "") == stage
        for other in earlier
        for entry in other.entries
    )
    all_met_once = len(meetings) == len(_by_teams(everything))
    return not met_before and (in_progress or not all_met_once)


def _all_play_alike(grid: Grid) -> bool:
    names = [team for entry in grid.entries for team in entry.pair]
    return len({names.count(team) for team in set(names)}) == 1


def _same_result(cell: Entry, box: Entry) -> bool:
    return cell.pair == box.pair and cell.score == box.score


def _same_result_reversed(cell: Entry, box: Entry) -> bool:
    return None not in cell.score and (cell.pair, cell.score) == (box.pair[::-1], box.score[::-1])


def _on_different_days(cell: Entry, box: Entry) -> bool:
    return len({cell.match.date, box.match.date} - {None}) == 2


def _same_fixture(cell: Entry, box: Entry) -> bool:
    both_played = None not in cell.score + box.score
    return cell.pair == box.pair and not (both_played and _on_different_days(cell, box))


def _same_fixture_reversed(cell: Entry, box: Entry) -> bool:
    return None in cell.score and not _on_different_days(cell, box)


# From the surest sign that two mentions are one match, to the weakest.
_TESTS = (_same_result, _same_result_reversed, _same_fixture, _same_fixture_reversed)


def _not_in_boxes(cells: list[Entry], boxes: list[Entry], notes: list[str]) -> list[Entry]:
    """Drop the cells that repeat a box, one for each box, so a real second meeting stays."""
    free = _by_teams(boxes)
    for fits in _TESTS:
        left = []
        for cell in cells:
            options = [
                box
                for box in free[frozenset(cell.pair)]
                if box.match.playoff == cell.match.playoff and fits(cell, box)
            ]
            if not options:
                left.append(cell)
                continue
            free[frozenset(cell.pair)].remove(options[0])
            if fits is _same_fixture and None not in cell.score:
                _settle(cell, options[0], notes)
        cells = left
    return cells


def _settle(cell: Entry, box: Entry, notes: list[str]) -> None:
    """Give a box with no score its cell's, or note that the two scores differ."""
    if None in box.score:
        if box.match.status == "postponed":
            box.match.date, box.match.time = cell.match.date, None
        box.match.status = cell.match.status
        box.match.home_score, box.match.away_score = cell.score
    else:
        in_box, in_cell = ("-".join(map(str, entry.score)) for entry in (box, cell))
        notes.append(f"{box} is {in_box} in its box, which is kept, but {in_cell} in a table.")
