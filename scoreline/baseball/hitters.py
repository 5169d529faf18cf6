"""The hitters of a lineup or a roster, with their counts pooled towards the league."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoreline.baseball.advancement import OUTCOMES, RuleName, learnt_outcomes
from scoreline.baseball.rates import pool_hitter
from scoreline.baseball.sources.batting import Batting, probabilities_of, read_batting
from scoreline.baseball.states import LINEUP_SIZE
from scoreline.errors import InputError
from scoreline.settings import Settings
from scoreline.sources.http import read_source
from scoreline.sources.tabular import Rows, naming, read_sheets
from scoreline.sources.urls import shown
from scoreline.storage.credits import RATES_NOTICE

# A file's path or URL, or its sheets already read.
TotalsSource = str | Path | Mapping[str, Rows]

LARGEST_ROSTER = 1000
# A file may have no column for these, which then never happen.
_OPTIONAL_OUTCOMES = {"2B", "3B", "HR", "BB", "HBP"}


class Hitters(NamedTuple):
    names: list[str]
    # There is a row of outcomes for each hitter.
    probabilities: np.ndarray
    is_pooled: bool


@dataclass(frozen=True)
class HitterReader:
    """Reads hitters' totals. Counts are pooled unless `raw`, and probabilities stay as typed."""

    settings: Settings
    raw: bool = False
    # Counts are pooled towards these totals, or else towards the built-in league's.
    league_totals: TotalsSource | None = None
    encoding: str | None = None

    def read(self, source: TotalsSource, most: int = LARGEST_ROSTER) -> Hitters:
        place, lines = self._lines(source, LINEUP_SIZE)
        names = [
            line.labels.name or line.labels.team or f"hitter {row + 1}"
            for row, line in enumerate(lines)
        ]
        is_pooled = [line.is_count and not self.raw for line in lines]
        league = self._league() if any(is_pooled) else learnt_outcomes()
        absent = _OPTIONAL_OUTCOMES.difference(*(line.given for line in lines))
        league = league * [outcome not in absent for outcome in OUTCOMES]
        with naming(place):
            if not LINEUP_SIZE <= len(lines) <= most:
                wanted = f"{LINEUP_SIZE}" + f" to {most:,}" * (most > LINEUP_SIZE)
                raise InputError(f"{wanted} hitters are needed, but it lists {len(lines):,}")
            outcomes = np.array([line.outcomes for line in lines])
            outcomes[is_pooled] = pool_hitter(outcomes[is_pooled], league)
            if not outcomes.sum(1).all():
                raise InputError(f"{names[outcomes.sum(1).argmin()]} has no plate appearances")
            return Hitters(names, probabilities_of(outcomes), any(is_pooled))

    def _league(self) -> np.ndarray:
        if self.league_totals is None:
            return learnt_outcomes()
        place, lines = self._lines(self.league_totals, 0)
        with naming(place):
            return probabilities_of(np.sum([line.outcomes for line in lines], axis=0))

    def _lines(self, source: TotalsSource, lineup_size: int) -> tuple[str, list[Batting]]:
        if isinstance(source, Mapping):
            return "", read_batting(source, lineup_size)
        url, content = read_source(source, self.settings)
        with naming(shown(url)):
            return shown(url), read_batting(read_sheets(content, self.encoding), lineup_size)


def credit_for(advance: RuleName, *rosters: Hitters) -> str | None:
    """Return the notice that results need if they use the built-in rates."""
    uses_rates = advance == "learnt" or any(hitters.is_pooled for hitters in rosters)
    return RATES_NOTICE if uses_rates else None
