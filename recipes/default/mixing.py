"""The signals' few weights, from ranked damage and from ratings at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from segue.core.arrays import Floats, Ints

_PENALTY = 0.002


class Comparisons(NamedTuple):
    differences: Floats
    """A row for each pair of texts: the better one's signals, less the worse one's."""
    importance: float


def rated_pairs(vectors: Floats, ratings: Floats, groups: Ints, least_gap: float = 0.6) -> Floats:
    is_better = (ratings[:, None] - ratings >= least_gap) & (groups[:, None] == groups)
    better, worse = np.nonzero(is_better)
    return vectors[better] - vectors[worse]


def fit_weights(sets: Sequence[Comparisons], spread: Floats) -> Floats:
    """Weights that cannot be negative. Each set has a slope of its own, so that noisy ratings do
    not flatten them; they are returned in log odds of the first set's comparisons."""
    size = len(spread)
    scaled = [each.differences / spread for each in sets]

    def loss(values: Floats) -> tuple[float, Floats]:
        weights, slopes = values[:size], np.exp(values[size:])
        total = _PENALTY * (weights @ weights + values[size:] @ values[size:])
        gradient = 2 * _PENALTY * values
        for at, (rows, each) in enumerate(zip(scaled, sets, strict=True)):
            margins = slopes[at] * rows @ weights
            pull = -each.importance * expit(-margins) / len(rows)
            total += each.importance * np.logaddexp(0, -margins).mean()
            gradient[:size] += slopes[at] * pull @ rows
            gradient[size + at] += pull @ margins
        return total, gradient

    start = np.concatenate([np.full(size, 0.3), np.zeros(len(sets))])
    bounds = [(0, None)] * size + [(None, None)] * len(sets)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return found[:size] / spread * np.exp(found[size])
