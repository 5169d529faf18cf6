"""Guesses how much each match tells about its terms, to guide the sampler."""

from collections.abc import Mapping

import numpy as np

from scoreline.models.rugby.results import RugbyResults
from scoreline.models.rugby.scoring import (
    CHANCES,
    LEAGUE_TERMS,
    POINTS,
    Terms,
    chances,
    inv_logit,
    log_odds,
)

# Beyond its size, a final score tells about this share of what its tries and kicks would.
_TOLD_BY_SCORE = 0.15
_NUDGE = 1e-4


class Information:
    """Holds each match's Fisher information on the log odds of both sides' three events."""

    def __init__(self, results: RugbyResults, usual: Mapping[str, float]) -> None:
        self._terms = _rough_terms(results, usual)
        by_match = np.zeros((len(results.scores), 6, 6))
        by_match[:, :3, :3], by_match[:, 3:, 3:] = _by_side(self._terms, results.has_events.T)
        # Whatever varies from day to day hides some of that.
        days = np.dstack(
            [
                usual["looseness_sd"] * self.slope("looseness"),
                usual["match_effect_sd"] * self.slope("match_effect"),
            ]
        )
        self.by_match = np.linalg.solve(np.eye(6) + by_match @ days @ days.swapaxes(1, 2), by_match)

    def slope(self, term: str) -> np.ndarray:
        """Return how a term moves each match's six log odds."""
        nudged = self._terms._replace(**{term: getattr(self._terms, term) + _NUDGE})
        before, after = (
            np.stack(np.broadcast_arrays(*log_odds(terms), terms.conversion), axis=-1)
            for terms in (self._terms, nudged)
        )
        return np.hstack((after - before) / _NUDGE)

    def about(self, term: str) -> np.ndarray:
        """Return the precision that each match adds to one of its terms."""
        slope = self.slope(term)
        return np.einsum("mi,mij,mj->m", slope, self.by_match, slope)


def _rough_terms(results: RugbyResults, usual: Mapping[str, float]) -> Terms:
    """Guess each match's edge by a ridge regression of its margin on the teams."""
    advantage = results.at_home * usual["home"] / 2
    # A tenth of edge is worth three points between even sides, and more in a rout.
    edges = 1.3 * np.arcsinh(results.scores @ [1, -1] / 39) - advantage
    versus = results.hosts - results.guests
    strengths = np.linalg.solve(versus.T @ versus + np.eye(versus.shape[1]) / 2, edges @ versus)
    return Terms(
        edge=versus @ strengths + advantage,
        tempo=np.full(len(edges), usual["intercept"]),
        home_kicks=results.at_home * usual["home_kicks"],
        looseness=np.zeros(len(edges)),
        match_effect=np.zeros(len(edges)),
        **{name: np.array(usual[name]) for name in LEAGUE_TERMS},
    )


def _by_side(terms: Terms, has_events: np.ndarray) -> np.ndarray:
    by_try, by_kick, by_break = chances(*log_odds(terms))
    converted = inv_logit(terms.conversion)
    from_events = np.zeros((*by_try.shape, 3, 3))
    from_events[..., 0, 0] = by_try * (1 - by_try) + by_break * (1 - by_break)
    from_events[..., 1, 1] = by_kick * (1 - by_kick)
    from_events[..., 0, 1] = from_events[..., 1, 0] = -by_try * by_kick
    from_events[..., 2, 2] = (by_try + by_break) * converted * (1 - converted)
    for_try, for_conversion, for_kick = POINTS
    points = np.array([for_try + converted * for_conversion, for_kick, for_conversion])
    rise = from_events @ points
    from_size = rise[..., None] * rise[..., None, :] / (rise @ points)[..., None, None]
    told = np.where(has_events, 1, _TOLD_BY_SCORE)[..., None, None]
    return CHANCES * (from_size + told * (from_events - from_size))
