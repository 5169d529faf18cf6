"""Reads real results into the arrays that tables are made from."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scoreline.competitions.rules import TableRules
from scoreline.errors import NoTable
from scoreline.league.match_points import Pair, SideResults, bonus_points, score_matches
from scoreline.league.ranking import Members, Tally

_POINTS_FOR_A_TRY = 5


def read_results(
    done: pd.DataFrame, members: Members, rules: TableRules
) -> tuple[Members, list[SideResults]]:
    """Return both sides of the results, and the members with their `stated_bonus` filled in.

    This raises `NoTable` where a result lacks something that decides its points.
    """
    scores = _pair(done, "score")
    tries = _pair(done, "tries")
    shootout = _pair(done, "shootout")
    extra_time = _column(done, "extra_time")
    _require(done, np.isnan(scores[0] + scores[1]), "the score")
    level = scores[0] == scores[1]
    on_the_pitch = (done["status"] == "played").to_numpy(bool)[:, None]
    if rules.shootout_win is not None:
        _require(done, level & np.isnan(shootout[0] + shootout[1]), "who won the shoot-out")
    if rules.extra_time_win is not None:
        unknown = on_the_pitch & ~level & np.isnan(extra_time)
        _require(done, unknown, "whether a win came in extra time")

    # Unknown tries count as none, and `_stated_bonus` adds any points that they earned.
    results = score_matches(
        rules,
        team_numbers(members, done),
        (_whole_numbers(scores[0]), _whole_numbers(scores[1])),
        (_whole_numbers(tries[0]), _whole_numbers(tries[1])),
        home_wins_shootout=shootout[0] > shootout[1],
        extra_time=extra_time == 1,
    )
    return replace(members, stated_bonus=_stated_bonus(done, members, results, rules)), results


def _stated_bonus(
    done: pd.DataFrame, members: Members, results: list[SideResults], rules: TableRules
) -> np.ndarray | int:
    """Return the bonus points that missing tries leave open and the source's table settles."""
    scores, tries = _pair(done, "score"), _pair(done, "tries")
    fewest = [side.tries for side in results]
    most = [np.where(np.isnan(tries[us]), _most_tries(scores[us]), tries[us]) for us in (0, 1)]
    # These are each team's points with every open bonus lost, and with every one won.
    tally = Tally(members, results, rules)
    counted = tally.points()
    lowest, highest = counted.copy(), counted.copy()
    is_open = np.zeros((len(done), 1), bool)
    for us, side in enumerate(results):
        worst, best = (
            bonus_points(rules, side.scored, side.conceded, ours[us], theirs[1 - us])
            for ours, theirs in ((fewest, most), (most, fewest))
        )
        np.add.at(lowest, side.team, worst - side.bonus)
        np.add.at(highest, side.team, best - side.bonus)
        is_open |= worst != best
    if not is_open.any():
        return 0
    stated = np.array([rules.stated_points.get(team, (-1, 0)) for team in members.teams])
    # A row that counts other matches says nothing of these.
    is_current = stated[:, :1] == tally.total("played")
    points = np.where(is_current, stated[:, 1:], counted)
    if not np.where(is_current, (lowest <= points) & (points <= highest), lowest == highest).all():
        _require(done, is_open, "the tries")
    return points - counted


def team_numbers(members: Members, matches: pd.DataFrame) -> Pair:
    teams = pd.Index(members.teams)
    return teams.get_indexer(matches["home"]), teams.get_indexer(matches["away"])


def read_members(
    listed: pd.DataFrame, done: pd.DataFrame, rules: TableRules, whole: bool
) -> Members:
    """Return the teams of the `listed` matches. `whole` says that no fixture is left out."""
    group_of = groups_of(listed, rules)
    teams = sorted(group_of, key=lambda team: (group_of[team] or "", team))
    groups = [group_of[team] for team in teams]
    size = np.array([[groups.count(group)] for group in groups])
    fixtures = pd.concat([listed["home"], listed["away"]]).value_counts()[teams].to_numpy()[:, None]

    deducted = np.zeros((len(teams), 1), np.int32)
    for deduction in rules.deductions:
        if deduction.team in group_of:
            deducted[teams.index(deduction.team)] += deduction.points
        elif whole:
            raise NoTable(f"points are deducted from {deduction.team}, which has no match")

    home_tries, away_tries = _pair(done, "tries")
    without_tries = done[np.isnan(home_tries + away_tries)[:, 0]]
    return Members(
        teams=tuple(teams),
        groups=tuple(groups),
        group_start=np.array([[groups.index(group)] for group in groups]),
        group_size=size,
        # An unbeaten start is no Grand Slam just because later fixtures are not listed.
        slam_wins=np.maximum(fixtures, size - 1) if whole else fixtures + 1,
        deducted=deducted,
        won_decider=np.isin(teams, rules.decider_winners)[:, None],
        tries_unknown=np.isin(teams, without_tries[["home", "away"]])[:, None],
    )


def groups_of(listed: pd.DataFrame, rules: TableRules) -> dict[str, str | None]:
    """Return each team's group: as declared, or else its stage where stages share no team."""
    stages = listed["stage"].tolist()
    entries = set(zip(listed["home"].tolist() + listed["away"].tolist(), stages * 2, strict=True))
    stage_of = dict(entries)
    if rules.groups:
        named = {team: group for group, teams in rules.groups.items() for team in teams}
        if strays := sorted(set(stage_of) - set(named)):
            raise NoTable(f"the rules put {strays[0]} in no group")
        return {team: named[team] for team in stage_of}
    if len(set(stages)) > 1 and len(entries) == len(stage_of):
        return stage_of
    return dict.fromkeys(stage_of)


def _column(matches: pd.DataFrame, name: str) -> np.ndarray:
    return matches[name].to_numpy(float, na_value=np.nan)[:, None]


def _pair(matches: pd.DataFrame, name: str) -> Pair:
    return _column(matches, f"home_{name}"), _column(matches, f"away_{name}")


def _whole_numbers(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values).astype(np.int32)


def _most_tries(score: np.ndarray) -> np.ndarray:
    """Return the most tries in a score. No kick is worth one point, so 21 holds three."""
    tries, left = np.divmod(score, _POINTS_FOR_A_TRY)
    return np.maximum(tries - (left == 1), 0)


def _require(matches: pd.DataFrame, missing: np.ndarray, what: str) -> None:
    if missing.any():
        match = matches.iloc[int(missing.argmax())]
        raise NoTable(
            f"points depend on {what}, which the source does not give "
            f"for {match['home']} v {match['away']}"
        )
