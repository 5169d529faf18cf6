"""What each side takes from a match.

Arrays have a row for each match and a column for each season. What has really happened is one
column, which broadcasts against the simulated ones.
"""

from dataclasses import dataclass, replace

import numpy as np

from scoreline.competitions.rules import TableRules
from scoreline.errors import NoTable

# A pair gives the home side first.
Pair = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class SideResults:
    """One side, home or away, of some matches."""

    # The two teams have a column for each season too, where they differ between seasons.
    team: np.ndarray
    at_home: bool
    opponent: np.ndarray
    scored: np.ndarray
    conceded: np.ndarray
    tries: np.ndarray
    tries_conceded: np.ndarray
    won: np.ndarray
    lost: np.ndarray
    bonus: np.ndarray
    points: np.ndarray

    @property
    def played(self) -> np.ndarray:
        return np.ones((len(self.team), 1), np.int8)

    def only(self, matches: np.ndarray) -> "SideResults":
        """Return the same side of the matches that a mask picks."""
        arrays = {name: values for name, values in vars(self).items() if name != "at_home"}
        return replace(self, **{name: values[matches] for name, values in arrays.items()})


def points_range(rules: TableRules) -> tuple[int, int]:
    """Return the fewest and the most points that a team can take from one match."""
    level = (
        [rules.draw] if rules.shootout_win is None else [rules.shootout_win, rules.shootout_loss]
    )
    results = [rules.win, rules.loss, rules.extra_time_win or rules.win, *level]
    for_tries = bool(rules.try_bonus) + bool(rules.try_lead_bonus)
    return min(results), max(*results, rules.loss + bool(rules.losing_bonus)) + for_tries


def match_points(
    rules: TableRules,
    scored: np.ndarray,
    conceded: np.ndarray,
    tries: np.ndarray | None = None,
    tries_against: np.ndarray | None = None,
) -> np.ndarray:
    """Return the table points for forecast scores, taking a shoot-out as the toss of a coin."""
    require_forecastable(rules, has_tries=tries is not None and tries_against is not None)
    won, lost = scored > conceded, scored < conceded
    either_way = sum(_result_points(rules, won, lost, np.array(toss)) for toss in (True, False))
    return either_way / 2 + bonus_points(rules, scored, conceded, tries, tries_against)


def require_forecastable(rules: TableRules, has_tries: bool) -> None:
    if rules.extra_time_win is not None:
        raise NoTable("points depend on whether a win comes in extra time, which no model says")
    if (rules.try_bonus or rules.try_lead_bonus) and not has_tries:
        raise NoTable("bonus points depend on tries, which this model does not forecast")


def score_matches(
    rules: TableRules,
    teams: Pair,
    scores: Pair,
    tries: Pair,
    home_wins_shootout: np.ndarray,
    extra_time: np.ndarray | None = None,
) -> list[SideResults]:
    """Return what the home and the away sides take from their matches."""
    sides = []
    for us, them, wins_shootout in (0, 1, home_wins_shootout), (1, 0, ~home_wins_shootout):
        won, lost = scores[us] > scores[them], scores[us] < scores[them]
        points = _result_points(rules, won, lost, wins_shootout)
        if rules.extra_time_win is not None and extra_time is not None:
            points[won & extra_time] = rules.extra_time_win
        if rules.shootout_win is not None:
            won = won | (~lost & wins_shootout)
            lost = ~won
        bonus = bonus_points(rules, scores[us], scores[them], tries[us], tries[them])
        sides.append(
            SideResults(
                team=teams[us],
                at_home=us == 0,
                opponent=teams[them],
                scored=scores[us],
                conceded=scores[them],
                tries=tries[us],
                tries_conceded=tries[them],
                won=won,
                lost=lost,
                bonus=bonus,
                points=points + bonus,
            )
        )
    return sides


def _result_points(
    rules: TableRules, won: np.ndarray, lost: np.ndarray, wins_shootout: np.ndarray
) -> np.ndarray:
    level = np.array(rules.draw, np.int8)
    if rules.shootout_win is not None:
        level = np.where(wins_shootout, np.int8(rules.shootout_win), np.int8(rules.shootout_loss))
    return level + won * (rules.win - level) + lost * (rules.loss - level)


def bonus_points(
    rules: TableRules,
    scored: np.ndarray,
    conceded: np.ndarray,
    tries: np.ndarray | None,
    tries_against: np.ndarray | None,
) -> np.ndarray:
    bonus = np.zeros(np.shape(scored), np.int8)
    if rules.try_bonus and tries is not None:
        bonus = bonus + (tries >= rules.try_bonus)
    if rules.try_lead_bonus and tries is not None and tries_against is not None:
        bonus = bonus + (tries >= tries_against + rules.try_lead_bonus)
    if rules.losing_bonus:
        bonus = bonus + ((scored < conceded) & (conceded <= scored + rules.losing_bonus))
    return bonus
