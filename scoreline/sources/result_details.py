"""Adds to a row's score what its other cells say: status, extra time, shoot-out and statistics."""

import re
from functools import lru_cache

from scoreline.errors import InputError
from scoreline.sources.cells import (
    Result,
    Score,
    as_count,
    as_flag,
    is_empty,
    is_unfinished,
    mentions_extra_time,
    plain,
    read_count,
    read_decimal,
    read_result,
    read_status,
)
from scoreline.sources.records import MatchRecord, ScoringEvents, SideStatistics
from scoreline.sources.tabular import Row

_CLAUSE = re.compile(r"[;,:()]|\. | - ")
# In the middle of a note, these may or may not be about the result.
_TROUBLE = re.compile(r"abandon|annul|\bvoid|forfeit|walk.?over|awarded (to|the (match|win|game))")
# Points that no scorer accounts for are penalty tries: five and a kick until 2017, then seven.
_PENALTY_TRIES_AND_CONVERSIONS = {5: (1, 0), 7: (1, 1), 10: (2, 0), 14: (2, 2)}
_RUGBY_COUNTS = ("tries", "conversions", "kicks", "penalties", "drop_goals", "unexplained_points")


def with_details(result: Result, row: Row, *, is_normal_time: bool) -> Result:
    """Return the row's whole result. `is_normal_time` says that its score is headed `FT`."""
    if result.score:
        result = _with_shootout(_with_extra_time(result, row, is_normal_time), row)
    # Some exports put a word such as `Postponed` in place of the time or the outcome.
    other_cells = (row.get(name, "") for name in ("time", "result"))
    words = [cell for cell in other_cells if len(cell) > 1 and read_status(cell)]
    statuses = [row.get("status", ""), *words]
    for name, cell in row.items():
        if name.startswith("is_") and (flag := as_flag(cell)) is not None:
            # A column such as `played` or `cancelled` holds a yes or a no.
            status = name.removeprefix("is_").partition("#")[0]
            statuses.append(status if flag else "scheduled" if status == "played" else "")
    for status in filter(None, statuses):
        result = with_status(result, status)
    for name, cell in row.items():
        if cell and name.startswith("notes"):
            result = _with_notes(result, cell, row)
    return result


def with_status(result: Result, text: str) -> Result:
    """Apply a status. One that is not understood puts a score in doubt."""
    if is_empty(text) and not plain(text).startswith("tb"):
        return result
    status = read_status(text)
    if status is None and (is_over := as_flag(text)) is not None:
        status = "played" if is_over else "scheduled"
    if status == "awarded":
        return result._replace(status=status)
    if not result.score:
        if status == "played" and result.status == "scheduled":
            raise InputError(f"its status is {text[:40]!r}, but it has no score")
        return Result(status) if status in ("postponed", "cancelled") else result
    if status == "played":
        return result._replace(extra_time=True) if mentions_extra_time(text) else result
    if status is None:
        advice = "write played, scheduled, postponed, cancelled or awarded"
        return result._replace(doubt=f"the status {text[:40]!r} is not understood; {advice}")
    # Exports fill an unplayed match with 0-0. Beside any other score, the status may be stale.
    if result.score == (0, 0) or status == "cancelled" or is_unfinished(text):
        return Result(status)
    return result._replace(doubt=f"it has a score, but its status is {text[:40]!r}")


def _with_notes(result: Result, text: str, row: Row) -> Result:
    """Apply free text, which counts only where one of its clauses begins with a status."""
    notes = plain(text)
    for word, is_whole_clause in _opening_statuses(notes):
        status = read_status(word)
        # `Postponed from 3 May` beside a score tells of an earlier day.
        is_history = status == "postponed" and not is_whole_clause and not is_unfinished(word)
        if not (result.score and is_history):
            result = with_status(result, word)
    if result.status == "awarded" and not result.score:
        for side in ("home", "away"):
            if re.search(rf"to {re.escape(plain(row[f'{side}_team']))}($|[;,.])", notes):
                result = result._replace(awarded_to=side)
    if result.status == "played" and _TROUBLE.search(notes):
        return result._replace(doubt=f"its note {text[:60]!r} is not understood")
    if result.score and re.search(r"\baet\b|(after|required) extra.?time", notes):
        return result._replace(extra_time=True)
    return result


@lru_cache(maxsize=1024)
def _opening_statuses(notes: str) -> list[tuple[str, bool]]:
    """Return each word for an unplayed match that opens a clause, and whether it is all of it."""
    found = []
    for clause in _CLAUSE.split(notes):
        words = re.sub(r"^(the )?(match|game|result)( was)? ", "", clause.strip(" .")).split()
        first = words[0] if words else ""
        if len(first) > 2 and read_status(first) not in (None, "played", "scheduled"):
            found.append((first, len(words) == 1))
    return found


def _pair(row: Row, name: str) -> Score | None:
    if f"home_{name}" not in row:
        return None
    home, away = read_count(row[f"home_{name}"]), read_count(row.get(f"away_{name}", ""))
    return None if home is None or away is None else (home, away)


def _with_shootout(result: Result, row: Row) -> Result:
    kicks = _pair(row, "shootout") or result.shootout
    cell = row.get("shootout", "")
    if not is_empty(cell) and as_flag(cell) is None:
        kicks = read_result(cell).score or kicks
    # Exports fill the columns with zeros where there was no shoot-out.
    if not (kicks and result.score) or kicks[0] == kicks[1]:
        return result._replace(shootout=None) if kicks else result
    home, away = result.score
    if home - kicks[0] == away - kicks[1] >= 0:
        doubt = f"the score {home}-{away} seems to include the shoot-out, {kicks[0]}-{kicks[1]}"
        result = result._replace(doubt=doubt)
    return result._replace(shootout=kicks)


def _with_extra_time(result: Result, row: Row, is_normal_time: bool) -> Result:
    """Apply a flag, a score after extra time, or the goals scored in extra time."""
    home, away = result.score or (0, 0)
    final = _pair(row, "after_extra_time")
    if not is_empty(cell := row.get("extra_time", "")):
        flag = as_flag(cell)
        if flag is not None or mentions_extra_time(cell):
            result = result._replace(extra_time=flag is not False)
        else:
            final = read_result(cell).score
    included, goals = _pair(row, "included_extra_time_goals"), _pair(row, "extra_time_goals")
    # Zeros stand both for no extra time and for a goalless one, which ends in a shoot-out.
    if (extra := included or goals) and (any(extra) or any(_pair(row, "shootout") or ())):
        if included or not is_normal_time:
            normal = home - extra[0], away - extra[1]
            return _after_extra_time(result, normal, (home, away), bool(included or any(normal)))
        if (home or away) and extra[0] >= home and extra[1] >= away:
            doubt = f"{extra[0]}-{extra[1]} could be the score in extra time or after it"
            return result._replace(doubt=doubt)
        final = home + extra[0], away + extra[1]
    elif final == (0, 0) and (home or away):
        return result
    if final:
        return _after_extra_time(
            result, (home, away), final, is_normal_time or final != (home, away)
        )
    return result


def _after_extra_time(result: Result, normal: Score, final: Score, is_normal_known: bool) -> Result:
    if not all(0 <= before <= after for before, after in zip(normal, final, strict=True)):
        return result._replace(doubt="its score in extra time does not fit its other score")
    result = result._replace(home_score=final[0], away_score=final[1], extra_time=True)
    return result._replace(normal_time_score=normal if is_normal_known else None)


def add_statistics(match: MatchRecord, row: Row) -> None:
    """Give a played match the statistics in its row."""
    if "home_tries" not in row:
        match.home_statistics = _football(row, "home")
        match.away_statistics = _football(row, "away")
        return
    home_tries, match.home_events = _rugby(row, "home", match.home_score or 0)
    away_tries, match.away_events = _rugby(row, "away", match.away_score or 0)
    if home_tries is not None and away_tries is not None:
        match.tries = home_tries, away_tries


def _football(row: Row, side: str) -> SideStatistics | None:
    shots, *others, xg = (row.get(f"{side}_{name}", "") for name in SideStatistics._fields)
    shots = shots or row.get(f"{side}_initial_s", "")
    if not (shots or xg or any(others)):
        return None
    on_target, corners, red_cards = map(as_count, others)
    statistics = SideStatistics(as_count(shots), on_target, corners, red_cards, read_decimal(xg))
    return None if statistics == SideStatistics() else statistics


def _rugby(row: Row, side: str, score: int) -> tuple[int | None, ScoringEvents | None]:
    """Return a side's tries if they fit in its score, and all its events if they add up to it."""
    tries, conversions, kicks, penalties, drop_goals, unexplained = (
        read_count(row.get(f"{side}_{name}", "")) for name in _RUGBY_COUNTS
    )
    if tries is None:
        return None, None
    if kicks is None:
        kicks = (penalties or 0) + (drop_goals or 0)
    more_tries, more_conversions = _PENALTY_TRIES_AND_CONVERSIONS.get(unexplained or 0, (0, 0))
    events = ScoringEvents(tries + more_tries, (conversions or 0) + more_conversions, kicks)
    if events.points == score:
        return events.tries, events
    # Where the kicks are counted too and do not add up, any of the counts may be the wrong one.
    return (events.tries if conversions is None and 5 * events.tries <= score else None), None
