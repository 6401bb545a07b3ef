"""A grid's features: how often each sequence of roles runs down a column."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, Ints
from segue.features.grid import Grid, GridOptions
from segue.features.representation import Joined, Representation, Term
from segue.features.tables import Runs, Tables, all_pairs, distinct_windows


def grid_transitions(grid: Grid, options: GridOptions) -> Representation:
    """Barzilay & Lapata's features: each length in turn, salient entities first."""
    groups = (grid.mention_counts < options.salience).astype(np.int64)
    n_groups = 2 if options.salience else 1
    return Joined([Transitions(grid, k, groups, n_groups) for k in range(2, options.length + 1)])


class Transitions(Representation):
    """The share of each transition of one length, within each group of columns.

    A transition's index is its symbols read as the digits of a number, so 0 is "absent throughout".
    Its denominator is the same under every permutation, which is what makes the score a sum.
    """

    def __init__(self, grid: Grid, length: int, groups: Ints, n_groups: int) -> None:
        self.grid, self.length, self.groups = grid, length, groups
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
        gains, constant = self._gains(codes, weights)
        terms = [Term(0, "constant", constant)]
        ends = np.repeat(np.arange(places), np.diff(codes.indptr)) + self.length - 1
        digits = np.unravel_index(codes.data, (len(self.grid.symbols),) * self.length)
        for end, column, gain, *cells in zip(ends, codes.indices, gains, *digits, strict=True):
            entity = self.grid.entities[column]
            name = f"{entity}: {' '.join(self.grid.symbols[cell] for cell in cells)}"
            terms.append(Term(int(end), name, float(gain / places), _reason(entity, cells)))
        return terms

    def _codes(self, windows: Ints) -> csr_array:
        """Windows by entities: the index of each transition that is not absent throughout."""
        codes = self.grid.cells[windows[:, 0]]
        for place in range(1, self.length):
            codes = codes * len(self.grid.symbols) + self.grid.cells[windows[:, place]]
        return codes

    def _gains(self, codes: csr_array, weights: Floats) -> tuple[Floats, float]:
        """What each transition adds over an absence, and the value of a window of absences."""
        table = weights.reshape(-1, self.kinds)
        gain = (table - table[:, :1]) / np.maximum(self._group_sizes, 1)[:, None]
        constant = float(table[self._group_sizes > 0, 0].sum())
        return gain[self.groups[codes.indices], codes.data], constant

    def _values(self, windows: Ints, weights: Floats, places: int) -> Floats:
        codes = self._codes(windows)
        gains, constant = self._gains(codes, weights)
        window = np.repeat(np.arange(len(windows)), np.diff(codes.indptr))
        return (np.bincount(window, gains, minlength=len(windows)) + constant) / places


def _reason(entity: str, cells: list[int]) -> str:
    if cells[-1] and not cells[-2]:
        return f"'{entity}' is not in the sentence before"
    return f"'{entity}' is dropped" if cells[-2] and not cells[-1] else ""
