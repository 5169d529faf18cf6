"""What a posterior's draws say of a match some time ahead."""

import numpy as np

from scoreline.models.base import Posterior
from scoreline.models.rugby.knots import DAYS_A_YEAR, ordinals
from scoreline.models.rugby.priors import FORM_YEARS, PRIORS
from scoreline.models.rugby.scoring import LEAGUE_TERMS, Terms, inv_logit

# A fixture with no date is taken to be this far off, about a third of the way through a season.
_UNDATED_DAYS_AHEAD = 70


class RugbyOutlook:
    """Some of a posterior's draws. A parameter that they lack is held at its prior's centre."""

    def __init__(self, posterior: Posterior, chosen: np.ndarray | slice = slice(None)) -> None:
        draws = {name: posterior.pooled(name)[chosen] for name in posterior.draws}
        attack, defence = draws["attack"].T, draws["defence"].T
        assert posterior.as_of is not None
        self.today = posterior.as_of.toordinal()
        # These three have the shape (team, draw).
        self.strength = np.ascontiguousarray(attack + defence) / 2
        self.pace = np.ascontiguousarray(attack - defence) / 2
        self.form = draws["form"].T.copy() if "form" in draws else np.zeros_like(self.pace)
        self.draw = np.arange(attack.shape[1])
        self.league = {
            name: draws.get(name, np.full(len(self.draw), prior.mean))
            for name, prior in PRIORS.items()
        }
        self._long_run_drift = self.league["strength_drift"] * inv_logit(self.league["lasting"])

    def years_ahead(self, dates: np.ndarray) -> np.ndarray:
        days = np.nan_to_num(ordinals(dates) - self.today, nan=_UNDATED_DAYS_AHEAD)
        return np.maximum(days, 0) / DAYS_A_YEAR

    def terms(self, home: np.ndarray, away: np.ndarray, neutral: bool, years: float) -> Terms:
        """Return a match's expected terms in each draw. A side is one team, or one a draw."""

        def lead(rating: np.ndarray) -> np.ndarray:
            return of_team(rating, home) - of_team(rating, away)

        league, at_home = self.league, not neutral
        faded = (1 - np.exp(-years / FORM_YEARS)) * lead(self.form)
        return Terms(
            edge=lead(self.strength) - faded + at_home * league["home"] / 2,
            tempo=league["intercept"] + of_team(self.pace, home) + of_team(self.pace, away),
            home_kicks=at_home * league["home_kicks"],
            looseness=np.zeros(len(self.draw)),
            match_effect=np.zeros(len(self.draw)),
            **{name: league[name] for name in LEAGUE_TERMS},
        )

    def strength_variance(self, years: float) -> np.ndarray:
        """Return the variance that a strength gains in this time, as between two knots in Stan."""
        form_drift = self.league["strength_drift"] - self._long_run_drift
        form_years = FORM_YEARS / 2 * (1 - np.exp(-2 * years / FORM_YEARS))
        return (self._long_run_drift * np.sqrt(years) + form_drift * np.sqrt(form_years)) ** 2

    def intercept_variance(self, years: float) -> np.ndarray:
        return self.league["intercept_drift"] ** 2 * years


def of_team(values: np.ndarray, team: np.ndarray) -> np.ndarray:
    """Pick from (team, draw) values one team's row, or a different team's value in each draw."""
    return values[team, np.arange(len(team))] if np.ndim(team) else values[team]
