"""The baseball commands."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from scoreline.cli.baseball_lineups import AdvanceOption, EncodingOption, game, lineup
from scoreline.cli.options import StoreOption
from scoreline.cli.output import console, print_table, say
from scoreline.flows.server import run_flow

if TYPE_CHECKING:
    from scoreline.baseball.pipeline import Published

_BY_RUNNERS = (0, 1, 2, 4, 3, 5, 6, 7)


def baseball(
    *,
    seasons: Annotated[
        str | None,
        Parameter(help="A season or a range, such as 2010..2015. Default: the latest published."),
    ] = None,
    sources: Annotated[
        list[str] | None,
        Parameter(
            name="--from",
            consume_multiple=True,
            help="Retrosheet event files (zip, folder or file), a Statcast CSV or batting totals.",
        ),
    ] = None,
    probabilities: Annotated[
        str | None, Parameter(help="Chances of 1B, 2B, 3B, HR, BB, HBP, SO and other outs.")
    ] = None,
    advance: AdvanceOption = "learnt",
    label: Annotated[
        str | None, Parameter(help="The season to store it as. Default: its year or file name.")
    ] = None,
    accept: Annotated[
        bool, Parameter(help="Replace a stored season even if that loses games.")
    ] = False,
    skip_bad_games: Annotated[
        bool, Parameter(help="List and leave out games with an impossible play.")
    ] = False,
    league: Annotated[
        str | None, Parameter(help="The league's name, for the report. Default: from the input.")
    ] = None,
    encoding: EncodingOption = None,
    store: StoreOption = None,
) -> None:
    """Run expectancy, splits and win expectancy, from play-by-play or batting totals.

    Example: scoreline baseball --seasons 2010..2015

    Example: scoreline baseball --from savant_data.csv

    Example: scoreline baseball --probabilities 1B=0.30,HR=0.03,SO=0.67 --advance station
    """
    from pydantic import SecretStr

    # Prefect records a flow's parameters, and a URL may hold a password or a token.
    inputs = [SecretStr(source) if "://" in source else source for source in sources or []]
    options = (probabilities, advance, label, accept, skip_bad_games, encoding, league)
    show(*run_flow("baseball", seasons, inputs, *options, store=store))


def show(*seasons: "Published") -> None:
    from scoreline.baseball.states import bases_label

    for season in seasons:
        league = f" ({season.league})" if season.league else ""
        print_table(
            f"Run expectancy, {season.label}{league}, from {season.summary}",
            ["Outs", *map(bases_label, _BY_RUNNERS)],
            [
                [outs, *(f"{season.markov[8 * outs + bases]:.3f}" for bases in _BY_RUNNERS)]
                for outs in range(3)
            ],
        )
        console.print(f"Stored: {', '.join(season.tables)}.", end="\n\n")
        for note in season.notes:
            say(note, end="\n\n")
    for credit in dict.fromkeys(credit for season in seasons for credit in season.credits):
        console.print(credit)


COMMANDS = [baseball, lineup, game]
