"""Baseball from Python. Nothing here is stored, and nothing needs a Prefect server."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from scoreline.baseball import game, lineup
from scoreline.baseball.advancement import RuleName
from scoreline.baseball.hitters import HitterReader, TotalsSource
from scoreline.baseball.inputs import download_season, read_inputs, typed_frequencies
from scoreline.baseball.lineup import Picks
from scoreline.baseball.pipeline import analyse_dataset, with_splits
from scoreline.baseball.states import INNINGS, LINEUP_SIZE
from scoreline.errors import InputError
from scoreline.settings import load_settings
from scoreline.sources.tabular import read_sheets
from scoreline.storage.schemas import table_named

# Batting totals are a file's path or URL, or a frame with the same columns.
Totals: TypeAlias = str | Path | pd.DataFrame


@dataclass(frozen=True)
class BaseballSeason:
    """The tables that `scoreline baseball` would publish, by name."""

    label: str
    notes: list[str]
    tables: dict[str, pd.DataFrame] = field(repr=False)

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]


def baseball_season(
    *sources: str | Path,
    season: int | None = None,
    probabilities: str | None = None,
    advance: RuleName = "learnt",
    splits: bool = True,
    encoding: str | None = None,
) -> BaseballSeason:
    """Analyse one season from files or `probabilities`, or else download it from Retrosheet.

    Only the splits need Stan, and `splits=False` leaves them out.
    """
    settings = load_settings()
    if probabilities is not None:
        if sources or season:
            raise InputError("probabilities stand alone, without a file or a season")
        found = [typed_frequencies(probabilities, advance)]
    elif sources:
        found = read_inputs(
            settings, map(str, sources), [season] if season else [], advance, encoding
        )
    else:
        found = [download_season(settings, season)]
    if len(found) > 1:
        raise InputError(f"the input holds {', '.join(d.label for d in found)}; choose one season")
    analysis, _ = analyse_dataset(found[0])
    tables = {}
    for name, rows in (with_splits(settings, analysis) if splits else analysis).tables.items():
        declared = table_named(name)
        tables[name] = declared.to_frame(declared.to_arrow(rows, season=found[0].label))
    return BaseballSeason(found[0].label, analysis.notes, tables)


def best_lineup(
    hitters: Totals,
    *,
    advance: RuleName = "learnt",
    exhaustive: bool = False,
    raw: bool = False,
    league_totals: Totals | None = None,
    encoding: str | None = None,
) -> lineup.Lineups:
    """Find the best nine of `hitters` and their best order, as `scoreline lineup` does."""
    roster = _reader(raw, league_totals, encoding).read(_source(hitters))
    return lineup.best_orders(roster, advance, exhaustive)


def compare_lineups(
    hitters: Totals,
    first: Picks,
    second: Picks,
    *,
    advance: RuleName = "learnt",
    raw: bool = False,
    league_totals: Totals | None = None,
    encoding: str | None = None,
) -> lineup.Comparison:
    """Compare two orders of `hitters`, each given by names or by places in the list, from 1."""
    roster = _reader(raw, league_totals, encoding).read(_source(hitters))
    return lineup.compare_orders([(roster, first), (roster, second)], advance)


def forecast_game(
    home: Totals,
    away: Totals,
    *,
    advance: RuleName = "learnt",
    innings: int = INNINGS,
    last_inning: int | None = None,
    automatic_runner: bool = False,
    home_advantage: bool = False,
    raw: bool = False,
    league_totals: Totals | None = None,
    encoding: str | None = None,
) -> game.GameForecast:
    """Give the chance of every final score between two lineups, as `scoreline game` does."""
    reader = _reader(raw, league_totals, encoding)
    hosts, visitors = (reader.read(_source(side), LINEUP_SIZE) for side in (home, away))
    rules = game.GameRules(innings, last_inning, automatic_runner, home_advantage)
    return game.forecast_game(hosts, visitors, advance, rules)


def _reader(raw: bool, league_totals: Totals | None, encoding: str | None) -> HitterReader:
    league = None if league_totals is None else _source(league_totals)
    return HitterReader(load_settings(), raw, league, encoding)


def _source(totals: Totals) -> TotalsSource:
    if not isinstance(totals, pd.DataFrame):
        return totals
    # An index of text holds the hitters' names.
    has_names = pd.api.types.is_string_dtype(totals.index)
    text = totals.to_csv(index=has_names, index_label=totals.index.name or "name")
    return read_sheets(text.encode(), "utf-8")
