"""Intervals and tests, with the document as the unit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats, Ints

BOOTSTRAP_SAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def bootstrap_draws(n: int, seed: int) -> Iterator[Ints]:
    """For each bootstrap sample of n units, how often each is drawn."""
    rng = np.random.default_rng(abs(seed))
    return (np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(BOOTSTRAP_SAMPLES))


def pooled(counts: Floats, seed: int = 0) -> Estimate:
    """Rows of (sum, trials), one a document -> their ratio, with a 95% bootstrap interval."""
    sums = np.array([drawn @ counts for drawn in bootstrap_draws(len(counts), seed)])
    value = float(counts[:, 0].sum() / counts[:, 1].sum())
    return Estimate(value, *interval(sums[:, 0] / sums[:, 1]))


def interval(resampled: Floats) -> tuple[float, float]:
    """The middle 95% of a figure's bootstrap values. A draw in which it is undefined is NaN."""
    low, high = np.nanquantile(resampled, [0.025, 0.975])
    return float(low), float(high)


def mean_interval(values: Floats, seed: int, least: float) -> tuple[float, float]:
    """A 95% interval for the mean of two or more values, which lie between `least` and 1.

    The bootstrap's own is too narrow for a small sample, so it is widened to match Student's t.
    """
    from scipy.stats import norm, t

    n, mean = len(values), values.mean()
    bounds = np.array(pooled(np.column_stack([values, np.ones(n)]), seed)[1:])
    widening = t.ppf(0.975, n - 1) / norm.ppf(0.975) * np.sqrt(n / (n - 1))
    low, high = np.clip(mean + widening * (bounds - mean), least, 1)
    return float(low), float(high)


def bootstrap_p(differences: Floats) -> float:
    """Two-sided, from the differences of two figures under the same draws."""
    differences = differences[~np.isnan(differences)].round(12)
    rarer = min(np.sum(differences <= 0), np.sum(differences >= 0))
    return min(1.0, float(2 * (rarer + 1) / (len(differences) + 1)))


def wilcoxon_p(differences: Floats) -> float:
    """The two-sided signed-rank test of paired differences; 1 if nothing differs."""
    from scipy.stats import wilcoxon

    differences = np.round(differences, 12)
    differences = differences[differences != 0]
    return float(wilcoxon(differences).pvalue) if len(differences) else 1.0


def holm(p_values: Floats) -> Floats:
    """Holm's correction: each is then the chance of any false alarm among all the tests."""
    rising, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[rising] = np.maximum.accumulate(p_values[rising] * np.arange(len(rising), 0, -1))
    return np.minimum(corrected, 1)
