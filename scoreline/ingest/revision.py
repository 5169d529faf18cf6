"""How a new reading of a source replaces what that source said before."""

import datetime as dt
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache

from scoreline.competitions.competition import Competition
from scoreline.competitions.team_names import bare
from scoreline.ingest.match import Match, league_matches, some_of, teams_of
from scoreline.sports import SPORTS

# A source may withdraw this many results at once without `--accept`.
FEW_RESULTS = 3

# Two rows with the same key are versions of one match. A key of None fits nothing.
Key = Callable[[Match], Hashable | None]


@dataclass
class Revision:
    """A source's rows after a reading, and what the reading did or was not allowed to do."""

    rows: list[Match]
    remarks: list[str] = field(default_factory=list)
    # Each change that was not taken has one phrase here.
    waiting: list[str] = field(default_factory=list)
    # This lists all that `--accept` would do, where the reading needs it.
    needs_accept: list[str] = field(default_factory=list)


class _Versions:
    """Pairs each new row with the old row that it is a version of."""

    def __init__(self, new: Sequence[Match], competition: Competition) -> None:
        self.new = new
        # This maps each new row to its old version.
        self.earlier: dict[Match, Match] = {}
        self.team = team = cache(lambda name: competition.teams.canonical(name) or bare(name))

        def ground(row: Match) -> tuple[str, str]:
            return team(row.home), team(row.away)

        self.ground = ground
        self.same_occasion: list[Key] = [
            lambda row: (ground(row), row.date or (row.season, row.round), row.score),
            lambda row: (ground(row), row.date or (row.season, row.round)),
            lambda row: row.date and (frozenset(ground(row)), row.date),
            lambda row: row.date and (team(row.home), row.date, row.score),
            lambda row: row.date and (team(row.away), row.date, row.score),
        ]
        self.redated: Key = lambda row: (ground(row), row.score)
        self.edited: list[Key] = [
            self.redated,
            lambda row: (ground(row), row.round),
            ground,
            lambda row: frozenset(zip(ground(row), row.score, strict=True)),
            lambda row: (row.date, row.score) if row.date and row.has_result else None,
            lambda row: (team(row.home), row.date, row.score),
            lambda row: (team(row.away), row.date, row.score),
            lambda row: row.date and (team(row.home), row.date),
            lambda row: row.date and (team(row.away), row.date),
        ]

    def pairs_by(self, old: Iterable[Match], key: Key) -> dict[Match, Match]:
        """Return the pairs that `key` would add, without adding them."""
        waiting: dict[Hashable, deque[Match]] = defaultdict(deque)
        for row in self.missing(old):
            waiting[key(row)].append(row)
        waiting.pop(None, None)
        if not waiting:
            return {}
        unpaired = (row for row in self.new if row not in self.earlier)
        return {row: rows.popleft() for row in unpaired if (rows := waiting.get(key(row)))}

    def pair_off(self, old: Sequence[Match], keys: Iterable[Key]) -> None:
        for key in keys:
            self.earlier |= self.pairs_by(old, key)

    def missing(self, old: Iterable[Match]) -> list[Match]:
        """Return the old rows of which no new version has been found."""
        paired = set(self.earlier.values())
        return [row for row in old if row not in paired]

    def carry_over(self) -> None:
        """Give each new row what is remembered of its earlier version."""
        for new, old in self.earlier.items():
            if new.first_seen and old.has_result:
                new.first_seen = old.first_seen or new.first_seen
            new.accepted = old.accepted and not self.differ(new, old)

    def differ(self, new: Match, old: Match) -> bool:
        is_same = self.ground(new) == self.ground(old) and new.score == old.score
        return not is_same or new.has_result != old.has_result


def _is_published(row: Match) -> bool:
    return row.has_result and not (row.held or row.outranked)


def revise_file(
    old: Sequence[Match], new: Sequence[Match], competition: Competition, accept: bool
) -> Revision:
    """Replace an earlier version of a file, but keep an earlier part saved under the same name."""
    versions = _Versions(new, competition)
    last, earlier = [row for row in old if not row.kept], [row for row in old if row.kept]
    versions.pair_off(last + earlier, versions.same_occasion)

    def repeated(rows: Sequence[Match]) -> int:
        return (
            len(rows) - len(versions.missing(rows)) + len(versions.pairs_by(rows, versions.redated))
        )

    replaced: list[Match] = []
    if (
        len(versions.missing(last)) < len(last)
        or 2 * repeated(last) > max(len(last), len(new))
        or _is_renamed(last, new)
    ):
        replaced += last
    if 2 * repeated(earlier) > max(len(earlier), FEW_RESULTS):
        replaced += earlier
    if accept and not replaced and not versions.earlier:
        replaced = list(old)
    scrolled_out = set() if accept else set(_scrolled_out(replaced, versions))
    replaced = [row for row in replaced if row not in scrolled_out]
    versions.pair_off(replaced, versions.edited)

    gone = versions.missing(replaced)
    kept = set(versions.missing(old)).difference(gone)
    # A fixture that was kept gives way to its result, whenever that was played.
    owed = [row for row in old if row in kept and not row.has_result]
    for row, fixture in versions.pairs_by(owed, lambda r: (r.season, versions.ground(r))).items():
        if row.has_result or fixture.status == "postponed":
            versions.earlier[row] = fixture
    versions.carry_over()

    staying = set(versions.missing(kept))
    rows = [row.copy() for row in old if row in staying]
    revision = Revision([*rows, *new])
    if newly_kept := [row for row in rows if row.has_result and not row.kept]:
        revision.remarks.append(
            f"Results from an earlier part were kept: {some_of(newly_kept)}. "
            "If they are wrong, run remove with --from, and ingest the file again."
        )
    for row in rows:
        row.kept = True
    pairs = [(now, was) for now, was in versions.earlier.items() if _is_published(was)]
    lost = [*filter(_is_published, gone), *(was for now, was in pairs if not now.has_result)]
    if changed := [
        _describe_change(*pair) for pair in pairs if pair[0].has_result and versions.differ(*pair)
    ]:
        revision.remarks.append(f"Results were corrected: {some_of(changed)}.")
    if len(lost) > FEW_RESULTS and not accept:
        # With `--accept` nothing counts as having scrolled out, so that would go as well.
        going = [*lost, *gone, *(row for row in old if row in scrolled_out and row in staying)]
        revision.needs_accept = [_describe_change(None, row) for row in dict.fromkeys(going)]
    elif lost:
        revision.remarks.append(f"Results were removed: {some_of(lost)}.")
    return revision


def _is_renamed(old: Sequence[Match], new: Sequence[Match]) -> bool:
    """Say whether each day's scores are as they were, so that only the names can have changed."""
    days = {row.date for row in old if row.has_result}
    before, now = (
        Counter((row.date, row.score) for row in rows if row.has_result and row.date in days)
        for rows in (old, new)
    )
    return before.total() > 2 and before == now and any(days)


def _scrolled_out(old: Sequence[Match], versions: _Versions) -> list[Match]:
    """Return the rows that a file of only the latest weeks has left behind as it moved on."""
    missing, redated = versions.missing(old), versions.pairs_by(old, versions.redated)
    dates = [row.date for row in versions.new if row.date]
    shared = [row.date for row in versions.earlier if row.date]
    had_result = {now for now, was in versions.earlier.items() if was.has_result}
    new_result_dates = [
        row.date for row in versions.new if row.date and row.has_result and row not in had_result
    ]
    results = [was.date for was in versions.earlier.values() if was.date and was.has_result]
    latest = max(results, default=dt.date.min)
    has_moved_on = any(date > latest for date in new_result_dates)
    if not shared or not has_moved_on or 2 * len(redated) > len(old):
        return []
    first, last = min(dates), dt.date.max if 2 * len(missing) <= len(old) else max(dates)
    outside = [row for row in missing if row.date and not first <= row.date <= last]
    # Rows that all come back, with their scores or among the weeks already read, were misdated.
    moved = versions.pairs_by(outside, versions.ground).items()
    misdated = {was for now, was in moved if now.date and now.date <= latest}
    return [] if set(outside) <= {*misdated, *redated.values()} else outside


def revise_scrape(
    old: Sequence[Match],
    new: Sequence[Match],
    competition: Competition,
    waited: Sequence[str],
    today: dt.date,
    accept: bool,
) -> Revision:
    """Take a site's new results at once, and its changes to published ones when it repeats them.

    `waited` describes the changes that were held back at the last reading.
    """
    versions = _Versions(new, competition)
    versions.pair_off(old, [*versions.same_occasion, *versions.edited])
    versions.carry_over()
    # Shoot-outs are listed in a file of their own, which may be down.
    for row, earlier in versions.earlier.items():
        if earlier.shootout_winner and not versions.differ(row, earlier):
            row.shootout_winner = row.shootout_winner or earlier.shootout_winner
    # Each of these pairs is a new row and the old row that stays in its place; either may be None.
    changes: list[tuple[Match | None, Match | None]] = [
        (None, row) for row in versions.missing(old) if _is_published(row)
    ]
    # A suspect row waits until it is corrected, and a surprising one until it is repeated.
    suspect, surprising = [], []
    misspelt, league_is_full = _new_spellings(old, new, versions, competition)
    for now in new:
        was = versions.earlier.get(now)
        if now.doubt and not (was and _is_published(was)):
            continue
        if now.doubt or (
            was and (_is_early(now, was, today) or (league_is_full and now in misspelt))
        ):
            suspect.append((now, was))
        elif was and _is_published(was):
            changes += [(now, was)] if versions.differ(now, was) else []
        elif (now in misspelt and not league_is_full) or (
            old and _is_freak_score(now, competition)
        ):
            surprising.append((now, was))

    held, fixtures = [], []
    is_large_loss = len(changes) > FEW_RESULTS and not accept
    if is_large_loss:
        held = (
            suspect
            + changes
            + [pair for pair in surprising if _describe_change(*pair) not in waited]
        )
        # A page that has lost results has most likely lost its fixtures by the same fault.
        fixtures = [row for row in versions.missing(old) if not _is_published(row)]
    elif not accept:
        held = suspect + [
            pair for pair in surprising + changes if _describe_change(*pair) not in waited
        ]
    refused = {now for now, _ in held}
    rows = [row for row in new if row not in refused] + [was for _, was in held if was] + fixtures
    revision = Revision(rows, waiting=[_describe_change(*pair) for pair in held])
    if is_large_loss:
        revision.needs_accept = revision.waiting + [_describe_change(None, row) for row in fixtures]
    if taken := [_describe_change(*pair) for pair in changes if pair not in held]:
        revision.remarks.append(f"Results were corrected: {some_of(taken)}.")
    return revision


def revise_odds(old: Sequence[Match], new: Sequence[Match], competition: Competition) -> Revision:
    """Take every new price, and keep the priced results that the site no longer lists."""
    versions = _Versions(new, competition)
    versions.pair_off(old, versions.same_occasion)
    return Revision([*new, *(row for row in versions.missing(old) if row.odds_home)])


def _new_spellings(
    old: Sequence[Match], new: Sequence[Match], versions: _Versions, competition: Competition
) -> tuple[set[Match], bool]:
    """Return the rows that seem to misspell a team, and whether the league has no room for more."""
    before = set(
        map(versions.team, teams_of(league_matches(filter(lambda row: not row.held, old))))
    )
    now = set(map(versions.team, teams_of(league_matches(new))))
    format = competition.format(new[0].season) if new else None
    is_full = format is not None and len(now) > len(before) >= format.teams
    slips = {
        team
        for team in now - before
        if is_full or get_close_matches(team, sorted(now & before), cutoff=0.85)
    }
    return {
        row for row in league_matches(new) if not slips.isdisjoint(versions.ground(row))
    }, is_full


def _is_early(now: Match, was: Match, today: dt.date) -> bool:
    """Say whether an undated result has taken the place of a date that is still to come."""
    is_ahead = not was.has_result and was.date is not None and (was.date - today).days > 1
    return is_ahead and now.status == "played" and now.date is None


def _is_freak_score(row: Match, competition: Competition) -> bool:
    """Say whether an undated score, which no date can expose as false, is too high to trust."""
    highest = max(row.home_score or 0, row.away_score or 0)
    return row.date is None and 3 * highest > SPORTS[competition.sport].highest_score


def _describe_change(now: Match | None, was: Match | None) -> str:
    if now and was:
        return f"{was} becomes {now}"
    return f"{now} is added" if now else f"{was} goes"
