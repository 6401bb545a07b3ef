"""The light model's log odds of whole orders, which `order` searches.

They have weights of their own. Telling a text from a damaged copy leans on links, while finding
the right order needs precedence more, and needs odds that are true to scale.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize

from segue.core.arrays import Floats
from segue.core.order_tables import Tables
from segue.models.light.evidence import TRANSITIONS, Evidence
from segue.models.light.signals import softplus
from segue.ordering.consensus import exact_marginals

PARTS = ("opens", "closes", "follows", "before")
AS_FINE_TUNED = {
    "opens: first": 1.0,
    "closes: last": 1.0,
    "follows: follows": 1.0,
    "before: before": 1.0,
}
_LONGEST_FITTED = 9
_PRIOR_STRENGTH = 2.0

Parts = dict[str, Floats]
"""Arrays named "part: signal", where the part is the table that the signal adds to."""


def order_signals(evidence: Evidence) -> Parts:
    singles, pairs = evidence.singles, evidence.tables
    met = {
        kind: np.sqrt(np.bitwise_count(pairs["met"].astype(np.int64) & needs), dtype=float)
        for kind, needs in evidence.needs.items()
    }
    links = ["follows", "link", "belongs", "cosine", "tense shift", "domain link"]
    parts: dict[str, dict[str, Any]] = {
        "opens": {n: v for n, v in singles.items() if n.endswith(("first", "opens"))}
        | {"real opening": softplus(singles["opens"] + 1), "connective": evidence.has_connective}
        | {kind: needs > 0 for kind, needs in evidence.needs.items()},
        "closes": {n: v for n, v in singles.items() if n.endswith(("last", "closes"))},
        "follows": {n: pairs[n] for n in [*links, *TRANSITIONS.values()] if n in pairs}
        | {"reversed": pairs["follows"].T}
        | met,
        "before": {
            n: pairs[n]
            for n in ("before", "lead", "link", "year goes back", "domain lead")
            if n in pairs
        }
        | met,
    }
    for name, place in singles.items():
        if name.endswith("place"):
            parts["before"][name] = place - place[:, None]
            parts["follows"][name] = np.abs(place - place[:, None])
    # Precedence is summed over n squared pairs, yet says no more of a sentence in a longer text.
    parts["before"] = {n: (t - t.T) * 2 / len(t) for n, t in parts["before"].items()}
    return {f"{part}: {n}": values for part in PARTS for n, values in parts[part].items()}


def order_tables(signals: Parts, weights: Mapping[str, float]) -> Tables:
    sums: Parts = {}
    for name, weight in weights.items():
        part = name.partition(":")[0]
        sums[part] = sums.get(part, 0) + weight * signals[name]
    return Tables(sums["opens"], sums["closes"], sums["follows"], sums["before"])


def fit_order_weights(documents: Sequence[Parts], prior: Mapping[str, float]) -> dict[str, float]:
    """The weights under which the written orders are likeliest, held near `prior`."""
    names = list(documents[0])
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


def _excerpt(signals: Parts) -> list[Floats]:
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
