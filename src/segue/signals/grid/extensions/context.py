"""Features that each sentence brings, given the few sentences around it."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from segue.core.arrays import Floats, Ints
from segue.core.order_tables import Runs, Tables, all_pairs, distinct_windows
from segue.core.results import Term
from segue.signals.representation import Representation

_WINDOWS_AT_ONCE = 4096


class Contextual(Representation):
    """The features of every sentence, summed and divided by the number of links.

    A window holds a sentence with those `behind` and `ahead` of it. The index `n`, one past the
    last sentence, stands for a place beyond either end of the text.
    """

    behind, ahead = 2, 0
    reasons: Mapping[str, str] = {}
    """For a feature's name, what it means to a reader where it counts against the text."""

    def __init__(self, n: int, names: Sequence[str]) -> None:
        self.n, self.names, self.size = n, names, len(names)

    @abstractmethod
    def features(self, windows: Ints) -> Floats:
        """A row for each window."""

    def vectors(self, orders: Ints) -> Floats:
        windows, where = self._windows(orders)
        owner = np.repeat(np.arange(len(orders)), where.shape[1])
        used = csr_array((np.ones(where.size), (owner, where.ravel()))).tocsc()
        sums = sum(used[:, part] @ self.features(windows[part]) for part in _parts(len(windows)))
        return np.asarray(sums) / (orders.shape[1] - 1)

    def link_values(self, orders: Ints, weights: Floats) -> Floats:
        windows, where = self._windows(orders)
        values = self._values(windows, weights)[where] / max(orders.shape[1] - 1, 1)
        values[:, 1:2] += values[:, :1]  # the opening counts towards the first link
        return values[:, 1:]

    def tables(self, weights: Floats) -> Tables:
        """Exact up to the default window. Of a wider one, they see two sentences alone."""
        n = self.n

        def alone(runs: Ints) -> Floats:
            margins = (self.behind + 1 - runs.shape[1], self.ahead)
            windows = np.pad(runs, ((0, 0), margins), constant_values=n)
            return self._values(windows, weights) / max(n - 1, 1)

        follows = alone(all_pairs(n)).reshape(n, n)
        triples = Runs(3, lambda runs: alone(runs) - follows[runs[:, 1], runs[:, 2]])
        runs = (triples,) if (self.behind, self.ahead) == (2, 0) else ()
        return Tables.of(n, runs, opens=alone(np.arange(n)[:, None]), follows=follows)

    def terms(self, weights: Floats) -> list[Term]:
        windows = written_windows(self.n, self.behind, self.ahead)
        terms = []
        for part in _parts(self.n):
            values = self.features(windows[part]) * weights / max(self.n - 1, 1)
            for row, column in zip(*np.nonzero(values), strict=True):
                name, value = self.names[column], float(values[row, column])
                terms.append(Term(part.start + int(row), name, value, self.reasons.get(name, "")))
        return terms

    def _windows(self, orders: Ints) -> tuple[Ints, Ints]:
        padded = np.pad(orders, ((0, 0), (self.behind, self.ahead)), constant_values=self.n)
        return distinct_windows(padded, self.behind + 1 + self.ahead)

    def _values(self, windows: Ints, weights: Floats) -> Floats:
        values = np.zeros(len(windows))
        for part in _parts(len(windows)):
            values[part] = self.features(windows[part]) @ weights
        return values


def written_windows(n: int, behind: int, ahead: int) -> Ints:
    places = np.arange(n)[:, None] + np.arange(-behind, ahead + 1)
    return np.where((places < 0) | (places > n), n, places)


def with_empty_row(rows: csr_array) -> csr_array:
    """A row for each sentence, and one for the place beyond the text."""
    return vstack([rows, csr_array((1, rows.shape[1]), dtype=rows.dtype)], format="csr")


def _parts(count: int) -> list[slice]:
    return [slice(start, start + _WINDOWS_AT_ONCE) for start in range(0, count, _WINDOWS_AT_ONCE)]
