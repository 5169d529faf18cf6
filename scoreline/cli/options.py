"""The arguments and options that several commands share."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

if TYPE_CHECKING:
    from scoreline.competitions.competition import Competition
    from scoreline.settings import Settings

CompetitionArgument = Annotated[str, Parameter(help="Such as j1 or six-nations.")]
StoreOption = Annotated[
    str | None, Parameter(help="A folder or an s3:// URL. Default: SCORELINE_STORE, or per-user.")
]
JsonOption = Annotated[bool, Parameter(name="--json", help="Print JSON.")]
ModelOption = Annotated[
    str | None,
    Parameter(
        help="Such as dynamic, market, classic or your own PATH.stan. Default: the competition's."
    ),
]
SeasonOption = Annotated[
    str | None, Parameter(help="Such as 2018 or 2026-27. Default: the latest stored.")
]
SeasonsOption = Annotated[str, Parameter(help="A season or a range, such as 2015..2018.")]


def opened(
    competition: str, store: str | None, sport: str | None = None
) -> "tuple[Settings, Competition]":
    """Return the settings and the competition that a command's arguments name."""
    from scoreline.competitions.stored import open_competition
    from scoreline.settings import load_settings

    settings = load_settings(store)
    return settings, open_competition(settings, competition, sport)
