"""Plays from Statcast's pitches, each of which shows only the state before it.

A play is a pitch that ends a plate appearance, or after which the state has changed.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from scoreline.baseball.plays import PlayByPlay, Stretches, plays_table
from scoreline.baseball.sources.statcast_context import context_columns, league_name, player_names
from scoreline.baseball.states import Event, after_walk, ends_plate_appearance
from scoreline.errors import InputError

# By the start of Statcast's name; the first match wins. Anything else is UNKNOWN.
_EVENTS = {
    Event.OUT: (
        *("field_out", "force_out", "grounded_into", "double_play", "triple_play", "sac_"),
        "batter_interf",
    ),
    Event.STRIKEOUT: ("strikeout",),
    Event.STOLEN_BASE: ("stolen_base",),
    Event.CAUGHT_STEALING: ("caught_stealing", "cs_double_play"),
    Event.PICKOFF: ("pickoff",),
    Event.WILD_PITCH: ("wild_pitch",),
    Event.PASSED_BALL: ("passed_ball",),
    Event.OTHER_ADVANCE: ("other_", "runner_double_play"),
    Event.WALK: ("walk",),
    Event.INTENTIONAL_WALK: ("intent_walk",),
    Event.HIT_BY_PITCH: ("hit_by_pitch",),
    Event.INTERFERENCE: ("catcher_interf",),
    Event.ERROR: ("field_error",),
    Event.FIELDERS_CHOICE: ("fielders_choice",),
    Event.SINGLE: ("single",),
    Event.DOUBLE: ("double",),
    Event.TRIPLE: ("triple",),
    Event.HOME_RUN: ("home_run",),
}
_NO_EVENT = ("", "truncated_pa", "ejection", "game_advisory")
_OFFICIAL_GAME_INNINGS = 5
_MOST_MISSING_BATTERS = 0.1
# Savant cuts a long export off in mid-game, which spoils one game but not the rest.
_MOST_PARTIAL_GAMES = 0.2


def read_pitches(pitches: pd.DataFrame) -> PlayByPlay:
    """Return the plays of whole games, from pitches in the order in which they were thrown."""
    notes = []
    is_regular = pitches["game_type"] == "R"
    if is_regular.any() and not is_regular.all():
        others = pitches.loc[~is_regular, "game_pk"].nunique()
        notes.append(f"Left out {others} games that are not of the regular season.")
        pitches = pitches[is_regular]
    if partial := _partial_games(pitches):
        notes.append(f"Left out partial games: {', '.join(map(str, partial))}.")
        pitches = pitches[~pitches["game_pk"].isin(partial)]
    pitches, walks = _with_automatic_walks(pitches)
    if walks:
        notes.append(f"Took {walks} batters missing from the export as intentional walks.")
    names = set(pitches["events"].unique()) - set(_NO_EVENT)
    if unknown := sorted(name for name in names if _event_code(name) == Event.UNKNOWN):
        notes.append(f"These events are not known, and get the code 0: {', '.join(unknown[:10])}.")
    if pitches["game_date"].isna().any() and (pitches["home_team"] != "").any():
        notes.append("Dates that are not written year first, as in 2024-04-03, are left empty.")
    plays, doubtful = _plays(pitches)
    if doubtful:
        notes.append(
            f"{len(doubtful)} half-innings lack a batter or do not add up, and are not counted: "
            f"{', '.join(doubtful[:10])}."
        )
    return PlayByPlay(plays, player_names(pitches), tuple(notes), league_name(pitches))


def _partial_games(pitches: pd.DataFrame) -> list[int]:
    half = 2 * pitches["inning"] + pitches["bottom"] - 1
    games = (
        pitches.assign(half=half)
        .groupby("game_pk")
        .agg(
            first=("at_bat_number", "min"),
            batters=("at_bat_number", "max"),
            batters_seen=("at_bat_number", "nunique"),
            halves=("half", "max"),
            halves_seen=("half", "nunique"),
        )
    )
    partial = games[
        (games["first"] > 1)
        | (games["halves"] < 2 * _OFFICIAL_GAME_INNINGS - 1)
        | (games["halves_seen"] < games["halves"])
        | (games["batters_seen"] < (1 - _MOST_MISSING_BATTERS) * games["batters"])
    ]
    if len(partial) > _MOST_PARTIAL_GAMES * len(games):
        game = partial.iloc[0]
        raise InputError(
            f"the export holds partial games ({len(partial)} of {len(games)}), which cannot give "
            f"run expectancy: game {game.name} has {game['batters_seen']} of its first "
            f"{game['batters']} plate appearances, in {game['halves_seen']} half-innings. Export "
            "every pitch of whole games, with no filter on team, player or result"
        )
    return partial.index.tolist()


def _with_automatic_walks(pitches: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Put back each walk given with no pitch, which has no row, where the next state shows it."""
    previous = pitches.shift(1, fill_value=None)
    half = ["game_pk", "inning", "bottom"]
    follows_gap = pitches["at_bat_number"] - previous["at_bat_number"] == 2
    is_same_half = (pitches[half] == previous[half]).all(axis=1)
    is_on_first = pitches["bases"] % 2 == 1
    # Leading off, a batter is only ever walked with the extra-innings runner on second.
    is_possible = is_same_half | (pitches["bases"] == 0b011) & (pitches["outs_when_up"] == 0)
    walks = pitches[follows_gap & is_on_first & is_possible].assign(
        at_bat_number=lambda walk: walk["at_bat_number"] - 1,
        bases=lambda walk: walk["bases"] - 1,
        events="intent_walk",
        **dict.fromkeys(("batter", "des", "description", "stand", "balls", "strikes"), ""),
    )
    order = ["game_pk", "at_bat_number", "pitch_number"]
    return pd.concat([pitches, walks]).sort_values(order, ignore_index=True), len(walks)


def _plays(pitches: pd.DataFrame) -> tuple[pa.Table, list[str]]:
    game, inning, bottom, number, outs, bases, score = (
        pitches[name].to_numpy()
        for name in (
            *("game_pk", "inning", "bottom", "at_bat_number"),
            *("outs_when_up", "bases", "bat_score"),
        )
    )
    games, halves, batters = (
        Stretches(game),
        Stretches(game, inning, bottom),
        Stretches(game, number),
    )
    outs_after = np.where(halves.is_last, 3, np.roll(outs, -1))
    bases_after = np.where(halves.is_last, 0, np.roll(bases, -1))
    runs = np.where(halves.is_last, np.roll(pitches["fld_score"], -1), np.roll(score, -1)) - score
    for row in games.last:
        runs[row], outs_after[row] = _last_play(pitches.iloc[row])

    events = pitches["events"].where(batters.is_last, "")
    codes = events.map({name: _event_code(name) for name in events.unique()}).to_numpy(int).copy()
    # An intentional walk that is called for in mid-count ends its rows without an event.
    is_forced = (outs_after == outs) & (bases_after + 8 * runs == after_walk(bases))
    codes[batters.is_last & (codes == Event.UNKNOWN) & is_forced] = Event.INTENTIONAL_WALK
    is_batter = ends_plate_appearance(codes)

    # Everyone who was on base or at bat is still on base, out or home.
    departed = np.bitwise_count(bases).astype(int) + is_batter - np.bitwise_count(bases_after)
    surplus = departed - (runs + outs_after - outs)
    is_impossible = (runs < 0) | (outs_after < outs) | (surplus < 0)
    skips_batter = (np.roll(number, -1) - number > 1) & ~games.is_last
    # After a third out, the missing batter belongs to the next half-inning.
    for row in np.flatnonzero(skips_batter & halves.is_last):
        if _last_play(pitches.iloc[row])[1] == 3:
            skips_batter[row : row + 2] = False, True
    is_doubtful = is_impossible | skips_batter | (surplus > 0) & ~halves.is_last
    is_doubtful |= halves.is_first & (outs > 0)
    doubtful = np.unique(halves.of_row[is_doubtful])

    has_changed = (outs_after != outs) | (bases_after != bases) | (runs != 0)
    rows = np.flatnonzero(is_batter | has_changed)
    played = pitches.iloc[rows]
    plays = plays_table(
        Stretches(game[rows]),
        Stretches(halves.of_row[rows]),
        trusted=~np.isin(halves.of_row[rows], doubtful),
        game_id=pa.array(game[rows]).cast(pa.string()),
        inning=inning[rows],
        bat_home=bottom[rows],
        event=pa.array(events.iloc[rows].replace("", "unknown"), pa.string()),
        event_code=codes[rows],
        bunt=(played["des"].str.contains(r"\bbunt", case=False) & is_batter[rows]).to_numpy(),
        sac_hit=events.iloc[rows].str.startswith("sac_bunt").to_numpy(),
        outs_before=outs[rows],
        bases_before=bases[rows],
        outs_on_play=np.maximum(outs_after - outs, 0)[rows],
        runs_on_play=np.clip(runs, 0, 4)[rows],
        bases_after=bases_after[rows],
        **context_columns(pitches, rows, games, batters),
    )
    starts = halves.first[doubtful]
    return plays, [f"{game[r]} {'bottom' if bottom[r] else 'top'} {inning[r]}" for r in starts]


def _last_play(pitch: pd.Series) -> tuple[int, int]:
    """Return a pitch's runs and the outs after it from its row, whose score is often stale."""
    event, code = pitch["events"], _event_code(pitch["events"])
    described = pitch["des"].lower().count(" scores") + (code == Event.HOME_RUN)
    runs = max(described, int(pitch["post_bat_score"]) - pitch["bat_score"])
    is_out = code in (Event.OUT, Event.STRIKEOUT, Event.CAUGHT_STEALING, Event.PICKOFF)
    outs = 3 if "triple_play" in event else 2 if "double_play" in event else int(is_out)
    outs = max(outs, pitch["des"].lower().count(" out at "))
    return runs, min(pitch["outs_when_up"] + outs, 3)


def _event_code(name: str) -> Event:
    return next((code for code, names in _EVENTS.items() if name.startswith(names)), Event.UNKNOWN)
