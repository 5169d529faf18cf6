"""Commands that answer from the store."""

import datetime as dt
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from scoreline.cli.options import (
    CompetitionArgument,
    JsonOption,
    ModelOption,
    SeasonOption,
    StoreOption,
    opened,
)
from scoreline.cli.output import console, print_json, print_table, records

if TYPE_CHECKING:
    from scoreline.competitions.competition import Competition
    from scoreline.queries.listings import RunRows

SupposedOption = Annotated[list[str] | None, Parameter(name="--if")]
LinesOption = Annotated[list[float] | None, Parameter(allow_leading_hyphen=True)]


def predict(
    competition: CompetitionArgument,
    home: str,
    away: str,
    /,
    *,
    season: SeasonOption = None,
    model: ModelOption = None,
    date: dt.date | None = None,
    neutral: bool = False,
    total: LinesOption = None,
    handicap: LinesOption = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Show one fixture's chances, scoreline matrix and markets.

    Example: scoreline predict j1 kawasaki 浦和 --handicap -0.25

    Parameters
    ----------
    home
        Any of the team's names, or part of one.
    away
        The same, for the other side.
    date
        The day of the match. A past day is forecast from the results before it.
    neutral
        Neither side is at home.
    total
        A line for over and under, such as 2.75.
    handicap
        A line added to the home side's score, such as -0.25.
    """
    from scoreline.cli.pairing import print_pairing
    from scoreline.queries.pairing import answer_pairing

    settings, chosen = opened(competition, store)
    answer = answer_pairing(settings, chosen, home, away, season, model, neutral, date)
    if not as_json:
        # Clubs of different leagues are rated by a pool, whose seasons may have other names.
        print_pairing(opened(answer.run["competition"], store)[1].title, answer, total, handicap)
        return
    match = {"match_id": answer.match_id, "date": answer.date, "in_sample": False}
    beside = {"played": answer.played, "prices": records(answer.prices)}
    forecast = answer.prediction.to_dict(totals=total, handicaps=handicap)
    print_json(answer.run | match | beside | forecast)


def table(
    competition: CompetitionArgument,
    /,
    *,
    season: SeasonOption = None,
    model: ModelOption = None,
    as_of: dt.date | None = None,
    supposed: SupposedOption = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Show the table or bracket, with projected points and the chances of each finish.

    Example: scoreline table premier-league --if "Arsenal 0-1 Chelsea"

    Parameters
    ----------
    as_of
        Use only the results before this day. Nothing is stored.
    supposed
        Suppose a result; repeat it for more. It may end in (4-1 tries) or (4-3 pens).
    """
    from scoreline.cli.standings import print_standings, table_as_json
    from scoreline.queries.table import answer_table
    from scoreline.storage.store import Store

    settings, chosen = opened(competition, store)
    if as_of or supposed:
        from scoreline.queries.what_if import computed_table

        answer = computed_table(settings, chosen, season, model, as_of, supposed or ())
    else:
        answer = answer_table(Store(settings.store), chosen, season, model)
    if as_json:
        print_json(table_as_json(chosen.name, answer))
    else:
        print_standings(chosen.title, answer)


def fixtures(
    competition: CompetitionArgument,
    /,
    *,
    team: str | None = None,
    days: int | None = None,
    season: SeasonOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """List the coming matches with their chances, soonest first.

    Example: scoreline fixtures premier-league --team arsenal --days 30

    Parameters
    ----------
    team
        Only this team's matches.
    days
        Only the matches from today to this many days ahead.
    """
    from scoreline.cli.summaries import print_forecasts
    from scoreline.queries.listings import coming_fixtures
    from scoreline.storage.store import Store

    settings, chosen = opened(competition, store)
    listing = coming_fixtures(Store(settings.store), chosen, season, model, team, days)
    if as_json:
        rows = listing.rows.assign(date=listing.rows["date"].dt.date)
        print_json(listing.run | {"fixtures": records(rows)})
    elif listing.rows.empty and listing.undated:
        console.print(f"{listing.undated} fixtures have no date; leave out --days to see them.")
    elif listing.rows.empty:
        console.print("No such fixture is known. `scoreline predict` forecasts any pairing.")
    else:
        print_forecasts(_heading(chosen, "fixtures", listing), listing.rows)


def ratings(
    competition: CompetitionArgument,
    /,
    *,
    season: SeasonOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """List the teams by strength, which is attack plus defence.

    Example: scoreline ratings premier-league
    """
    from scoreline.queries.listings import team_ratings

    settings, chosen = opened(competition, store)
    listing = team_ratings(settings, chosen, season, model)
    if as_json:
        print_json(listing.run | {"ratings": records(listing.rows)})
        return
    rows = [
        (rank, team, *(f"{value:+z.2f}" for value in values))
        for rank, team, *values in listing.rows.itertuples(index=False)
    ]
    headers = ["#", "Team", "Strength", "5%", "95%", "Attack", "Defence"]
    print_table(_heading(chosen, "ratings", listing), headers, rows, left=(1,))


def _heading(competition: "Competition", subject: str, listing: "RunRows") -> str:
    run = listing.run
    return f"{competition.title} {run['season']}: {subject}, by {run['model']} as of {run['as_of']}"


COMMANDS = [predict, table, fixtures, ratings]
