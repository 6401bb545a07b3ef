"""The learned mix of the evidence: a logistic regression on whether i comes before j."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, log_expit

from segue.core.arrays import Floats
from segue.core.errors import damaged
from segue.ordering.orderer import Orderer
from segue.ordering.sources.signs import Signs

Weights = Mapping[str, float]

SETTING = "sources"
SHIPPED = Path(__file__).with_name("weights.json")
PENALTY = 5.0
"""How many summaries it takes, roughly, to pull a weight away from where it started."""
_LARGEST = 1e9


@cache
def shipped_weights(tables_are_odds: bool) -> Weights:
    """There are two sets, as a model whose tables are odds deserves more trust than a grid."""
    return json.loads(SHIPPED.read_text(encoding="utf-8"))["odds" if tables_are_odds else "other"]


def own_weights(model: Orderer) -> Weights | None:
    """The weights that training left in the model's settings, if any."""
    if (own := model.settings.get(SETTING)) is None:
        return None
    weights = own.get("weights") if isinstance(own, dict) else None
    if not isinstance(weights, dict) or not all(
        isinstance(weight, int | float) and abs(weight) < _LARGEST for weight in weights.values()
    ):
        raise damaged(model.name, f"the setting {SETTING!r} lacks valid weights")
    return weights


def precedence(evidence: Signs, weights: Weights) -> Floats:
    """[i, j]: the probability that i comes before j."""
    return expit(sum(weights.get(name, 0.0) * table for name, table in evidence.items()))


def true_pairs(evidence: Signs, order: Sequence[int]) -> Signs:
    """The evidence for each pair of sentences, the earlier in `order` first."""
    earlier, later = np.array(order)[np.array(np.triu_indices(len(order), 1))]
    return {name: table[earlier, later] for name, table in evidence.items()}


def fit_weights(examples: Sequence[Signs], start: Weights, penalty: float = PENALTY) -> Weights:
    """Learn from each summary's `true_pairs`. Few examples leave the weights near `start`."""
    from scipy.optimize import minimize

    names = list(examples[0])
    rows = [np.column_stack([example[name] for name in names]) for example in examples]
    pairs = np.vstack(rows)
    shares = np.concatenate([np.full(len(own), 1 / len(own)) for own in rows])  # as tau counts them
    spread = np.sqrt(np.average(pairs**2, axis=0, weights=shares)) + 0.01
    origin = np.array([start.get(name, 0.0) for name in names])

    def loss(change: Floats) -> tuple[float, Floats]:
        odds = pairs @ (origin + change / spread)
        slope = penalty * change - (shares * expit(-odds)) @ pairs / spread
        return float(penalty * change @ change / 2 - shares @ log_expit(odds)), slope

    change = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, np.round(origin + change / spread, 4).tolist(), strict=True))
