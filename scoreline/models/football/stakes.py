"""Measures how much a team has to play for, from the table."""

import numpy as np
import pandas as pd

from scoreline.statuses import AHEAD

# These lines cross the table under the title, promotion or the continental cups, their play-offs,
# and survival. Each has the share of the table that lies above it, and how much it matters.
_LINES = np.array([0, 0.15, 0.3, 0.85])
_LINE_WEIGHTS = np.array([1, 0.7, 0.5, 1])
_WIN_POINTS = 3
_USUAL_POINTS = 1.37
# Each match left adds this much doubt, in points, to a team's final distance from a line.
_POINTS_SD = 1.7


def league_matches(matches: pd.DataFrame) -> np.ndarray:
    """Mark the matches that are not play-offs."""
    return (
        ~matches["playoff"].to_numpy(bool) if "playoff" in matches else np.ones(len(matches), bool)
    )


def matches_per_team(league_sides: np.ndarray, declared: float | None) -> float:
    """Return how many league matches a team plays, from the (match, side) teams of those listed."""
    listed = np.unique(league_sides, return_counts=True)[1]
    # A source may list only the next few fixtures, which must not look like the season's end.
    return max(float(np.median(listed)), declared or 2 * (len(listed) - 1)) if len(listed) else 0


def season_stakes(
    matches: pd.DataFrame,
    sides: np.ndarray,
    goals: np.ndarray,
    weeks: np.ndarray,
    teams: int,
    length: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the stakes of each result by (result, side), and each team's stake today.

    `sides` covers all of `matches`, and `goals` and `weeks` cover those that were played.
    A team plays `length` league matches in all.
    Play-offs and their guests are left out: they are not in the table, and give away how it ends.
    """
    in_league, played = league_matches(matches), (matches["status"] == "played").to_numpy()
    members = np.unique(sides[in_league])
    if not len(members):
        return np.zeros(goals.shape), np.zeros(teams)

    counted, margins = in_league[played, None], goals - goals[:, ::-1]
    points, games, weekly = np.zeros((3, weeks.max(initial=0) + 2, teams))
    week_after = weeks[:, None] + 1, sides[played]
    np.add.at(points, week_after, counted * (_WIN_POINTS * (margins > 0) + (margins == 0)))
    np.add.at(games, week_after, counted)
    left = np.maximum(length - games.cumsum(axis=0), 0)
    weekly[:, members] = stakes(points.cumsum(axis=0)[:, members], left[:, members])
    still_playing = np.isin(range(teams), sides[in_league & matches["status"].isin(AHEAD)])
    return counted * weekly[weeks[:, None], sides[played]], weekly[-1] * still_playing


def stakes(points: np.ndarray, left: np.ndarray) -> np.ndarray:
    """Return stakes in proportion to the chance that one win takes a team across a line.

    Both arguments have the shape (table, team), and `left` counts matches.
    """
    teams = points.shape[1]
    expected = points + _USUAL_POINTS * left
    ranked = -np.sort(-expected)
    above = np.round(_LINES * teams).astype(int).clip(1, teams - 1)
    lines = (ranked[:, above - 1] + ranked[:, above]) / 2
    sd = _POINTS_SD * np.sqrt(left + 0.5)
    distances = (expected[..., None] - lines[:, None]) / sd[..., None]
    return (left > 0) * _WIN_POINTS / sd * (_LINE_WEIGHTS * np.exp(-(distances**2) / 2)).max(axis=2)
