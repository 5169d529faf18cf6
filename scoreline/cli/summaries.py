"""Tables that several commands print."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd

from scoreline.cli.output import console, print_table
from scoreline.wording import percent

if TYPE_CHECKING:
    from scoreline.fitting.refit import Fitted


def print_fits(fits: Iterable["Fitted"]) -> None:
    rows = [
        (f.competition, f.season, f.model, f.as_of, "published" if f.changed else "unchanged")
        for f in fits
    ]
    if rows:
        print_table("Fits", ["Competition", "Season", "Model", "As of", ""], rows, left=range(5))


def print_forecasts(title: str, forecasts: pd.DataFrame) -> None:
    rows = [
        (
            "" if pd.isna(row.date) else f"{row.date:%Y-%m-%d}",
            row.home,
            row.away,
            *map(percent, (row.p_home, row.p_draw, row.p_away)),
            f"{row.expected_home:.1f}-{row.expected_away:.1f}",
        )
        for row in forecasts.itertuples()
    ]
    headers = ["Date", "Home", "Away", "Home win", "Draw", "Away win", "Expected"]
    print_table(title, headers, rows, left=(0, 1, 2))


def print_backtest(title: str, comparison: pd.DataFrame) -> None:
    def gap(row: pd.Series, measure: str) -> str:
        if pd.isna(row.get(f"{measure}_gap")):
            return ""
        return f"{row[f'{measure}_gap']:+.4f} ± {row[f'{measure}_gap_se']:.4f}"

    def shown(value: float, pattern: str = ".4f") -> str:
        return "" if pd.isna(value) else format(value, pattern)

    rows = [row for _, row in comparison.iterrows()]
    print_table(
        f"{title}: lower is better",
        ["", "Matches", "RPS", "Log loss", "Brier", "Score loss", "Calibration", "Covered"],
        [
            (
                row["forecaster"],
                row["matches"],
                *map(shown, row[["rps", "log_loss", "brier", "score_log_loss"]]),
                shown(row["calibration_error"], ".3f"),
                shown(row["coverage"], ".0%"),
            )
            for row in rows
        ],
    )
    print_table(
        f"Each minus {rows[0]['forecaster']}, on shared matches, ± one paired standard error",
        ["", "RPS", "Log loss", "Score loss"],
        [
            (row["forecaster"], *(gap(row, m) for m in ("rps", "log_loss", "score_log_loss")))
            for row in rows[1:]
        ],
    )
    console.print(
        "Calibration is the mean gap between forecast and frequency. Covered is how often the 90% "
        f"margin interval held; whole-number margins make {rows[0]['expected_coverage']:.0%} right."
    )
