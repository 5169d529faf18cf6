"""Joins several sources' rows into one list of matches."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from scoreline.ingest.match import LEAGUE, RESULT_DETAILS, Match, by_pair, days_apart

# Sources disagree by a day or two on the date of a result.
_NEAR_DAYS = 2
# A fixture moves by up to a week within its round.
_ROUND_DAYS = 7
_ODDS = ("odds_home", "odds_draw", "odds_away", "odds_over", "odds_under")

Test = Callable[[Match, Match], bool]


def recognise(
    rows: Sequence[Match], matches: Sequence[Match], meetings: int | None
) -> dict[Match, Match]:
    """Return the match that each of a source's rows is, where `matches` has it.

    `meetings` is how often the format has each pair meet.
    """
    found: dict[Match, Match] = {}
    ours, theirs = by_pair(matches), by_pair(rows) if matches else {}

    def pair_off(tests_for: Callable[[list[Match]], Iterable[Test]]) -> None:
        for pair, given in theirs.items():
            taken = {found[row] for row in given if row in found}
            free = [match for match in ours.get(pair, ()) if match not in taken]
            for is_same in tests_for(ours[pair]) if free and len(taken) < len(given) else ():
                for row in given:
                    if row not in found and (fits := [m for m in free if is_same(row, m)]):
                        found[row] = min(fits, key=lambda match: _distance(row, match))
                        free.remove(found[row])

    pair_off(lambda _: _SAME_OCCASION)
    overlap = _Overlap(_span(rows), _span(matches), 2 * len(found) > min(len(rows), len(matches)))
    pair_off(lambda listed: _same_place_in_season(listed, meetings, overlap))
    return found


def _span(matches: Sequence[Match]) -> tuple[dt.date, dt.date]:
    dates = [match.date for match in matches if match.date]
    return min(dates, default=dt.date.min), max(dates, default=dt.date.max)


@dataclass
class _Overlap:
    """The dates that two lists cover, and whether one repeats most of the other."""

    rows: tuple[dt.date, dt.date]
    matches: tuple[dt.date, dt.date]
    is_large: bool

    def covers(self, row: Match, match: Match) -> bool:
        """Say whether both lists should have the match, so that two rows are likely to be one."""
        if not (row.date and match.date):
            return self.is_large
        is_before = row.date < self.matches[0] and match.date > self.rows[1]
        is_after = row.date > self.matches[1] and match.date < self.rows[0]
        return self.is_large and not (is_before or is_after)

    def includes(self, row: Match, match: Match) -> bool:
        """Say whether each list would have the other's row too, if that were a further match."""
        first, last = max(self.rows[0], self.matches[0]), min(self.rows[1], self.matches[1])
        return self.is_large and all(one.date and first <= one.date <= last for one in (row, match))


def _distance(row: Match, match: Match) -> tuple[bool, bool, int]:
    return row.result != match.result, row.round != match.round, days_apart(row, match) or 0


def _disagree(row: Match, match: Match) -> bool:
    return row.has_result and match.has_result and row.result != match.result


def _same_round(row: Match, match: Match) -> bool:
    return row.round is not None and (row.stage, row.round) == (match.stage, match.round)


def _same_day_and_ground(row: Match, match: Match) -> bool:
    return row.home == match.home and days_apart(row, match) == 0


def _same_round_and_ground(row: Match, match: Match) -> bool:
    # Round numbers may restart in a stage that the source does not name, so scores must agree.
    return row.home == match.home and _same_round(row, match) and not _disagree(row, match)


def _days_are_near(row: Match, match: Match) -> bool:
    return days_apart(row, match) in range(_NEAR_DAYS + 1) and not _disagree(row, match)


def _same_undated_result(row: Match, match: Match) -> bool:
    is_alike = (row.home, row.score, row.playoff) == (match.home, match.score, match.playoff)
    return is_alike and days_apart(row, match) is None and not (row.round and match.round)


# These tests need nothing but the two rows. The strongest comes first.
_SAME_OCCASION: tuple[Test, ...] = (
    lambda row, match: _same_day_and_ground(row, match) and row.round == match.round,
    _same_round_and_ground,
    _same_day_and_ground,
    lambda row, match: days_apart(row, match) == 0,
    _days_are_near,
    _same_undated_result,
)


def _same_place_in_season(
    listed: list[Match], meetings: int | None, overlap: _Overlap
) -> Iterator[Test]:
    """Yield tests for rows whose dates or grounds differ. `listed` are the pair's meetings."""
    league = [match for match in listed if not match.playoff]

    def is_only_place(row: Match, match: Match) -> bool:
        """Say whether the row can hardly be a further meeting at that ground."""
        hosted = sum(other.home == row.home for other in league)
        is_full = (
            meetings and not row.playoff and (2 * hosted >= meetings or len(league) >= meetings)
        )
        return bool(is_full) or overlap.covers(row, match)

    def may_be(row: Match, match: Match) -> bool:
        gap = days_apart(row, match)
        if row.playoff != match.playoff:
            return False
        if (gap or 0) > _NEAR_DAYS and _disagree(row, match):
            return overlap.includes(row, match)
        if is_only_place(row, match):
            return True
        if row.round and match.round and not _same_round(row, match):
            return False
        if not (row.date and match.date):
            return True
        # A fixture that is long past was postponed, and one within the week was moved.
        first, second = sorted((row, match), key=lambda one: one.date or dt.date.min)
        is_moved = not (first.has_result and second.has_result) and (gap or 0) <= _ROUND_DAYS
        return is_moved or (not first.has_result and second.has_result)

    def at_same_ground(row: Match, match: Match) -> bool:
        return row.home == match.home and may_be(row, match)

    def at_other_ground(row: Match, match: Match) -> bool:
        """Sources differ on who hosts a match that was moved, or is on neutral ground."""
        return (
            (row.neutral or match.neutral or is_only_place(row, match) or _same_round(row, match))
            and (row.result == match.result or len(league) >= (meetings or 0))
            and not _disagree(row, match)
            and may_be(row, match)
        )

    yield lambda row, match: row.score == match.score and at_same_ground(row, match)
    yield from (at_same_ground, at_other_ground)


def is_same_market(row: Match, match: Match) -> bool:
    """Say whether a row's prices are for the match, and not for a date from which it was moved."""
    return (days_apart(row, match) or 0) <= _ROUND_DAYS


def fill_in(match: Match, row: Match) -> None:
    """Add to `match` what only `row` knows of it."""
    same_ground = row.home == match.home
    if not same_ground:
        row = row.copy()
        row.turn_round()
    names = ["home_country", "away_country"]
    if is_same_market(row, match) and (same_ground or match.date):
        names += _ODDS
    if match.has_result and row.score == match.score:
        names += RESULT_DETAILS
        match.status = "awarded" if row.status == "awarded" else match.status
    if row.stage != LEAGUE and match.stage == LEAGUE and not row.doubt:
        match.stage, match.playoff = row.stage, row.playoff
    if not (match.has_result or match.date or row.has_result):
        match.status = row.status if match.status == "scheduled" else match.status
    # A postponed row's date is one on which the match was not played.
    is_dated = row.date and (row.has_result or row.status in ("scheduled", match.status))
    if is_dated and (not match.date or (match.date_is_nominal and not row.date_is_nominal)):
        match.date, match.kickoff, match.date_is_nominal = row.date, None, row.date_is_nominal
    names += ["kickoff"] if match.date == row.date else []
    names += ["round", "leg"] if match.playoff == row.playoff else []
    if same_ground:
        names.append("venue")
        match.neutral |= row.neutral
    for name in names:
        if getattr(match, name) is None:
            setattr(match, name, getattr(row, name))
    if match.first_seen and row.first_seen:
        match.first_seen = min(match.first_seen, row.first_seen)
