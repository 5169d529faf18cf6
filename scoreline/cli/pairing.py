"""One match's forecast, for the terminal."""

from typing import Any

import numpy as np
import pandas as pd
from rich.table import Table
from rich.text import Text

from scoreline.cli.output import console, print_table, say
from scoreline.fitting.prediction import Prediction
from scoreline.queries.pairing import PairingAnswer
from scoreline.wording import percent

_SHOWN_MARKETS = ["result", "total", "handicap", "both_to_score", "draw_no_bet"]
_MOST_BANDS = 9
_SHOWN_MASS = 0.99


def print_pairing(
    title: str, answer: PairingAnswer, totals: list[float] | None, handicaps: list[float] | None
) -> None:
    run, forecast = answer.run, answer.prediction
    home, away = forecast.expected_home, forecast.expected_away
    unscheduled = "a rematch" if answer.played else "no such fixture is scheduled"
    when = answer.date or ("date not set" if answer.match_id else unscheduled)
    ground = ", on neutral ground" if forecast.neutral else ""
    say(f"{forecast.home} v {forecast.away}{ground}", style="bold")
    say(f"{title} {run['season']}, {when}; {run['model']} as of {run['as_of']}")
    if answer.played:
        console.print(_played(answer.played, is_this_match=answer.match_id is not None))
    console.print()
    chances = (forecast.p_home, forecast.p_draw, forecast.p_away)
    print_table(
        "Result",
        [forecast.home, "Draw", forecast.away, "Expected score"],
        [(*(f"{min(max(p, 0.001), 0.999):.1%}" for p in chances), f"{home:.2f} - {away:.2f}")],
        left=(),
    )
    _print_matrix(forecast)
    likeliest = ", ".join(f"{h}-{a} ({p:.1%})" for h, a, p in forecast.likeliest())
    console.print(f"Likeliest scores: {likeliest}\n")
    # The lines that the bookmakers price are shown, or else those nearest to the forecast.
    prices = answer.prices
    priced_totals = sorted(set(prices.loc[prices["market"] == "total", "line"]))
    totals = totals or priced_totals or [int(home + away) + 0.5]
    _print_markets(forecast.markets(totals, handicaps or [round(4 * (away - home)) / 4]), prices)


def _played(match: dict[str, Any], is_this_match: bool) -> str:
    score = f"{match['home_score']}-{match['away_score']}"
    when = f" on {match['date']}" if match["date"] else ""
    said = (
        f"It ended {score}." if is_this_match else f"Their last meeting here{when} ended {score}."
    )
    if match["p_home"] is None:
        return said
    how = "published before the match" if match["before_kickoff"] else "from earlier results only"
    chances = ", ".join(
        f"{name} {percent(match[f'p_{name}'])}" for name in ("home", "draw", "away")
    )
    return f"{said} The forecast {how} was: {chances}."


def _print_markets(markets: pd.DataFrame, prices: pd.DataFrame) -> None:
    shown = markets[markets["market"].isin(_SHOWN_MARKETS)].merge(prices, how="left")
    shown = shown.sort_values("market", key=lambda m: m.map(_SHOWN_MARKETS.index), kind="stable")
    headers = ["Market", "Selection", "Line", "Wins", "Returned", "Fair odds", "Bookmakers"]
    rows = [
        (
            row.market.replace("_", " "),
            row.selection,
            {"total": f"{row.line:g}", "handicap": f"{row.line:+g}"}.get(row.market, ""),
            percent(row.probability),
            percent(row.push) if row.push else "",
            f"{(1 - row.push) / row.probability:.2f}" if row.probability > 1e-4 else "",
            "" if pd.isna(row.odds) else f"{row.odds:.2f}",
        )
        for row in shown.itertuples()
    ]
    width = len(headers) - 1 if prices.empty else len(headers)
    title = "Markets (--json has them all)"
    print_table(title, headers[:width], [row[:width] for row in rows], left=(0, 1))
    if len(prices):
        seen = f"were read on {prices['seen_at'].max():%Y-%m-%d}"
        which = "are the closing ones" if prices["closing"].all() else seen
        console.print(
            f"The bookmakers' prices {which}. "
            "They include a margin, and the forecast does not use them."
        )


def _print_matrix(prediction: Prediction) -> None:
    """Print the grid, in bands if it is wide. The last row and column hold all higher scores."""
    matrix = prediction.matrix
    reach = max(int((matrix.sum(axis).cumsum() < _SHOWN_MASS).sum()) for axis in (0, 1)) + 1
    width = next((w for w in (1, 2, 5, 10) if w * _MOST_BANDS >= reach - w), 20)
    starts = np.arange(0, reach, width)[:_MOST_BANDS]
    banded = np.add.reduceat(np.add.reduceat(matrix, starts, axis=0), starts, axis=1)
    labels = [f"{low}-{low + width - 1}" if width > 1 else f"{low}" for low in starts[:-1]]
    labels.append(f"{starts[-1]}+")

    grid = Table(box=None, padding=0)
    for label in ("", *labels):
        grid.add_column(f" {label} ", justify="right")
    for label, row in zip(labels, banded, strict=True):
        grid.add_row(Text(f"{label} ", "bold"), *(_cell(p, p / banded.max()) for p in row))
    say(f"Chance in %: {prediction.home} down, {prediction.away} across")
    console.print(grid)
    console.print()


def _cell(probability: float, strength: float) -> Text:
    red, green, blue = (round(245 + (deep - 245) * strength) for deep in (20, 90, 170))
    ink = "bright_white" if strength > 0.55 else "black"
    figure = f"{100 * probability:.1f}" if probability >= 0.0005 else "."
    return Text(f"{figure:>5} ", f"{ink} on rgb({red},{green},{blue})")
