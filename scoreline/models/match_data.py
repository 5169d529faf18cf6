"""The Stan data for football results, in the models that rate teams across competitions."""

from typing import Any

import pandas as pd

from scoreline.models.football.results import goals_and_durations


def match_data(played: pd.DataFrame, teams: pd.Index) -> dict[str, Any]:
    goals, duration, _ = goals_and_durations(played)
    return {
        "matches": len(played),
        "home_team": teams.get_indexer(played["home"]) + 1,
        "away_team": teams.get_indexer(played["away"]) + 1,
        "home_score": goals[:, 0],
        "away_score": goals[:, 1],
        "at_home": 1 - played["neutral"].to_numpy(int),
        "duration": duration,
    }
