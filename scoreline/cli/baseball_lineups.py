"""The commands that take lineups: `lineup` and `game`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from scoreline.cli.options import JsonOption
from scoreline.cli.output import console, print_json, print_table, say
from scoreline.errors import InputError

if TYPE_CHECKING:
    from scoreline.baseball.game import GameForecast
    from scoreline.baseball.lineup import Comparison, Lineups, Order

# The printed matrix gathers this many runs and more into its last row and column.
_MOST_RUNS_SHOWN = 10

AdvanceOption = Annotated[
    Literal["learnt", "simple", "station"],
    Parameter(
        help="How runners move, given only totals: at rates learnt from play-by-play, by a simple "
        "fixed rule, or station to station (as far as the batter)."
    ),
]
EncodingOption = Annotated[
    str | None, Parameter(help="A CSV file's encoding, such as cp949. Default: detected.")
]
RawOption = Annotated[bool, Parameter(help="Take counts at face value, with no pooling.")]
LeagueTotalsOption = Annotated[
    str | None,
    Parameter(help="Batting totals to pool towards. Default: the major leagues of 2010-2015."),
]


def lineup(
    file: str,
    other: str | None = None,
    /,
    *,
    order: list[str] | None = None,
    exhaustive: bool = False,
    raw: RawOption = False,
    league_totals: LeagueTotalsOption = None,
    advance: AdvanceOption = "learnt",
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Find the best nine hitters and their best order, by exact expected runs in nine innings.

    Example: scoreline lineup hitters.csv --advance simple

    Example: scoreline lineup hitters.csv --order 3,2,1,4,5,6,7,8,9

    Parameters
    ----------
    file
        Nine or more hitters, as CSV or Excel: name, 1B, 2B, 3B, HR, BB and outs, or PA, AB and H.
    other
        A second lineup, to compare with the first as both are listed.
    order
        Nine names, or places in the list from 1. One is compared with the listed order, and two
        with each other.
    exhaustive
        Try every nine of a roster of up to twelve.
    """
    from scoreline.baseball.hitters import HitterReader
    from scoreline.baseball.lineup import best_orders, compare_orders
    from scoreline.baseball.states import LINEUP_SIZE
    from scoreline.settings import load_settings

    reader = HitterReader(load_settings(), raw, league_totals, encoding)
    found: Lineups | Comparison
    if order and (other or len(order) > 2):
        raise InputError("give two files, or one file with --order once or twice")
    if other:
        as_listed = [(reader.read(each, LINEUP_SIZE), None) for each in (file, other)]
        found = compare_orders(as_listed, advance)
    elif order:
        hitters = reader.read(file)
        found = compare_orders([(hitters, picks) for picks in [None, *order][-2:]], advance)
    else:
        found = best_orders(reader.read(file), advance, exhaustive)
    if json:
        print_json(asdict(found))
    else:
        _show_lineups(found)


def game(
    home: str,
    away: str,
    /,
    *,
    home_advantage: bool = False,
    automatic_runner: bool = False,
    innings: int = 9,
    last_inning: int | None = None,
    raw: RawOption = False,
    league_totals: LeagueTotalsOption = None,
    advance: AdvanceOption = "learnt",
    encoding: EncodingOption = None,
    json: JsonOption = False,
) -> None:
    """Give the exact chance of every final score between two baseball lineups.

    Example: scoreline game home.csv away.csv --automatic-runner

    Parameters
    ----------
    home
        The home side's nine hitters in batting order, as for `lineup`.
    away
        The visitors' nine.
    home_advantage
        Give the home side the edge with which it wins 54% of games between equals.
    automatic_runner
        Start extra innings with a runner on second.
    innings
        The game's scheduled length.
    last_inning
        Call a tie after this inning. Default: play to a finish.
    """
    from scoreline.baseball.game import GameRules, forecast_game
    from scoreline.baseball.hitters import HitterReader
    from scoreline.baseball.states import LINEUP_SIZE
    from scoreline.settings import load_settings

    reader = HitterReader(load_settings(), raw, league_totals, encoding)
    rules = GameRules(innings, last_inning, automatic_runner, home_advantage)
    hosts, visitors = (reader.read(file, LINEUP_SIZE) for file in (home, away))
    found = forecast_game(hosts, visitors, advance, rules)
    if json:
        print_json(asdict(found) | {"matrix": found.matrix.tolist()})
    else:
        _show_game(found)


def _show_lineups(found: "Lineups | Comparison") -> None:
    from scoreline.baseball.lineup import Comparison

    if isinstance(found, Comparison):
        _show_orders(found.advance, First=found.first, Second=found.second)
        change = "more" if found.gain >= 0 else "fewer"
        console.print(f"The second order scores {abs(found.gain):.3f} {change} runs a game.")
    else:
        _show_orders(found.advance, Best=found.best, Listed=found.listed, Worst=found.worst)
        console.print(f"The best order gains {found.gain:.3f} runs a game over the listed one.")
        if found.bench:
            say(f"Left out, on batting alone: {', '.join(found.bench)}.")
        console.print(
            "The search was exhaustive."
            if found.exhaustive
            else "The search was not exhaustive: every order of these nine was tried, but not "
            "every nine."
        )
    _show_basis(found.pooled, found.credit)


def _show_orders(advance: str, **orders: "Order") -> None:
    places = enumerate(zip(*(order.order for order in orders.values()), strict=True), start=1)
    rows: list[list[object]] = [[place, *names] for place, names in places]
    rows.append(["Runs", *(f"{order.runs:.3f}" for order in orders.values())])
    if any(order.rank for order in orders.values()):
        rows.append(["Rank", *(f"{o.rank:,}" if o.rank else "" for o in orders.values())])
    title = f"Batting orders, with runners advancing by the {advance} rule"
    print_table(title, ["", *orders], rows, left=range(4))


def _show_game(found: "GameForecast") -> None:
    import numpy as np

    sides = [
        ["Home", found.p_home_win, found.home_runs],
        ["Away", found.p_away_win, found.away_runs],
    ]
    rows = [[side, f"{chance:.3f}", f"{runs:.3f}"] for side, chance, runs in sides]
    rows += [["Tie", f"{found.p_tie:.3f}", ""]] * (found.p_tie > 0)
    print_table("The game", ["", "Chance of winning", "Expected runs"], rows)
    starts = np.arange(min(len(found.matrix), _MOST_RUNS_SHOWN + 1))
    shown = np.add.reduceat(np.add.reduceat(found.matrix, starts), starts, axis=1)
    labels = [f"{runs}{'+' * (runs == _MOST_RUNS_SHOWN)}" for runs in starts.tolist()]
    print_table(
        "Final scores: home down the side, away along the top",
        ["", *labels],
        [[label, *(f"{p:.3f}" for p in row)] for label, row in zip(labels, shown, strict=True)],
    )
    console.print(f"The chance of extra innings is {found.p_extra_innings:.3f}.")
    if not found.rules.home_advantage:
        console.print("Neither side has an advantage; --home-advantage adds the home side's.")
    _show_basis(found.pooled, found.credit)


def _show_basis(pooled: bool, credit: str | None) -> None:
    if pooled:
        console.print("Counts were pooled towards the league; --raw takes them at face value.")
    if credit:
        console.print(credit)
