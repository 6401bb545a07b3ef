"""Transitions told apart by the traits of their entities (Elsner & Charniak 2011)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress, cycle
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.annotation.entity_grid import Grid, build_grid
from segue.core.arrays import Floats, Ints
from segue.core.document import Document
from segue.core.lazy import cached_property
from segue.signals.grid.extensions.context import Contextual, with_empty_row
from segue.signals.grid.extensions.entity_traits import (
    TRAITS,
    bundled_heads,
    entity_traits,
    head_traits,
)
from segue.signals.grid.extensions.extension import Extension
from segue.signals.grid.extensions.next_role import NextRole, fit_next_role
from segue.signals.grid.transitions import window_codes
from segue.signals.representation import Joined, Representation

_FOLDS = 5


class EntitySpecific(Extension):
    name = "entity-specific"
    needs_named_entities = True

    def trained(self, documents: Sequence[Document]) -> list[Self]:
        fresh = replace(self, arrays=bundled_heads(self.language))
        grids, traits = zip(*map(fresh._described, documents), strict=True)
        return [replace(self, arrays=fresh.arrays | {"next_role": fit_next_role(grids, traits)})]

    def training_representations(self, documents: Sequence[Document]) -> Iterator[Representation]:
        """The next-role model flatters texts that it has seen, so here each is held out of it."""
        grids, traits = zip(*map(self._described, documents), strict=True)
        models = [self.arrays["next_role"]] * _FOLDS
        for fold in range(_FOLDS if len(documents) >= _FOLDS else 0):
            kept = [index for index in range(len(documents)) if index % _FOLDS != fold]
            models[fold] = fit_next_role([grids[i] for i in kept], [traits[i] for i in kept])
        return map(_joined, grids, traits, cycle(models))

    def represent(self, document: Document) -> Representation:
        return _joined(*self._described(document), self.arrays["next_role"])

    def grid(self, document: Document) -> Grid:
        grid, traits = self._described(document)
        names = (
            f"{entity} ({', '.join(compress(TRAITS, row))})"
            for entity, row in zip(grid.entities, traits, strict=True)
        )
        return replace(grid, entities=tuple(names))

    def _described(self, document: Document) -> tuple[Grid, Floats]:
        grid = build_grid(document, self.options)
        return grid, entity_traits(document, grid, self._of_head)

    @cached_property
    def _of_head(self) -> dict[str, list[str]]:
        return head_traits(self.arrays or bundled_heads(self.language))


class TraitTransitions(Contextual):
    """For each trait, the share of its entities that make each move from one role to the next."""

    behind = 1

    def __init__(self, grid: Grid, traits: Floats) -> None:
        super().__init__(grid.cells.shape[0], _names(grid.symbols))
        self._roles, self._cells = len(grid.symbols), with_empty_row(grid.cells)
        self._shares = traits / np.maximum(traits.sum(axis=0), 1)

    def features(self, windows: Ints) -> Floats:
        roles = self._roles
        codes = window_codes(self._cells, windows, roles).tocoo()
        window, entity = codes.coords
        moves = codes.data + roles**2 * (windows[window, 0] == self.n)
        n_moves = roles * (roles + 1)
        made = csr_array(
            (np.ones(len(moves)), (window * n_moves + moves, entity)),
            shape=(len(windows) * n_moves, len(self._shares)),
        )
        return (made @ self._shares).reshape(len(windows), self.size)


def _joined(grid: Grid, traits: Floats, next_role: Floats) -> Representation:
    return Joined([TraitTransitions(grid, traits), NextRole(grid, traits, next_role)])


@cache
def _names(symbols: tuple[str, ...]) -> list[str]:
    moves = [f"{before} {after}" for before in (*symbols, "start") for after in symbols]
    return [f"entity ({trait}): {move}" for move in moves for trait in TRAITS]
