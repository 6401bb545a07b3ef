"""Logistic regression on a rule's candidates, scaled so that its severity follows its precision."""

import zlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from segue.core.findings import SUGGESTION_FROM, WARNING_FROM

_FOLDS, _SUGGESTS_BELOW = 5, 0.22
# A writer's text is as often a draft as its revision, so the two share the weight of one.
_SOURCE_WEIGHTS = {"draft": 1.0, "revised": 0.25, "published": 0.25}


class Example(NamedTuple):
    work: str
    source: str
    """draft, revised, published or planted"""
    place: Hashable
    """Of the candidates at one place, only the best is reported."""
    evidence: Mapping[str, float]
    is_fault: bool
    weight: float = 1.0


def fit(
    rule: str, examples: Sequence[Example], cost: float = 0.3, warns_from: float = 0.55
) -> dict[str, float]:
    """The weights by name, with `bias`. Prints what they find in works that they have not seen.

    A candidate whose chance is `warns_from` becomes a warning. Most warnings lie well above that,
    so that as a whole they are right as often as their severity promises.
    """
    names = sorted({name for example in examples for name in example.evidence})
    inputs = np.array([[e.evidence.get(name, 0) for name in names] for e in examples], float)
    labels = np.array([e.is_fault for e in examples])
    shares = np.array([e.weight * _SOURCE_WEIGHTS.get(e.source, 1) for e in examples])
    folds = np.array([zlib.crc32(e.work.encode()) % _FOLDS for e in examples])
    # Rare signs would get huge weights if they were scaled up to the others.
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.5)
    inputs = (inputs - mean) / spread

    def fitted(rows: np.ndarray) -> LogisticRegression:
        model = LogisticRegression(C=cost, max_iter=500)
        return model.fit(inputs[rows], labels[rows], shares[rows])

    unseen = np.zeros(len(examples))
    for fold in range(_FOLDS):
        unseen[folds == fold] = fitted(folds != fold).decision_function(inputs[folds == fold])
    places = {examples[at][:3]: at for at in np.argsort(unseen) if examples[at].source != "planted"}
    best = np.array(list(places.values()))
    scale = LogisticRegression(C=100).fit(unseen[best, None], labels[best], shares[best])
    chances = scale.predict_proba(unseen[best, None])[:, 1]
    suggests_from = warns_from - _SUGGESTS_BELOW
    for least in (warns_from, suggests_from):
        flagged = Counter(
            "right" if labels[at] else examples[at].source for at in best[chances >= least]
        )
        print(
            f"{rule} from {least:.2f}: of {labels[best].sum()} faults, "
            f"{dict(sorted(flagged.items()))}"
        )
    true, stated = logit([suggests_from, warns_from]), logit([SUGGESTION_FROM, WARNING_FROM])
    stretch, shift = np.polyfit(true, stated, 1)
    model, slope = fitted(folds >= 0), stretch * scale.coef_[0, 0]
    weights = slope * model.coef_[0] / spread
    bias = slope * model.intercept_[0] + stretch * scale.intercept_[0] + shift - weights @ mean
    return dict(zip([*names, "bias"], np.round([*weights, bias], 3).tolist(), strict=True))
