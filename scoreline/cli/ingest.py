"""Commands that change the stored matches."""

from typing import Annotated, Literal

from cyclopts import Parameter

from scoreline.cli.options import StoreOption, opened
from scoreline.cli.output import console, print_table, say
from scoreline.sports import SportName

_NOTICES_SHOWN = 20
SourcesOption = Annotated[list[str] | None, Parameter(name="--from")]


def ingest(
    competition: str,
    /,
    *,
    season: str | None = None,
    sport: SportName | None = None,
    sources: SourcesOption = None,
    leagues: Annotated[list[str] | None, Parameter(name="--league")] = None,
    meetings: int | None = None,
    encoding: str | None = None,
    date_order: Literal["day", "month", "year"] | None = None,
    accept: bool = False,
    store: StoreOption = None,
) -> None:
    """Store matches from a competition's site, or from your own files.

    Example: scoreline ingest sunday-league --sport football --from results.csv

    Parameters
    ----------
    competition
        A built-in name such as j1, or any name with --sport and --from.
    season
        Default: every season in the files, or the site's current one.
    sport
        Needed the first time, for a competition that has no TOML file.
    sources
        A file or URL: a saved page, CSV or Excel. Repeat it for several.
    leagues
        Which league to take from a file that has several. Repeat it, or give '*' for all.
    meetings
        How often each pair of teams meets: 2 for home and away. It is remembered.
    encoding
        The files' encoding, such as cp1254, where names come out wrong without it.
    date_order
        Which part comes first in dates such as 01/02/2024, when the file does not settle it.
    accept
        Store what was held back, as a real correction.
    """
    from scoreline.ingest.pipeline import ingest as ingest_step

    settings, chosen = opened(competition, store, sport)
    stored = ingest_step(
        settings,
        chosen,
        season,
        sources=sources or (),
        accept=accept,
        date_order=date_order,
        encoding=encoding,
        leagues=leagues or (),
        meetings=meetings,
    )
    print_table(
        chosen.title,
        ["Season", "Matches", "Played", ""],
        [(s.season, s.matches, s.played, "stored" if s.changed else "unchanged") for s in stored],
        left=(0, 3),
    )
    seasons_of: dict[str, list[str]] = {}
    for each in stored:
        for notice in each.notices:
            seasons_of.setdefault(notice, []).append(each.season)
    notices = [
        f"{seasons[0] if len(seasons) == 1 else f'{len(seasons)} seasons'}: {notice}"
        for notice, seasons in seasons_of.items()
    ]
    for notice in notices[:_NOTICES_SHOWN]:
        say(notice)
    if hidden := notices[_NOTICES_SHOWN:]:
        console.print(f"And {len(hidden)} more; the notices table keeps those that still hold.")


def remove(
    competition: str, /, *, season: str, sources: SourcesOption = None, store: StoreOption = None
) -> None:
    """Withdraw a season, with its forecasts, from what is current.

    Example: scoreline remove sunday-league --season 2062

    Parameters
    ----------
    competition
        A competition in the store.
    season
        The season to withdraw. Ingest its sources again to bring it back.
    sources
        Withdraw only what this file or URL said, and keep the rest of the season.
    """
    from scoreline.ingest.pipeline import remove as remove_step

    settings, chosen = opened(competition, store)
    left = remove_step(settings, chosen, season, sources or ())
    outcome = f"now has {left.matches} matches; fit it again" if left else "was withdrawn"
    say(f"{chosen.title} {season} {outcome}.")


COMMANDS = [ingest, remove]
