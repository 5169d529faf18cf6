"""League tables and knockout brackets, as they stand and as they may end."""

from scoreline.storage.schemas.declaration import (
    FLAG,
    INTEGER,
    MATCH_ID,
    REAL,
    TEAM,
    TEXT,
    Column,
    fit_table,
    season_table,
)

_GROUP = Column("group", TEXT, "Where each group has its own table", nullable=True)
_OUTCOME = Column("outcome", TEXT, "Such as `title`, `relegation` or `semi-final`")
_TIE = Column("tie", INTEGER, "The tie's number, counted from 1 through all knockout stages")
_RECONSTRUCTED = Column(
    "reconstructed", FLAG, "Computed afterwards, from the results before `as_of`", nullable=True
)


def _chance(name: str, of: str) -> Column:
    return Column(name, REAL, f"The chance of {of}; empty where there is none", nullable=True)


STANDINGS = season_table(
    "standings",
    "team and season",
    _GROUP,
    TEAM,
    Column("rank", INTEGER, "Its place; shared by teams that no tie-break separates"),
    Column("played", INTEGER, "Matches played or awarded, without play-offs"),
    Column("won", INTEGER, "Wins, those by shoot-out included where it decides a match"),
    Column("drawn", INTEGER, "Draws"),
    Column("lost", INTEGER, "Defeats"),
    Column("scored", INTEGER, "Goals or points for"),
    Column("conceded", INTEGER, "Goals or points against"),
    Column("difference", INTEGER, "Scored less conceded"),
    Column("bonus", INTEGER, "Bonus points"),
    Column("deducted", INTEGER, "Points taken away"),
    Column("points", INTEGER, "Table points, after bonuses and deductions"),
    Column("section", TEXT, "Its part of the table, once a league has split", nullable=True),
    Column(
        "state",
        TEXT,
        "Of the whole table: `final`; `in_progress`; `so_far`, where what remains is not "
        "known; or `unofficial`, where the season has a shape that no rule describes",
        nullable=True,
    ),
    Column("note", TEXT, "Why the table is `so_far` or `unofficial`", nullable=True),
)

ZONES = season_table(
    "zones",
    "run of places that leads to something, in each group",
    _GROUP,
    _OUTCOME,
    Column("first", INTEGER, "The highest place in the zone"),
    Column("last", INTEGER, "The lowest place in the zone"),
    Column("is_section", FLAG, "Whether these places form one part of a league that splits"),
)

TIES = season_table(
    "ties",
    "knockout tie, decided or not",
    Column("stage", TEXT, "The round, such as `semi-final`"),
    _TIE,
    Column("home_slot", TEXT, "Where the first side comes from: `1 A`, `winner 3`, `draw`"),
    Column("away_slot", TEXT, "Where the second side comes from"),
    Column("home", TEXT, "The first side, once it is known", nullable=True),
    Column("away", TEXT, "The second side, once it is known", nullable=True),
    Column("home_score", INTEGER, "Its aggregate so far, or wins in a series", nullable=True),
    Column("away_score", INTEGER, "The same, for the second side", nullable=True),
    Column("winner", TEXT, "Who went through, once that is known", nullable=True),
    Column("next_tie", INTEGER, "Where the winner plays, in a fixed bracket", nullable=True),
    Column("match_ids", TEXT, "Its listed matches, in order, between spaces", nullable=True),
)

PROJECTIONS = fit_table(
    "projections",
    "team and final rank",
    _GROUP,
    TEAM,
    Column("rank", INTEGER, "A final place, within the group if there is one"),
    Column("probability", REAL, "The share of simulated seasons that end so"),
)

PROJECTION_HISTORY = fit_table(
    "projection_history",
    "team and `as_of`",
    _GROUP,
    TEAM,
    Column("expected_points", REAL, "Mean final points"),
    Column("expected_rank", REAL, "Mean final place"),
    _chance("p_title", "the title, whether by first place or through play-offs"),
    _chance("p_promotion", "a place that is promoted without a play-off"),
    _chance("p_playoffs", "a place in the play-offs for promotion or the title"),
    _chance("p_relegation_playoff", "a place in a play-off against relegation"),
    _chance("p_relegation", "a place that is relegated without a play-off"),
    _chance("p_grand_slam", "winning every match"),
    Column("points", INTEGER, "Its points in the table that was projected", nullable=True),
    _RECONSTRUCTED,
)

CHANCES = fit_table(
    "chances",
    "team, outcome and `as_of`",
    TEAM,
    _OUTCOME,
    Column("probability", REAL, "The share of simulated seasons with that outcome"),
    Column("settled", FLAG, "Whether no results can change it, so that 0 or 1 is exact"),
    _RECONSTRUCTED,
)

IMPORTANCE = fit_table(
    "importance",
    "coming match, side and outcome that is still open for that side",
    MATCH_ID,
    TEAM,
    _OUTCOME,
    *(
        Column(f"if_{name}", REAL, f"The chance after {result}, if it arose", nullable=True)
        for name, result in (
            ("home_win", "a home win"),
            ("draw", "a draw in normal time"),
            ("away_win", "an away win"),
        )
    ),
)

TIE_CHANCES = fit_table(
    "tie_chances",
    "knockout tie, side and team that may fill it",
    _TIE,
    Column("side", TEXT, "`home` or `away`, as in `ties`"),
    TEAM,
    Column("p_plays", REAL, "The chance that the team is that side of the tie"),
    Column("p_wins", REAL, "The chance that it is, and goes through"),
)
