"""Tables that the baseball flow publishes."""

import pyarrow as pa

from scoreline.storage.credits import RETROSHEET_NOTICE
from scoreline.storage.schemas.declaration import DATE, FLAG, INTEGER, REAL, TEXT, Column, Table

_CREDIT = f"For each season whose baseball_sources name Retrosheet: {RETROSHEET_NOTICE}"
_SEASON = Column("season", TEXT, "Such as `2023`, a pooled `2010-2015`, or a label of your own")
_STATE = (
    Column("outs", INTEGER, "0 to 2"),
    Column("bases", INTEGER, "A mask of the occupied bases: 1 first, 2 second, 4 third"),
)
_BATTER_ID = "Retrosheet's or MLB's id of the batter"
_EVENT_CODE = Column("event_code", INTEGER, "Retrosheet's number for the kind of play")


def _table(name: str, one_row_per: str, *columns: Column) -> Table:
    return Table(name, "baseball", one_row_per, (_SEASON, *columns), _CREDIT)


def _optional(name: str, meaning: str) -> Column:
    return Column(name, REAL, meaning, nullable=True)


def _setting(name: str, kind: pa.DataType, meaning: str) -> Column:
    return Column(name, kind, meaning, nullable=True)


def _interval(name: str) -> tuple[Column, ...]:
    return (
        _optional(f"{name}_low", f"The lower end of a 95% interval for `{name}`"),
        _optional(f"{name}_high", "The upper end"),
    )


PLAYS = _table(
    "plays",
    "play; pooled ranges keep no second copy",
    Column("game_id", TEXT, "Retrosheet's game id, or Statcast's `game_pk`"),
    Column("event_num", INTEGER, "The play's number in its game, from 1"),
    Column("inning", INTEGER, "From 1"),
    Column("bat_home", FLAG, "Whether the home side is batting"),
    Column("batter_id", TEXT, _BATTER_ID, nullable=True),
    Column("event", TEXT, "The play as the source writes it"),
    _EVENT_CODE,
    Column("batter_event", FLAG, "Whether the play ends a plate appearance"),
    Column("bunt", FLAG, "The batter bunted"),
    Column("sac_hit", FLAG, "Scored as a sacrifice bunt"),
    Column("outs_before", INTEGER, "0 to 2"),
    Column("bases_before", INTEGER, "A mask: 1 first, 2 second, 4 third"),
    Column("outs_on_play", INTEGER, "0 to 3"),
    Column("runs_on_play", INTEGER, "0 to 4"),
    Column("bases_after", INTEGER, "After a third out: those left on base, or 0 from Statcast"),
    Column("away_score_before", INTEGER, "The visitors' runs before the play"),
    Column("home_score_before", INTEGER, "The home side's runs before the play"),
    Column("runs_to_end", INTEGER, "Runs from this play, included, to the half-inning's end"),
    Column("counted", FLAG, "In a completed half-inning through the 8th, so used for run values"),
    _setting("date", DATE, "The day on which the game began"),
    _setting("home_team", TEXT, "The source's code for the home side"),
    _setting("away_team", TEXT, "The source's code for the visitors"),
    _setting("park", TEXT, "Retrosheet's id of the park. Statcast has none, so the home team's"),
    _setting("scheduled_innings", INTEGER, "9, or 7 in the doubleheaders of 2020 and 2021"),
    _setting("pitcher_id", TEXT, "Who was pitching when the play happened"),
    _setting("batter_hand", TEXT, "`L` or `R`, as he batted on this play"),
    _setting("pitcher_hand", TEXT, "`L` or `R`"),
    _setting("balls", INTEGER, "Before the pitch on which the play happened, where recorded"),
    _setting("strikes", INTEGER, "Likewise"),
    _setting("pitches", TEXT, "The plate appearance's pitches so far, in Retrosheet's letters"),
    _optional("p_home_win", "The home side's chance of winning before the play"),
    _optional("wpa", "Win probability added for the home side. A tied game ends at 0.5"),
)

TRANSITIONS = _table(
    "transitions",
    "cell of the 28 x 28 matrix",
    Column("from_state", INTEGER, "8 x outs + bases; 24 to 27 are a third out with 0 to 3 runs"),
    Column("to_state", INTEGER, "The state after the next play"),
    Column("count", INTEGER, "Counted plays that made this move"),
    Column("probability", REAL, "The chance of this move; each `from_state` sums to 1"),
)

RUN_EXPECTANCY = _table(
    "run_expectancy",
    "base-out state",
    *_STATE,
    Column("n", INTEGER, "Counted plays that began in the state; 0 without play-by-play"),
    _optional("empirical", "Mean runs to the end of the inning; empty where `n` is 0"),
    *_interval("empirical"),
    Column("markov", REAL, "Expected runs to the end of the inning, from the chain"),
    *_interval("markov"),
    Column("borrowed", REAL, "The share of the state's moves made up from built-in rates"),
    Column("next_play_runs", REAL, "Expected runs on the next play"),
    Column("p_score", REAL, "The chance of at least one more run, from the chain"),
    _optional("p_score_empirical", "The share of the `n` plays followed by a run"),
)

RUN_DISTRIBUTION = _table(
    "run_distribution",
    "base-out state and number of runs",
    *_STATE,
    Column("runs", INTEGER, "Runs to the end of the inning"),
    Column("probability", REAL, "From the chain; less than 1e-9 is left out of each state"),
    Column("count", INTEGER, "Counted plays followed by this many runs"),
)

LINEAR_WEIGHTS = _table(
    "linear_weights",
    "kind of play",
    _EVENT_CODE,
    Column("event", TEXT, "Such as `single` or `stolen_base`"),
    Column("n", INTEGER, "Counted plays of this kind; 0 without play-by-play"),
    Column("run_value", REAL, "The mean of runs + run expectancy after - run expectancy before"),
    _optional("woba_weight", "Runs above an out, times `woba_scale`; for the six wOBA events"),
    _optional("woba_scale", "The factor that makes the league's wOBA its on-base percentage"),
)

BATTERS = _table(
    "batters",
    "batter",
    Column("batter_id", TEXT, _BATTER_ID),
    Column("name", TEXT, "Where the source gives it", nullable=True),
    Column("plate_appearances", INTEGER, "In all innings"),
    Column("re24", REAL, "Runs + change in run expectancy, summed over the plate appearances"),
    _optional("wpa", "Wins added for his side, summed over the plate appearances"),
)

PITCHERS = _table(
    "pitchers",
    "pitcher",
    Column("pitcher_id", TEXT, "Retrosheet's or MLB's id of the pitcher"),
    Column("name", TEXT, "Where the source gives it", nullable=True),
    Column("batters_faced", INTEGER, "In all innings"),
    Column("re24", REAL, "Runs saved over all plays while he pitched; more is better"),
    Column("wpa", REAL, "Wins added for his side over the same plays"),
)

_COUNT = (Column("balls", INTEGER, "0 to 3"), Column("strikes", INTEGER, "0 to 2"))

COUNT_RUN_EXPECTANCY = _table(
    "count_run_expectancy",
    "base-out state and count, where pitches are recorded",
    *_STATE,
    *_COUNT,
    Column("n", INTEGER, "Counted plate appearances that reached the count in this state"),
    _optional("value", "Their mean runs to the end of the inning; empty where `n` is 0"),
    *_interval("value"),
    _optional("smoothed", "The state's run expectancy, moved by what follows the count anywhere"),
)

COUNT_VALUES = _table(
    "count_values",
    "count, where pitches are recorded",
    *_COUNT,
    Column("n", INTEGER, "Counted plate appearances through the count, but no intentional walks"),
    _optional("run_value", "Their mean linear weight, above that of all plate appearances"),
    _optional("ball_value", "The runs that a ball adds in this count"),
    _optional("strike_value", "The runs that a strike adds, which are negative"),
)

_SPLIT = (
    Column("split", TEXT, "`batting_team`, `fielding_team`, `park` or `platoon`"),
    Column("split_id", TEXT, "The team's or park's code, or the batter's and pitcher's hands"),
    Column("name", TEXT, "The same in words. A park goes by its main host"),
)
_RAW_AND_LEAGUE = (
    _optional("raw", "The same from the sample's own frequencies, with no pooling"),
    Column("league", REAL, "The same from the whole league's frequencies"),
)

SPLITS = _table(
    "splits",
    "team, park or platoon",
    *_SPLIT,
    Column("plate_appearances", INTEGER, "In all innings"),
    Column("runs", REAL, "Expected runs in nine innings, from the pooled frequencies"),
    *_interval("runs"),
    *_RAW_AND_LEAGUE,
)

SPLIT_FREQUENCIES = _table(
    "split_frequencies",
    "team, park or platoon, and outcome",
    *_SPLIT,
    Column("event", TEXT, "Such as `single`. `out` is any other end to a plate appearance"),
    Column("n", INTEGER, "How often it happened"),
    Column("value", REAL, "Its probability, pooled towards the league's"),
    *_interval("value"),
    *_RAW_AND_LEAGUE,
)

SPLIT_RUN_EXPECTANCY = _table(
    "split_run_expectancy",
    "team, park or platoon, and base-out state",
    *_SPLIT,
    *_STATE,
    Column("value", REAL, "Expected runs to the end of the inning, from the pooled frequencies"),
    *_interval("value"),
    *_RAW_AND_LEAGUE,
)

PARK_FACTORS = _table(
    "park_factors",
    "park whose host also played elsewhere",
    Column("park", TEXT, "As in `plays`"),
    Column("name", TEXT, "The park's main host, and its code"),
    Column("plate_appearances", INTEGER, "By both sides"),
    Column("factor", REAL, "Expected runs here over those in the host's away games, pooled"),
    *_interval("factor"),
    _optional("raw", "The same with no pooling"),
)

STEALS = _table(
    "steals",
    "base-out state and runner with an open base ahead",
    *_STATE,
    Column("to_base", INTEGER, "2, 3, or 4 for home"),
    Column("gain", REAL, "The change in expected runs if safe"),
    Column("loss", REAL, "The expected runs lost if caught"),
    _optional("break_even", "The success rate that leaves expected runs level; empty if none does"),
    _optional("break_even_one_run", "The same for the chance of scoring at all"),
)

BUNTS = _table(
    "bunts",
    "base-out state with a runner and fewer than two outs",
    *_STATE,
    Column("run_value", REAL, "The change in expected runs: batter out, every runner up a base"),
    Column("p_score_change", REAL, "The change in the chance of scoring at all"),
    Column("n", INTEGER, "Counted bunts from this state, whatever came of them"),
    _optional("observed_run_value", "Their mean run value, hits and failures included"),
)

WIN_EXPECTANCY = _table(
    "win_expectancy",
    "inning, half, lead and base-out state",
    Column("inning", INTEGER, "1 to 9, and 10 for any extra inning"),
    Column("bat_home", FLAG, "The bottom of the inning"),
    Column("home_lead", INTEGER, "The home side's lead, from -15 to 15"),
    *_STATE,
    Column("p_home_win", REAL, "Between two average sides, with the home side's advantage"),
    Column("leverage", REAL, "The next play's expected swing in `p_home_win`; 1 is average"),
)

BASEBALL_SOURCES = _table(
    "baseball_sources",
    "input behind a season's tables",
    Column("kind", TEXT, "`retrosheet`, `statcast`, `frequencies`, or the built-in `rates`"),
    Column("source_url", TEXT, "Where it was read, or what was typed"),
    Column("credit", TEXT, "The notice to show wherever these tables appear", nullable=True),
    Column("league", TEXT, "The league that the season's tables describe", nullable=True),
)
