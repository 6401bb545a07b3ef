"""Elsner & Charniak's own model: an entity's next role, from its last two and its traits."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax

from segue.annotation.entity_grid import Grid
from segue.core.arrays import Floats, Ints
from segue.signals.grid.extensions.context import Contextual, with_empty_row, written_windows
from segue.signals.grid.transitions import window_codes

_PENALTY = 3.0


class NextRole(Contextual):
    """One feature: the log likelihood of a sentence's roles, for each entity.

    `coefficients` [history, trait, role] give the logits. A history is the last two roles, and
    how many of those two sentences lie before the start of the text.
    """

    def __init__(self, grid: Grid, traits: Floats, coefficients: Floats) -> None:
        super().__init__(grid.cells.shape[0], ["likelihood of the next roles"])
        self._roles, self._cells = len(grid.symbols), with_empty_row(grid.cells)
        kinds, self._kind = np.unique(traits, axis=0, return_inverse=True)
        table = log_softmax(np.einsum("kt,htr->khr", kinds, coefficients), axis=-1)
        table = table.reshape(len(kinds), 3, self._roles**3) / max(len(traits), 1)
        # Most entities are absent throughout a window, so only departures from that are looked up.
        self._absent = table[self._kind, :, 0].sum(axis=0)
        self._gains = table - table[..., :1]

    def features(self, windows: Ints) -> Floats:
        codes = window_codes(self._cells, windows, self._roles).tocoo()
        window, entity = codes.coords
        outside = (windows == self.n).sum(axis=1)
        gains = self._gains[self._kind[entity], outside[window], codes.data]
        return (np.bincount(window, gains, len(windows)) + self._absent[outside])[:, None]


def fit_next_role(grids: Sequence[Grid], traits: Sequence[Floats]) -> Floats:
    """Logistic regression, in which each history's coefficients shrink towards shared ones."""
    from scipy.optimize import minimize

    roles = len(grids[0].symbols)
    kinds, kind = np.unique(np.vstack(traits), axis=0, return_inverse=True)
    counts = np.zeros((len(kinds), 3 * roles**2, roles))
    np.add.at(counts, kind, np.vstack([_role_counts(grid) for grid in grids]))
    shape = (1 + counts.shape[1], kinds.shape[1], roles)

    def loss(flat: Floats) -> tuple[float, Floats]:
        shared, own = np.split(flat.reshape(shape), [1])
        logs = log_softmax(np.tensordot(kinds, shared + own, (1, 1)), axis=-1)
        errors = np.exp(logs) * counts.sum(axis=-1, keepdims=True) - counts
        slope = np.tensordot(kinds, errors, (0, 0)).swapaxes(0, 1)
        gradient = np.vstack([slope.sum(axis=0, keepdims=True), slope]).ravel() + _PENALTY * flat
        return float(_PENALTY * flat @ flat / 2 - np.sum(counts * logs)), gradient

    best = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", tol=1e-6)
    shared, own = np.split(best.x.reshape(shape), [1])
    return (shared + own).astype(np.float32)


def _role_counts(grid: Grid) -> Floats:
    """[entity, history, role] in the written order."""
    roles, (n, entities) = len(grid.symbols), grid.cells.shape
    windows = written_windows(n, 2, 0)
    outside = (windows == n).sum(axis=1)
    codes = window_codes(with_empty_row(grid.cells), windows, roles).tocoo()
    counts = np.zeros((entities, 3, roles**3))
    np.add.at(counts, (codes.col, outside[codes.row], codes.data), 1)
    counts[..., 0] = np.bincount(outside, minlength=3) - counts.sum(axis=-1)
    return counts.reshape(entities, 3 * roles**2, roles)
