"""The knockout rounds: the real ties as far as they are known, and their simulated ends."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from scoreline.competitions.rounds import KnockoutRound, Origin
from scoreline.competitions.rules import TableRules
from scoreline.league.batch import UNDATED, Scores, SeasonBatch
from scoreline.league.cup_draw import keep_apart
from scoreline.league.entrants import Entrants
from scoreline.league.match_points import Pair
from scoreline.league.places import BYE, UNKNOWN, Finish, RealFinish
from scoreline.league.ties import Leg, Ties
from scoreline.statuses import AHEAD, DECIDED

# This is a row of `matches`, from `itertuples`.
MatchRow = Any


@dataclass(frozen=True)
class RealRound:
    """A knockout round as far as the listed matches have decided it."""

    # Teams are `UNKNOWN` until they are certain. `sides` has an entry for each slot.
    sides: np.ndarray
    legs: list[list[Leg]]
    winners: np.ndarray
    losers: np.ndarray


class Bracket:
    """The knockout rounds, read once from the real matches and then simulated from there."""

    def __init__(
        self,
        rounds: Sequence[KnockoutRound],
        matches: pd.DataFrame,
        finish: RealFinish | None,
        rules: TableRules,
    ) -> None:
        self.rounds, self._rules, self._finish = rounds, rules, finish
        # The league's teams come first, and keep their numbers.
        self.teams = list(finish.league.members.teams) if finish else []
        # This says why the rounds cannot be played on, if they cannot.
        self.problem: str | None = None
        self.named: dict[Origin, int] = {}
        self._unused: list[MatchRow] = list(matches.itertuples()) if rounds else []
        self._name_teams()
        self.known = Entrants(rounds, finish, self.named, seasons=1)
        self.real = [self._read_round(each) for each in rounds]

    def play(self, finish: Finish | None, batch: SeasonBatch) -> tuple[list[np.ndarray], Entrants]:
        """Return each round's sides in every simulated season, and who won and lost."""
        entrants, all_sides = Entrants(self.rounds, finish, self.named, batch.seasons), []
        for each, real in zip(self.rounds, self.real, strict=True):
            sides = _keeping_real_ties(entrants.sides(each, batch.rng), real.sides)
            if each.stage.apart:
                pots = [[s for s in pot if real.sides[s] == UNKNOWN] for pot in each.pots.values()]
                keep_apart(sides, pots, self._kept_apart(each), batch.rng)
            first_wins = (real.winners == real.sides[::2])[:, None]
            if (is_open := real.winners == UNKNOWN).any():
                simulated = self._ties(each, sides, real.legs, entrants, batch).first_side_wins()
                first_wins = np.where(is_open[:, None], simulated, first_wins)
            entrants.winners[each.name], entrants.losers[each.name] = _winners_and_losers(
                sides, first_wins
            )
            all_sides.append(sides)
        return all_sides, entrants

    def _kept_apart(self, each: KnockoutRound) -> np.ndarray:
        """Return which pairs of teams the round's draw keeps apart. The last two rows are byes."""
        groups = self._finish.league.members.groups if self._finish else ()
        known: dict[str, Mapping[str, str | None]] = {"country": self._rules.countries}
        known["group"] = dict(zip(self.teams, groups, strict=False))
        labels = [[*map(known[what].get, self.teams), None, None] for what in each.stage.apart]
        codes = np.array([pd.factorize(np.array(own, object))[0] for own in labels])[:, :, None]
        return ((codes == codes.swapaxes(1, 2)) & (codes >= 0)).any(axis=0)

    def _ties(
        self,
        each: KnockoutRound,
        sides: np.ndarray,
        legs: list[list[Leg]],
        entrants: Entrants,
        batch: SeasonBatch,
    ) -> Ties:
        stage = each.stage
        uses_seeds = stage.home == "seed" or "seed" in stage.if_level
        seeds = entrants.seeds(sides) if uses_seeds else np.zeros_like(sides)
        hosts = [self.teams.index(h) if h in self.teams else UNKNOWN for h in stage.hosts or [""]]
        # A bye's match is played by any team, and its result is thrown away.
        playing, share = np.maximum(sides, 0), self._rules.extra_time_share
        return Ties(stage, playing, legs, seeds[::2] <= seeds[1::2], np.array(hosts), batch, share)

    def _name_teams(self) -> None:
        """Number the teams that enter at a knockout round."""
        everyone = _teams_in(self._unused)
        for each in self.rounds:
            entering = {origin: origin.name for origin in each.origins if origin.kind == "team"}
            if unlisted := sorted(set(entering.values()) - {*everyone, *self.teams}):
                self.problem = f"{each.name} names {unlisted[0]}, which has no match"
            if count := each.stage.newcomers:
                labels = set(map(_plain, (each.name, *each.stage.labels)))
                listed = _teams_in([m for m in self._unused if _plain(m.stage) in labels])
                # A file without the rounds' names can still hold a cup that all enter at once.
                new = [team for team in listed or everyone if team not in self.teams]
                if len(new) == count:
                    entering |= {Origin("newcomer", each.name, n + 1): t for n, t in enumerate(new)}
                else:
                    found = f"{len(new) if listed else 'none'} are listed"
                    self.problem = (
                        self.problem or f"{count} teams enter in {each.name}, and {found}"
                    )
            self.teams += [team for team in entering.values() if team not in self.teams]
            self.named |= {origin: self.teams.index(team) for origin, team in entering.items()}

    def _read_round(self, each: KnockoutRound) -> RealRound:
        sides = self.known.sides(each, rng=None)[:, 0]
        matches = self._pair_up(each, sides)
        legs = [
            [_leg(match, self.teams[first]) for match in listed if match.status != "cancelled"]
            for first, listed in zip(sides[::2], matches, strict=True)
        ]
        # A tie is decided if the same side wins it whoever takes all that is left to play.
        both = np.repeat(sides[:, None], 2, axis=1)
        ends = self._ties(each, both, legs, self.known, _Extremes(both)).first_side_wins()
        is_decided = (ends[:, 0] == ends[:, 1]) & np.array([bool(tie) for tie in legs])
        for tie in np.flatnonzero(~is_decided):
            if (first_went_on := self._first_went_on(sides[2 * tie], matches[tie])) is not None:
                is_decided[tie], ends[tie] = True, first_went_on
        is_decided |= (sides[::2] == BYE) | (sides[1::2] == BYE)
        winners, losers = np.where(
            is_decided[:, None], _winners_and_losers(sides[:, None], ends[:, :1]), UNKNOWN
        )
        self.known.winners[each.name], self.known.losers[each.name] = winners, losers
        return RealRound(sides, legs, winners[:, 0], losers[:, 0])

    def _pair_up(self, each: KnockoutRound, sides: np.ndarray) -> list[list[MatchRow]]:
        """Return each tie's listed matches, and fill in the `sides` that only they reveal."""
        options = self._options(each, sides)
        numbers = {team: number for number, team in enumerate(self.teams)}
        matches: list[list[MatchRow]] = [[] for _ in range(each.ties)]
        tie_of: dict[int, int] = {}
        unused, self._unused = self._unused, []
        pots = [pot for pot in each.pots if len(pot) > 1]
        is_complete = all(self._candidates(origin) for pot in pots for origin in pot)
        for match in unused:
            home, away = numbers.get(match.home, UNKNOWN), numbers.get(match.away, UNKNOWN)
            # With a cut-off, a fixture from a draw that was yet to be made would be hindsight.
            is_drawn = is_complete or match.status not in AHEAD
            if is_drawn and home not in tie_of and away not in tie_of:
                fits = (
                    (tie, pair)
                    for tie in range(each.ties)
                    for pair in ((home, away), (away, home))
                    if not matches[tie]
                    and pair[0] in options[2 * tie]
                    and pair[1] in options[2 * tie + 1]
                )
                if found := next(fits, None):
                    tie_of[home] = tie_of[away] = found[0]
                    self._seat(each, sides, *found)
            listed = matches[tie_of[home]] if tie_of.get(home, -1) == tie_of.get(away) else None
            legs = sum(leg.status != "cancelled" for leg in listed or ())
            if listed is not None and legs < each.stage.most_matches:
                listed.append(match)
            else:
                self._unused.append(match)

        waiting = {
            self.teams[team]
            for slot, teams in enumerate(options)
            if not matches[slot // 2] and options[slot ^ 1]
            for team in teams - set(tie_of)
        }
        for match in self._unused:
            pair = {match.home, match.away}
            if match.status == "played" and pair & waiting and pair <= set(numbers):
                problem = f"{match.home} v {match.away} does not fit the ties of {each.name}"
                self.problem = self.problem or problem
        return matches

    def _candidates(self, origin: Origin) -> list[int]:
        """Return an origin's team, or the level teams that it may be, or nothing as yet."""
        if (team := self.known.team(origin)[0]) != UNKNOWN:
            return [team]
        return self._finish.level_teams(origin) if self._finish and origin.kind == "place" else []

    def _options(self, each: KnockoutRound, sides: np.ndarray) -> list[set[int]]:
        """Return the teams that a listed match may put in each slot."""
        pots = {slot: list(map(self._candidates, slot)) for slot in set(each.slots)}
        options, best_placed = [], each.best_placed
        for position, slot in enumerate(each.slots):
            pool = {team for found in pots[slot] for team in found}
            is_ranked = each.stage.pairing == "seeded" or position in best_placed
            if is_ranked and not (all(pots[slot]) and self._is_league_over):
                pool = set()
            elif sides[position] != UNKNOWN and position not in best_placed:
                pool = {sides[position]}
            options.append(pool - {BYE})
        return options

    @property
    def _is_league_over(self) -> bool:
        return self._finish is None or self._finish.is_over

    def _seat(
        self, each: KnockoutRound, sides: np.ndarray, tie: int, pair: tuple[int, int]
    ) -> None:
        for slot, team in enumerate(pair, 2 * tie):
            # Where the listed ties differ from the declared allocation, two teams change places.
            sides[sides == team] = sides[slot]
            sides[slot] = team
            places = [origin for origin in each.slots[slot] if origin.kind == "place"]
            if self._finish and (own := [p for p in places if team in self._finish.possible(p)]):
                self._finish.note_taken(own[0], team)

    def _first_went_on(self, first: int, matches: list[MatchRow]) -> bool | None:
        """Tell who won by who played on, for a source that leaves out shoot-outs or walkovers."""
        if not matches or any(match.status in AHEAD for match in matches):
            return None
        pair = {matches[0].home, matches[0].away}
        later = [m for m in self._unused if m.date > matches[-1].date and {m.home, m.away} != pair]
        went_on = pair.intersection(_teams_in(later))
        return self.teams[first] in went_on if len(went_on) == 1 else None


class _Extremes(SeasonBatch):
    """Two seasons, in which all that is left goes to the first side and to the second."""

    def __init__(self, sides: np.ndarray) -> None:
        self.seasons, self.results, self._first_sides = 2, {}, sides[::2, 0]
        self.last_date = UNDATED

    def play(
        self, teams: Pair, neutral: np.ndarray, dates: np.ndarray | None = None, length: float = 1
    ) -> Scores:
        home_wins = np.isin(teams[0], self._first_sides) == [True, False]
        return Scores((np.int16(1000) * home_wins, np.int16(1000) * ~home_wins), None)

    def toss(self, matches: int) -> np.ndarray:
        return np.array([[True, False]])


def _keeping_real_ties(drawn: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Swap each team whose slot is really known into it, which leaves the other slots fair."""
    for slot in np.flatnonzero(real >= 0):
        if (drawn[slot] != real[slot]).any():
            drawn = np.where(drawn == real[slot], drawn[slot], drawn)
            drawn[slot] = real[slot]
    return drawn


def _winners_and_losers(sides: np.ndarray, first_wins: np.ndarray) -> Pair:
    first, second = sides[::2], sides[1::2]
    first_wins = (first_wins | (second == BYE)) & (first != BYE)
    return np.where(first_wins, first, second), np.where(first_wins, second, first)


def _leg(match: MatchRow, first: str) -> Leg:
    def pair(name: str) -> tuple[int, int] | None:
        home, away = getattr(match, f"home_{name}"), getattr(match, f"away_{name}")
        if match.status not in DECIDED or pd.isna(home) or pd.isna(away):
            return None
        return (int(home), int(away)) if match.home == first else (int(away), int(home))

    # Only who won a shoot-out counts, so 1-0 can stand in for goals that are not known.
    winner = {"home": match.home, "away": match.away}.get(match.shootout_winner)
    won_shootout = (int(winner == first), int(winner != first)) if winner else None
    # A score is taken to include any extra time, unless the source says that there was none.
    is_over = match.status in DECIDED and (pd.isna(match.extra_time) or bool(match.extra_time))
    return Leg(
        match.match_id,
        match.home == first,
        bool(match.neutral),
        match.date.to_datetime64(),
        pair("score"),
        pair("tries"),
        pair("shootout") or won_shootout,
        extra_time_is_over=is_over,
    )


def _teams_in(matches: list[MatchRow]) -> list[str]:
    return sorted({team for match in matches for team in (match.home, match.away)})


def _plain(label: str) -> str:
    """Return a round's name such that `Semi-finals` and `semi-final` are alike."""
    return re.sub(r"[\W_]", "", label.casefold()).removesuffix("s")
