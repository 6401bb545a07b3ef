"""Fits the signals for ordering, so that their weighted sums are log odds of whole orders."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize

from segue.core.arrays import Columns, Floats
from segue.core.order_tables import Tables
from segue.models.weighted.weights import PARTS
from segue.ordering.consensus import exact_marginals

_LONGEST_FITTED = 9
_PRIOR_STRENGTH = 2.0


def fit_order_weights(documents: Sequence[Columns], prior: Mapping[str, float]) -> dict[str, float]:
    """The weights under which the written orders are likeliest, held near `prior`."""
    names = [name for part in PARTS for name in documents[0] if name.startswith(part)]
    start = np.array([prior.get(name, 0.0) for name in names])
    excerpts = [_excerpt(signals) for signals in documents]
    # Steps are taken in units of each signal's spread, which makes the search well conditioned.
    slopes = np.array([_surprise(excerpt, start)[1] for excerpt in excerpts])
    unit = 1 / np.sqrt((slopes**2).sum(axis=0) + _PRIOR_STRENGTH)

    def loss(steps: Floats) -> tuple[float, Floats]:
        change = steps * unit
        values, gradients = zip(*(_surprise(e, start + change) for e in excerpts), strict=True)
        value = sum(values) + _PRIOR_STRENGTH * change @ change / 2
        return value, (sum(gradients) + _PRIOR_STRENGTH * change) * unit

    found = minimize(
        loss,
        np.zeros(len(names)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 25, "ftol": 1e-4},
    )
    return dict(zip(names, (start + found.x * unit).tolist(), strict=True))


def _excerpt(signals: Columns) -> list[Floats]:
    """Each part's signals, stacked. Exact sums need few sentences, so a long text is thinned to
    its start and its end, which keeps its opening, its close and most of its links."""
    n = len(next(iter(signals.values())))
    kept = np.arange(n)
    if n > _LONGEST_FITTED:
        kept = np.delete(kept, np.arange(n - _LONGEST_FITTED) + _LONGEST_FITTED // 2 + 1)
    stacks = [
        np.array([v for name, v in signals.items() if name.startswith(part)], dtype=float)[:, kept]
        for part in PARTS
    ]
    return [*stacks[:2], stacks[2][..., kept], stacks[3][..., kept] * n / len(kept)]


def _surprise(stacks: list[Floats], weights: Floats) -> tuple[float, Floats]:
    """Minus the log probability of the written order, and its gradient."""
    own = np.split(weights, np.cumsum([len(stack) for stack in stacks])[:-1])
    opens, closes, follows, before = (
        np.tensordot(w, s, 1) for w, s in zip(own, stacks, strict=True)
    )
    tables = Tables(opens, closes, follows, before)
    n = len(tables)
    marginals = exact_marginals(tables)
    surplus = (
        1 - marginals.follows.sum(axis=0) - np.eye(n)[0],
        1 - marginals.follows.sum(axis=1) - np.eye(n)[-1],
        marginals.follows - np.eye(n, k=1),
        marginals.before - np.triu(np.ones((n, n)), 1),
    )
    gradient = [
        s.reshape(len(s), -1) @ more.ravel() for s, more in zip(stacks, surplus, strict=True)
    ]
    written = opens[0] + closes[-1] + np.trace(follows, 1) + np.triu(before, 1).sum()
    return marginals.log_total - written, np.concatenate(gradient)
