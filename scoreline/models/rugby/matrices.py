"""Scoreline matrices from a posterior's draws."""

from functools import cache
from statistics import NormalDist

import numpy as np
import pandas as pd

from scoreline.forecast.matrices import TAIL_MASS, highest_score
from scoreline.models.base import Posterior
from scoreline.models.rugby.outlook import RugbyOutlook
from scoreline.models.rugby.scoring import MOST_POINTS, Terms, log_odds, point_masses

_STRATA = 233
# Stepping through the strata by these strides spreads the day's terms evenly against the edge.
_STRIDES = {"looseness": 144, "match_effect": 105}


def matrices(posterior: Posterior, fixtures: pd.DataFrame) -> np.ndarray:
    outlook, pairings = RugbyOutlook(posterior), posterior.pairings(fixtures)
    size = max(MOST_POINTS, highest_score(fixtures)) + 1
    found = np.zeros((len(fixtures), size, size))
    for match, years in enumerate(outlook.years_ahead(pairings.date)):
        sides = pairings.home[match], pairings.away[match]
        terms = outlook.terms(*sides, pairings.neutral[match], years)
        to_come = {
            "edge": 2 * outlook.strength_variance(years),
            "tempo": outlook.intercept_variance(years),
            **{name: outlook.league[f"{name}_sd"] ** 2 for name in _STRIDES},
        }
        typical = _typical_terms(terms, {name: each.mean() for name, each in to_come.items()})
        home, away = point_masses(*log_odds(typical), typical.conversion)
        found[match, : MOST_POINTS + 1, : MOST_POINTS + 1] = home.T @ away / _STRATA
    beyond = np.stack([found.sum(axis=1), found.sum(axis=2)])[..., ::-1].cumsum(axis=-1)
    needed = int((beyond.max(axis=(0, 1), initial=0) >= TAIL_MASS).sum())
    size = max(needed, highest_score(fixtures) + 1)
    return np.ascontiguousarray(found[:, :size, :size])


def _typical_terms(terms: Terms, variance_to_come: dict[str, float]) -> Terms:
    """Thin the draws evenly by edge, and give them the mean and covariance of them all.

    The variances are what the terms have yet to gain before the match is played.
    """
    draws = np.stack(terms)
    ranks = ((np.arange(_STRATA) + 0.5) * draws.shape[1] / _STRATA).astype(int)
    thinned = Terms._make(draws[:, np.argsort(terms.edge)[ranks]])
    chosen = np.stack(thinned._replace(**{name: _normal_lattice(name) for name in _STRIDES}))
    covariance = np.cov(draws) + np.diag([variance_to_come.get(name, 0) for name in Terms._fields])
    standard = np.linalg.solve(_root(np.cov(chosen, ddof=0)), chosen - chosen.mean(axis=1)[:, None])
    return Terms._make(draws.mean(axis=1)[:, None] + _root(covariance) @ standard)


@cache
def _normal_lattice(term: str) -> np.ndarray:
    levels = (np.arange(_STRATA) * _STRIDES[term] % _STRATA + 0.5) / _STRATA
    return np.array([NormalDist().inv_cdf(level) for level in levels])


def _root(covariance: np.ndarray) -> np.ndarray:
    # A term may have no variance, as `home_kicks` has none on neutral ground.
    return np.linalg.cholesky(covariance + 1e-12 * np.eye(len(covariance)))
