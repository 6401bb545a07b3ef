"""A linear classifier over named features, stored as plain arrays."""

from collections.abc import Iterable

import numpy as np

from segue.core.arrays import Arrays, Floats


class Classifier:
    def __init__(self, arrays: Arrays, name: str) -> None:
        self._row_of = {f: row for row, f in enumerate(arrays[f"{name}_features"].tolist())}
        self._weights = arrays[f"{name}_weights"].astype(np.float64)

    def scores(self, features: Iterable[str]) -> Floats:
        """A score for each class. Scores of two sets of features add up."""
        rows = sorted({self._row_of[f] for f in features if f in self._row_of})
        return self._weights[rows].sum(axis=0)
