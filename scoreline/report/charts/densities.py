"""Each team's attack and defence as posterior densities, all on one scale."""

from typing import Any

import numpy as np

from scoreline.models.base import Posterior
from scoreline.report.charts.axes import number_axis
from scoreline.report.charts.plots import path_through
from scoreline.report.rendering import interval, number
from scoreline.wording import chance

_RATINGS = ("attack", "defence")
_POINTS = 100


class RatingCurves:
    def __init__(self, posterior: Posterior) -> None:
        self._positions = {team: position for position, team in enumerate(posterior.teams)}
        # The draws are by (attack or defence, team, draw).
        self._draws = np.stack([posterior.pooled(name).T for name in _RATINGS])
        ends = np.quantile(self._draws, [0.002, 0.05, 0.95, 0.998], axis=2)
        self.axis = number_axis(ends, style="+")
        self._grid = np.linspace(self.axis.low, self.axis.high, _POINTS)
        densities = np.apply_along_axis(self._density, 2, self._draws)
        self._teams: dict[str, dict[str, Any]] = {team: {} for team in posterior.teams}
        for side, name in enumerate(_RATINGS):
            for team, position in self._positions.items():
                self._teams[team][name] = {
                    "path": self._outline(95 * densities[side, position] / densities.max()),
                    "mean": number(self._draws[side, position].mean(), "+.2f"),
                    "interval": interval(*ends[1:3, side, position]),
                }

    @classmethod
    def of(cls, posterior: Posterior | None) -> "RatingCurves | None":
        """Return None for a model that does not rate each team's attack and defence."""
        if posterior and all(np.ndim(posterior.draws.get(name, 0)) == 3 for name in _RATINGS):
            return cls(posterior)
        return None

    def of_team(self, team: str) -> dict[str, Any]:
        return self._teams.get(team, {})

    def exceeds(self, home: str, away: str) -> list[str] | None:
        """Return the chance that each side's attack is rated above the other's defence."""
        if home not in self._positions or away not in self._positions:
            return None
        (attack, defence), sides = self._draws, [self._positions[home], self._positions[away]]
        shares = (attack[sides] > defence[sides[::-1]]).mean(axis=1)
        return [chance(share, settled=False) for share in shares.tolist()]

    def _density(self, draws: np.ndarray) -> np.ndarray:
        grid = self._grid
        half_step = (grid[1] - grid[0]) / 2
        counts = np.histogram(draws, len(grid), (grid[0] - half_step, grid[-1] + half_step))[0]
        bandwidth = max(1.06 * draws.std() * len(draws) ** -0.2, half_step)
        kernel = np.exp(-0.5 * ((grid[:, None] - grid) / bandwidth) ** 2)
        return kernel @ counts / kernel.sum(axis=1)

    def _outline(self, heights: np.ndarray) -> str:
        across, up = self.axis.at(self._grid[heights > 0.1]), heights[heights > 0.1]
        if not len(up):
            return ""
        return path_through(np.r_[across[:1], across, across[-1:]], np.r_[0, up, 0])
