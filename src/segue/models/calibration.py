"""Puts every model's scores on one scale, which does not drift with a text's length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from segue.core.arrays import Floats, Ints

TYPICAL_SCORE, SHUFFLED_SCORE = 0.8, 0.2
_LEAST_GAP = 2.0  # in standard deviations of real texts


@dataclass(frozen=True)
class Calibration:
    """The median real text of any length scores 0.8, and the median shuffled one about 0.2.

    A model that parts the two less clearly gets a flatter scale, and so sounds less sure.
    """

    lengths: Sequence[float] = (1.0,)
    typical: Sequence[float] = (0.5,)
    """The median value of real texts at each of `lengths`."""
    gap: float = 0.5
    """How far the median shuffle falls below it."""

    def typical_at(self, n_sentences: int | Ints) -> Floats:
        return np.interp(np.log(n_sentences), np.log(self.lengths), self.typical)

    def scores(self, values: Floats, n_sentences: int | Ints) -> Floats:
        typical = self.typical_at(n_sentences)
        steps = (values - typical) / self.gap * (logit(TYPICAL_SCORE) - logit(SHUFFLED_SCORE))
        # Tails that flatten slowly keep extreme texts from rounding to a tie at 0 or 1.
        return expit(8 * np.arcsinh((steps + logit(TYPICAL_SCORE)) / 8))

    @classmethod
    def fit(cls, lengths: Floats, real: Floats, shuffled: Floats) -> "Calibration":
        """From each text's length, its value as written, and its value when shuffled."""
        by_length = np.argsort(lengths, kind="stable")
        bands = np.array_split(by_length, int(np.clip(len(lengths) // 100, 1, 8)))
        knots: dict[float, list[int]] = {}
        for band in bands:
            knots.setdefault(float(np.median(lengths[band])), []).extend(band)
        return cls(
            lengths=list(knots),
            typical=[float(np.median(real[band])) for band in knots.values()],
            gap=max(
                float(np.median(real) - np.median(shuffled)), _LEAST_GAP * float(np.std(real)), 1e-6
            ),
        )
