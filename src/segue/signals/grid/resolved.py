"""A grid's transitions when coreference is resolved again in every order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.coreference.chains import Entities
from segue.annotation.entity_grid import GridOptions, build_grid, cell_of
from segue.core.arrays import Floats, Ints
from segue.core.order_tables import Tables
from segue.core.results import Term
from segue.signals.grid.transitions import grid_transitions
from segue.signals.representation import Representation

_MENTIONS_AT_ONCE = 100_000


class _Shares(NamedTuple):
    """Addends of the feature vectors, each with its order and the link where it ends."""

    order: Ints
    link: Ints
    feature: Ints
    share: Floats


class ResolvedTransitions(Representation):
    """Equals `grid_transitions` of each order's own grid, but counts many orders at once."""

    def __init__(self, entities: Entities, options: GridOptions) -> None:
        self._entities, self._options = entities, options
        grid = build_grid(entities.document, options)
        self._by_string, self._base = grid_transitions(grid, options), len(grid.symbols)
        self.size = self._by_string.size
        mentions = [m for sentence in entities.document.sentences for m in sentence.mentions]
        self._cells = np.array([cell_of(m, options) for m in mentions], dtype=np.int64)

    def vectors(self, orders: Ints) -> Floats:
        vectors = np.zeros((len(orders), self.size))
        for rows, (order, _, feature, share) in self._shares(orders):
            _add(vectors[rows], order, feature, share)
        return vectors

    def link_values(self, orders: Ints, weights: Floats) -> Floats:
        values = np.zeros((len(orders), orders.shape[1] - 1))
        for rows, (order, link, feature, share) in self._shares(orders):
            _add(values[rows], order, link, share * weights[feature])
        return values

    def tables(self, weights: Floats) -> Tables:
        """Chains depend on the whole order, so the search is guided by matching strings."""
        return self._by_string.tables(weights)

    def terms(self, weights: Floats) -> list[Term]:
        grid = build_grid(self._entities.as_written(), self._options)
        return grid_transitions(grid, self._options).terms(weights)

    def _shares(self, orders: Ints) -> Iterator[tuple[slice, _Shares]]:
        step = max(1, _MENTIONS_AT_ONCE // max(1, len(self._cells)))
        for start in range(0, len(orders), step):
            rows = slice(start, start + step)
            yield from ((rows, shares) for shares in self._transitions(orders[rows]))

    def _transitions(self, orders: Ints) -> Iterator[_Shares]:
        cells, order_of, group_of = self._columns(orders)
        n_groups = 2 if self._options.salience else 1
        sizes = np.zeros((len(orders), n_groups))
        _add(sizes, order_of, group_of, np.ones(len(order_of)))
        offset = 0
        for length in range(2, min(self._options.length, orders.shape[1]) + 1):
            kinds, places = self._base**length, orders.shape[1] - length + 1
            codes = cells[:, :places]
            for place in range(1, length):
                codes = codes * self._base + cells[:, place : place + places]
            column = np.repeat(np.arange(len(order_of)), np.diff(codes.indptr))
            order, group = order_of[column], group_of[column]
            link, absent = codes.indices + length - 2, offset + group * kinds
            share = 1 / (sizes[order, group] * places)
            yield _Shares(order, link, absent + codes.data, share)
            # "Absent throughout" is the whole of each group, less what has just been counted.
            yield _Shares(order, link, absent, -share)
            order, group, start = np.nonzero(np.repeat(sizes[..., None], places, axis=2))
            yield _Shares(
                order, start + length - 2, offset + group * kinds, np.full(len(order), 1 / places)
            )
            offset += n_groups * kinds

    def _columns(self, orders: Ints) -> tuple[csr_array, Ints, Ints]:
        """The columns of every order's grid as rows, with each one's order and salience group."""
        reading, labels = self._entities.labels(orders)
        kept = (labels >= 0) & (self._cells[reading.mention] > 0)
        mention, order, position = (values[kept] for values in reading)
        n_labels, n = labels.max(initial=0) + 1, orders.shape[1]
        keys, column, counts = np.unique(
            order * n_labels + labels[kept], return_inverse=True, return_counts=True
        )
        # Sorted by cell and then role, so the last of each cell is its highest role.
        ranked = np.sort((column * n + position) * self._base + self._cells[mention])
        place, role = np.divmod(ranked, self._base)
        highest = np.diff(place, append=-1) != 0
        cells = csr_array((role[highest], np.divmod(place[highest], n)), shape=(len(keys), n))
        return cells, keys // n_labels, (counts < self._options.salience).astype(np.int64)


def _add(table: Floats, rows: Ints, columns: Ints, values: Floats) -> None:
    table += np.bincount(rows * table.shape[1] + columns, values, table.size).reshape(table.shape)
