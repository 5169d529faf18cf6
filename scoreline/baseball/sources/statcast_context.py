"""Each Statcast play's setting: the game, the players, their names and the pitches so far."""

import numpy as np
import pandas as pd
import pyarrow as pa

from scoreline.baseball.plays import Stretches
from scoreline.baseball.states import INNINGS

# Retrosheet's letter for each of Statcast's descriptions. Any other is `U`, for unknown.
_PITCH_LETTERS = {
    **dict.fromkeys(("ball", "blocked_ball"), "B"),
    **dict.fromkeys(("swinging_strike", "swinging_strike_blocked"), "S"),
    **dict.fromkeys(("hit_into_play", "hit_into_play_no_out", "hit_into_play_score"), "X"),
    **{"called_strike": "C", "foul": "F", "foul_tip": "T", "hit_by_pitch": "H"},
    **{"foul_bunt": "L", "missed_bunt": "M", "bunt_foul_tip": "O", "intent_ball": "I"},
    **{"pitchout": "P", "swinging_pitchout": "Q", "foul_pitchout": "R"},
    **{"automatic_ball": "V", "automatic_strike": "A"},
}
# A description starts with the batter's name, after any account of a review.
_BATTER_NAMED = (
    r"^(?:[^:]*: )?([^:,()]+?) +(?:singles|doubles|triples|homers|hits|grounds|flies|lines|pops"
    r"|strikes out|called out|walks|hit by|out on|reaches|bunts?|ground bunts)\b"
)
_SHORT_GAME_YEARS = (2020, 2021)
_SHORT_GAME_INNINGS = 7
_MAJOR_LEAGUE_TEAMS = (
    "ARI ATH ATL AZ BAL BOS CHC CIN CLE COL CWS DET FLA HOU KC LAA LAD MIA MIL MIN NYM NYY OAK PHI "
    "PIT SD SEA SF STL TB TEX TOR WSH"
)


def context_columns(
    pitches: pd.DataFrame, rows: np.ndarray, games: Stretches, batters: Stretches
) -> dict[str, object]:
    """Return the columns of `plays` for the pitches in `rows`. What an export lacks is null."""
    played = pitches.iloc[rows]

    def text(name: str) -> pa.Array:
        return pa.array(played[name].replace("", None), pa.string())

    letters = "".join(pitches["description"].map(_PITCH_LETTERS).fillna("U"))
    firsts = batters.first[batters.of_row[rows]]
    thrown = [letters[first : row + 1] for first, row in zip(firsts, rows, strict=True)]
    return {
        "date": pa.array(played["game_date"]).cast(pa.date32()),
        "home_team": text("home_team"),
        "away_team": text("away_team"),
        # The export names no venue.
        "park": text("home_team"),
        "scheduled_innings": _scheduled_innings(pitches, games)[rows],
        "batter_id": text("batter"),
        "pitcher_id": text("pitcher"),
        "batter_hand": text("stand"),
        "pitcher_hand": text("p_throws"),
        "balls": text("balls").cast(pa.int32()),
        "strikes": text("strikes").cast(pa.int32()),
        "pitches": pa.array([each if each.strip("U") else None for each in thrown], pa.string()),
    }


def player_names(pitches: pd.DataFrame) -> dict[str, str]:
    """Return names by id, from `player_name` and from the plays' descriptions."""
    ends = pitches[(pitches["events"] != "") & (pitches["batter"] != "")]
    named = ends.assign(
        name=ends["des"].str.replace(r" +", " ", regex=True).str.extract(_BATTER_NAMED)[0]
    ).dropna(subset="name")
    named = named[~named["name"].str.contains("intentionally|caught stealing|picks off| to ")]
    most_used = named.value_counts(["batter", "name"]).reset_index().drop_duplicates("batter")
    names = dict(zip(most_used["batter"], most_used["name"], strict=True))
    # `player_name` is the batter's or the pitcher's, as the search was made.
    for role in ("batter", "pitcher"):
        pairs = pitches[[role, "player_name"]].replace("", None).dropna().drop_duplicates()
        if len(pairs) and pairs[role].is_unique:
            written = {player: " ".join(name.split(", ")[::-1]) for player, name in pairs.values}
            return names | written
    return names


def league_name(pitches: pd.DataFrame) -> str | None:
    """Return the league's name, if it is known. Savant exports minor leagues in the same form."""
    is_major = pitches["home_team"].isin(_MAJOR_LEAGUE_TEAMS.split()).all()
    return "Major League Baseball" if is_major else None


def _scheduled_innings(pitches: pd.DataFrame, games: Stretches) -> np.ndarray:
    """Tell seven-inning doubleheaders by their end, or by a runner placed in the eighth."""
    inning = pitches["inning"].to_numpy()
    is_placed = (inning == _SHORT_GAME_INNINGS + 1) & Stretches(games.of_row, inning).is_first
    is_placed &= pitches["bases"].to_numpy() > 0
    is_short = games.at_end(inning) == _SHORT_GAME_INNINGS
    is_short |= np.isin(games.of_row, games.of_row[is_placed])
    is_short &= pitches["game_year"].isin(_SHORT_GAME_YEARS).to_numpy()
    return np.where(is_short, _SHORT_GAME_INNINGS, INNINGS)
