"""Tables that an ingest publishes."""

import pyarrow as pa

from scoreline.storage.schemas.declaration import (
    COMPETITION,
    DATE,
    FLAG,
    INSTANT,
    INTEGER,
    MATCH_ID,
    REAL,
    SEASON,
    TEAM,
    TEXT,
    Column,
    season_table,
)


def _per_side(name: str, meaning: str, type: pa.DataType = INTEGER) -> tuple[Column, ...]:
    return tuple(
        Column(f"{side}_{name}", type, f"The {side} side's {meaning}", nullable=True)
        for side in ("home", "away")
    )


MATCHES = season_table(
    "matches",
    "match",
    MATCH_ID,
    Column("stage", TEXT, "`league`, or the name of a stage, group or play-off"),
    Column("playoff", FLAG, "Play-offs stay out of the table"),
    Column("round", INTEGER, "The scheduled round, within the stage", nullable=True),
    Column("date", DATE, "The local date; empty where the source has none", nullable=True),
    Column("kickoff", INSTANT, "The start, where its time and zone are known", nullable=True),
    Column("home", TEXT, "The home team, or the first named on neutral ground"),
    Column("away", TEXT, "The away team"),
    *_per_side("score", "goals or points, with extra time and without a shoot-out"),
    Column("status", TEXT, "`played`, `scheduled`, `postponed`, `cancelled` or `awarded`"),
    Column("neutral", FLAG, "Neither side is at home"),
    Column("venue", TEXT, "The ground, as the source names it", nullable=True),
    Column("extra_time", FLAG, "Whether it went to extra time, if known", nullable=True),
    *_per_side("shootout", "shoot-out goals"),
    *_per_side("tries", "tries, penalty tries included"),
    *_per_side("conversions", "conversions"),
    *_per_side("kicks", "penalty and drop goals"),
    Column("odds_home", REAL, "Decimal closing odds of a home win", nullable=True),
    Column("odds_draw", REAL, "Decimal closing odds of a draw", nullable=True),
    Column("odds_away", REAL, "Decimal closing odds of an away win", nullable=True),
    Column("source_url", TEXT, "Where it was read; empty if generated", nullable=True),
    *_per_side("normal_time_score", "score before extra time, where there was extra time"),
    *_per_side("shots", "shots"),
    *_per_side("shots_on_target", "shots on target"),
    *_per_side("corners", "corners"),
    *_per_side("red_cards", "red cards"),
    *_per_side("xg", "expected goals", REAL),
    Column("odds_over", REAL, "Decimal closing odds of over 2.5 goals", nullable=True),
    Column("odds_under", REAL, "Decimal closing odds of under 2.5 goals", nullable=True),
    Column("first_seen", DATE, "When a result with no date was first read", nullable=True),
    Column("leg", INTEGER, "1 or 2, in a tie of two legs", nullable=True),
    Column("shootout_winner", TEXT, "`home` or `away`, if its goals are not known", nullable=True),
)


def _of_matches(*names: str) -> tuple[Column, ...]:
    return tuple(column for column in MATCHES.columns if column.name in names)


TEAMS = season_table(
    "teams",
    "team and season",
    TEAM,
    Column("name_ja", TEXT, "Its Japanese name", nullable=True),
    Column("country", TEXT, "Its country, as a source writes it", nullable=True),
)

SLOTS = season_table(
    "slots",
    "fixture whose teams are still to be decided",
    *_of_matches("stage", "round", "leg", "date", "kickoff", "neutral", "venue"),
    Column("home", TEXT, "The source's words for the first side, such as `1A` or a team"),
    Column("away", TEXT, "The source's words for the second side"),
)

PRICES = season_table(
    "prices",
    "match, selection and reading at which the bookmakers' price was new",
    MATCH_ID,
    Column("market", TEXT, "The market, named as in `markets`"),
    Column("selection", TEXT, "The selection, named as in `markets`"),
    Column("line", REAL, "The total or the handicap", nullable=True),
    Column("odds", REAL, "The decimal odds"),
    Column("closing", FLAG, "Whether this was the last price before kick-off"),
    Column("seen_at", INSTANT, "When this price was first read"),
    Column("source_url", TEXT, "Where it was read"),
)

SOURCES = season_table(
    "sources",
    "page or file behind a season's matches",
    Column("source_url", TEXT, "Where it was read"),
    Column("fetched_at", INSTANT, "When the stored version was read"),
    Column("sha256", TEXT, "Checksum, and the name of the raw snapshot"),
    Column("revision", TEXT, "Wikipedia's revision id", nullable=True),
    Column("credit", TEXT, "Who to credit, and on what terms"),
)

SOURCE_MATCHES = season_table(
    "source_matches",
    "match and source, as that source last listed it. `matches` is built from these rows",
    *(column for column in MATCHES.columns if column not in (COMPETITION, SEASON, MATCH_ID)),
    *_per_side("country", "country", TEXT),
    Column("prices", TEXT, "Its rows of `prices`, as JSON", nullable=True),
    Column("date_is_nominal", FLAG, "The date is only that of the match's round"),
    Column("undecided", FLAG, "A side is a place in the draw, so the row is in `slots`"),
    Column("doubt", TEXT, "Why the row cannot be believed as it is written", nullable=True),
    Column("held", TEXT, "Why it is held back from `matches`", nullable=True),
    Column("outranked", FLAG, "The published result is another source's"),
    Column("accepted", FLAG, "It would be held back, but for `--accept`"),
    Column("kept", FLAG, "It is from an earlier part that was saved under the same name"),
)

NOTICES = season_table(
    "notices",
    "thing that an operator should know about a season's data",
    Column("kind", TEXT, "Such as `held`, `unread`, `new_team`, `disagreement` or `no_table`"),
    Column("message", TEXT, "One sentence"),
)
