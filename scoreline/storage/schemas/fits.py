"""Tables that a fit or a backtest publishes."""

import pyarrow as pa

from scoreline.storage.schemas.declaration import (
    DATE,
    FLAG,
    INSTANT,
    INTEGER,
    MATCH_ID,
    REAL,
    TEXT,
    Column,
    fit_table,
)

_PARAMETER = (
    Column(
        "parameter",
        TEXT,
        "`attack`, `defence` (higher is better), `home`, `intercept`, or one of the model's own",
    ),
    Column("team", TEXT, "Empty for a parameter of the whole league", nullable=True),
)
_SUMMARY = (
    Column("mean", REAL, "Posterior mean"),
    Column("median", REAL, "Posterior median"),
    Column("q05", REAL, "5% quantile"),
    Column("q95", REAL, "95% quantile"),
)
_FORECAST = (
    MATCH_ID,
    Column("date", DATE, "The match's local date, where known", nullable=True),
    Column("home", TEXT, "The home team"),
    Column("away", TEXT, "The away team"),
    Column("p_home", REAL, "Probability of a home win"),
    Column("p_draw", REAL, "Probability of a draw"),
    Column("p_away", REAL, "Probability of an away win"),
    Column("expected_home", REAL, "The home side's expected score"),
    Column("expected_away", REAL, "The away side's expected score"),
    Column("likeliest_home", INTEGER, "The home side's part of the likeliest score"),
    Column("likeliest_away", INTEGER, "The away side's part of the likeliest score"),
    Column("p_likeliest", REAL, "Probability of the likeliest score"),
)
_RESULT = (
    Column("status", TEXT, "As in `matches`"),
    Column("home_score", INTEGER, "The real score, once known", nullable=True),
    Column("away_score", INTEGER, "The real score, once known", nullable=True),
)
_CELL = (
    MATCH_ID,
    Column("home_score", INTEGER, "Goals or points"),
    Column("away_score", INTEGER, "Goals or points"),
)
FORECAST_COLUMNS = [column.name for column in _FORECAST]


def _baseline(prefix: str, source: str, nullable: bool) -> tuple[Column, ...]:
    return tuple(
        Column(f"{prefix}_p_{outcome}", REAL, f"`p_{outcome}` from {source}", nullable)
        for outcome in ("home", "draw", "away")
    )


FORECASTS = fit_table(
    "forecasts",
    "fixture",
    *_FORECAST,
    Column("in_sample", FLAG, "The result was known to the fit: hindsight, not a forecast"),
    Column("status", TEXT, "As in `matches`, at the cut-off"),
    Column("neutral", FLAG, "Neither side is at home"),
    Column("p_both_score", REAL, "Probability that both sides score"),
    Column("p_over_2_5", REAL, "Probability of a total of three or more"),
    Column("p_home_clean_sheet", REAL, "Probability that the away side scores nothing"),
    Column("p_away_clean_sheet", REAL, "Probability that the home side scores nothing"),
    Column("expected_points_home", REAL, "League points; empty in a play-off", nullable=True),
    Column("expected_points_away", REAL, "League points; empty in a play-off", nullable=True),
)

SCORELINES = fit_table(
    "scorelines",
    "fixture and score",
    *_CELL,
    Column("probability", REAL, "Averaged over the draws; a fixture's sum to 1 within 1e-6"),
)

MARKETS = fit_table(
    "markets",
    "fixture, market, selection and line",
    MATCH_ID,
    Column(
        "market",
        TEXT,
        "`result`, `double_chance`, `draw_no_bet`, `both_to_score`, `clean_sheet`, "
        "`win_to_nil`, `winning_margin`, `total` or `handicap`",
    ),
    Column("selection", TEXT, "Such as `home`, `over`, `home_or_draw` or `away_by_2`"),
    Column("line", REAL, "The total, or the handicap added to the selection", nullable=True),
    Column("probability", REAL, "That the stake wins; a quarter line is two half stakes"),
    Column("push", REAL, "That the stake is returned. Fair odds: (1 - push) / probability"),
)

PREMATCH = fit_table(
    "prematch",
    "match: its last forecast that used nothing from its day or later",
    *_FORECAST,
    Column("backtested", FLAG, "Made afterwards, by a backtest or a fit with a cut-off"),
    *_RESULT,
    Column("published_at", INSTANT, "When the run was published", nullable=True),
    Column(
        "before_kickoff",
        FLAG,
        "Whether that was before the match began; empty where its date or time cannot tell",
        nullable=True,
    ),
)

PREMATCH_SCORELINES = fit_table(
    "prematch_scorelines",
    "decided match and score, as its `prematch` forecast had it",
    *_CELL,
    Column("probability", pa.float32(), "Averaged over the draws"),
)

RATINGS = fit_table("ratings", "parameter and team", *_PARAMETER, *_SUMMARY)

RATING_HISTORY = fit_table(
    "rating_history",
    "date, parameter and team",
    Column("date", DATE, "When it held. `rugby` judges that with the season's later results"),
    *_PARAMETER,
    *_SUMMARY,
)

DRAWS = fit_table(
    "draws",
    "draw and parameter",
    Column("chain", INTEGER, "From 1"),
    Column("draw", INTEGER, "From 1, within the chain"),
    *_PARAMETER,
    Column("value", pa.float32(), "The sampled value"),
)

DIAGNOSTICS = fit_table(
    "diagnostics",
    "fit",
    Column("max_rhat", REAL, "The worst R-hat of any published quantity; at most 1.01"),
    Column("min_ess_bulk", REAL, "The least bulk effective sample size; at least 400"),
    Column("min_ess_tail", REAL, "The least tail effective sample size; at least 400"),
    Column("divergences", INTEGER, "Always 0 in a published fit"),
    Column("seconds", REAL, "Sampling and checking, over all attempts"),
    Column("seed", INTEGER, "The sampler's seed"),
    Column("attempts", INTEGER, "1, unless the gate asked for more effort"),
    Column("draws", INTEGER, "Over all chains"),
)

MODEL_STATES = fit_table(
    "model_states",
    "fit",
    Column("state", TEXT, "What the next season's fit starts from, as the model's own JSON"),
)

BACKTESTS = fit_table(
    "backtests",
    "match and model",
    *_FORECAST,
    *_RESULT,
    Column("week", DATE, "The Monday of the refit; only earlier matches were used"),
    Column("rps", REAL, "Ranked probability score; lower is better, as for all the scores"),
    Column("log_loss", REAL, "Of the result: home win, draw or away win"),
    Column("score_log_loss", REAL, "Of the exact score"),
    Column("brier", REAL, "Summed over the three results"),
    Column("margin_q05", INTEGER, "The low end of the 90% interval for home minus away"),
    Column("margin_q95", INTEGER, "The high end of that interval"),
    Column("p_in_interval", REAL, "Its probability: over 90%, as margins are whole numbers"),
    *_baseline("base", "the frequency in earlier matches", nullable=False),
    *_baseline("odds", "the closing odds, scaled to sum to 1", nullable=True),
    Column("fingerprint", TEXT, "Of the week's inputs; a rerun skips weeks that match"),
)
