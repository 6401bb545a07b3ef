"""Intervals and tests, with the document as the unit."""

from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats

BOOTSTRAP_SAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def pooled(counts: Floats, seed: int = 0) -> Estimate:
    """Rows of (sum, trials), one a document -> their ratio, with a 95% bootstrap interval."""
    rng = np.random.default_rng(abs(seed))
    sums = np.array(
        [
            counts[rng.integers(len(counts), size=len(counts))].sum(axis=0)
            for _ in range(BOOTSTRAP_SAMPLES)
        ]
    )
    value = float(counts[:, 0].sum() / counts[:, 1].sum())
    return Estimate(value, *interval(sums[:, 0] / sums[:, 1]))


def interval(resampled: Floats) -> tuple[float, float]:
    """The middle 95% of a figure's bootstrap values. A draw in which it is undefined is NaN."""
    low, high = np.nanquantile(resampled, [0.025, 0.975])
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


def resampled_means(columns: Floats, seed: int = 0) -> Floats:
    """Each column's mean in every bootstrap sample of the rows. The draws are those of `pooled`."""
    rng, n = np.random.default_rng(abs(seed)), len(columns)
    counts = (np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(BOOTSTRAP_SAMPLES))
    return np.array([own @ columns / n for own in counts])


def holm(p_values: Floats) -> Floats:
    """Holm's correction: each is then the chance of any false alarm among all the tests."""
    rising, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[rising] = np.maximum.accumulate(p_values[rising] * np.arange(len(rising), 0, -1))
    return np.minimum(corrected, 1)
