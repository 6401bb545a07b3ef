"""A grid's features: how often each sequence of roles runs down a column."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.entity_grid import Grid, GridOptions
from segue.core.arrays import Floats, Ints
from segue.core.order_tables import Runs, Tables, all_pairs, distinct_windows
from segue.core.results import Term
from segue.signals.representation import Joined, Representation

_DENSE_CELLS = 1 << 16  # up to here, plain arrays are quicker than sparse ones


def grid_transitions(grid: Grid, options: GridOptions, label: str = "") -> Representation:
    """Barzilay & Lapata's features: each length in turn, salient entities first.

    `label` follows the entity in the names of terms, to tell one grid's from another's.
    """
    groups = (grid.mention_counts < options.salience).astype(np.int64)
    n_groups = 2 if options.salience else 1
    lengths = range(2, options.length + 1)
    return Joined([Transitions(grid, length, groups, n_groups, label) for length in lengths])


class Transitions(Representation):
    """The share of each transition of one length, within each group of columns.

    A transition's index is its symbols read as the digits of a number, so 0 is "absent throughout".
    Its denominator is the same under every permutation, which is what makes the score a sum.
    """

    def __init__(self, grid: Grid, length: int, groups: Ints, n_groups: int, label: str) -> None:
        self.grid, self.length, self.groups, self.label = grid, length, groups, label
        self.kinds = len(grid.symbols) ** length
        self.size = n_groups * self.kinds
        self._group_sizes = np.bincount(groups, minlength=n_groups)
        self._n = grid.cells.shape[0]

    def vectors(self, orders: Ints) -> Floats:
        places = orders.shape[1] - self.length + 1
        if places < 1:
            return np.zeros((len(orders), self.size))
        windows, where = distinct_windows(orders, self.length)
        codes = self._codes(windows)
        group = self.groups[codes.indices]
        shares = csr_array(
            (
                1 / (self._group_sizes[group] * places),
                group * self.kinds + codes.data,
                codes.indptr,
            ),
            shape=(len(windows), self.size),
        )
        used = csr_array(
            (np.ones(where.size), where.ravel(), np.arange(len(orders) + 1) * places),
            shape=(len(orders), len(windows)),
        )
        vectors = (used @ shares).toarray().reshape(len(orders), -1, self.kinds)
        vectors[..., 0] = (self._group_sizes > 0) - vectors.sum(axis=-1)
        return vectors.reshape(len(orders), self.size)

    def link_values(self, orders: Ints, weights: Floats) -> Floats:
        values = np.zeros((len(orders), orders.shape[1] - 1))
        if orders.shape[1] >= self.length:
            windows, where = distinct_windows(orders, self.length)
            values[:, self.length - 2 :] = self._values(windows, weights, where.shape[1])[where]
        return values

    def tables(self, weights: Floats) -> Tables:
        n = self._n
        if n < self.length:
            return Tables.of(n)
        values = partial(self._values, weights=weights, places=n - self.length + 1)
        if self.length == 2:
            return Tables.of(n, follows=values(all_pairs(n)).reshape(n, n))
        return Tables.of(n, runs=(Runs(self.length, values),))

    def terms(self, weights: Floats) -> list[Term]:
        places = self._n - self.length + 1
        if places < 1:
            return []
        codes = self._codes(np.arange(places)[:, None] + np.arange(self.length))
        table, constant = self._gains(weights)
        gains = table[self.groups[codes.indices], codes.data]
        terms = [Term(0, "constant", constant)]
        ends = np.repeat(np.arange(places), np.diff(codes.indptr)) + self.length - 1
        digits = np.unravel_index(codes.data, (len(self.grid.symbols),) * self.length)
        for end, column, gain, *cells in zip(ends, codes.indices, gains, *digits, strict=True):
            entity = self.grid.entities[column]
            name = f"{entity}{self.label}: {' '.join(self.grid.symbols[cell] for cell in cells)}"
            terms.append(Term(int(end), name, float(gain / places), _reason(entity, cells)))
        return terms

    def _codes(self, windows: Ints) -> csr_array:
        return window_codes(self.grid.cells, windows, len(self.grid.symbols))

    def _gains(self, weights: Floats) -> tuple[Floats, float]:
        """[group, transition]: what it adds over an absence. And a window of absences' value."""
        table = weights.reshape(-1, self.kinds)
        gains = (table - table[:, :1]) / np.maximum(self._group_sizes, 1)[:, None]
        return gains, float(table[self._group_sizes > 0, 0].sum())

    def _values(self, windows: Ints, weights: Floats, places: int) -> Floats:
        gains, constant = self._gains(weights)
        if max(len(windows), self._n) * len(self.groups) <= _DENSE_CELLS:
            codes = window_codes(self.grid.cells.toarray(), windows, len(self.grid.symbols))
            return (gains[self.groups, codes].sum(axis=1) + constant) / places
        codes = self._codes(windows)
        window = np.repeat(np.arange(len(windows)), np.diff(codes.indptr))
        sums = np.bincount(window, gains[self.groups[codes.indices], codes.data], len(windows))
        return (sums + constant) / places


def window_codes(cells: csr_array, windows: Ints, n_symbols: int) -> csr_array:
    """Windows by entities: each transition's index. Dense cells give a dense array."""
    codes = cells[windows[:, 0]]
    for sentences in windows.T[1:]:
        codes = codes * n_symbols + cells[sentences]
    return codes


def _reason(entity: str, cells: list[int]) -> str:
    if cells[-1] and not cells[-2]:
        return f"'{entity}' is not in the sentence before"
    return f"'{entity}' is dropped" if cells[-2] and not cells[-1] else ""
