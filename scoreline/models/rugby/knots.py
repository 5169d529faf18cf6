"""Where a season's results fall in time, when some or all of them may have no date."""

import datetime as dt
import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoreline.models.base import TrainingData

DAYS_A_YEAR = 365.25
_EPOCH = dt.date(1970, 1, 1).toordinal()
_DAYS_BETWEEN_KNOTS = 92
_MATCHES_A_KNOT = 5
_MOST_KNOTS = 8


class Knots(NamedTuple):
    """Days are numbered as `date.toordinal` numbers them."""

    result_days: np.ndarray
    # Ratings are estimated on these days, from the first result to the day that the fit describes.
    days: np.ndarray

    @classmethod
    def of(cls, training: TrainingData, last_season_began: int | None) -> "Knots":
        days = ordinals(training.matches["date"])
        today = training.as_of.toordinal()
        if last_season_began and np.isnan(days).all():
            today = max(today, last_season_began + 365)
        days = days[training.matches["status"] == "played"]
        first = int(np.nanmin(days, initial=today))
        # Teams that seldom play tell too little to be worth many knots.
        most = min(
            2 + math.ceil(2 * len(days) / len(training.teams) / _MATCHES_A_KNOT), _MOST_KNOTS
        )
        count = min(math.ceil((today - first) / _DAYS_BETWEEN_KNOTS) + 1, most)
        return cls(np.nan_to_num(days, nan=(first + today) / 2), np.linspace(first, today, count))

    def stan_data(self) -> dict[str, Any]:
        count = len(self.days)
        weights = [np.interp(self.result_days, self.days, at_knot) for at_knot in np.eye(count)]
        return {
            "knots": count,
            "years_between_knots": np.ptp(self.days) / max(count - 1, 1) / DAYS_A_YEAR,
            "knot_weight": np.column_stack(weights),
        }


def ordinals(dates: pd.Series | np.ndarray) -> np.ndarray:
    """Return each date's ordinal, or NaN where there is no date."""
    since = pd.to_datetime(pd.Series(dates)) - pd.Timestamp(0)
    return since.dt.days.to_numpy(float, na_value=np.nan) + _EPOCH
