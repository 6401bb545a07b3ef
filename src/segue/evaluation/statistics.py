"""Intervals and tests, with the document as the unit."""

from typing import NamedTuple

import numpy as np

from segue.arrays import Floats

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
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    return Estimate(float(counts[:, 0].sum() / counts[:, 1].sum()), float(low), float(high))


def wilcoxon_p(differences: Floats) -> float:
    """The two-sided signed-rank test of paired differences; 1 if nothing differs."""
    from scipy.stats import wilcoxon

    differences = np.round(differences, 12)
    differences = differences[differences != 0]
    return float(wilcoxon(differences).pvalue) if len(differences) else 1.0
