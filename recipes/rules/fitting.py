"""Examples for the classifiers of each stage, their weights, and their thresholds."""

import argparse
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from recipes.bundling import write_bundled
from recipes.rules.documents import Source
from recipes.rules.planting import RULE_OF, Planted
from segue.core.arrays import Floats
from segue.core.evidence import RULES_PREFIX
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import Classifier, Features, Search
from segue.diagnosis.placements import Placement
from segue.diagnosis.rules import (
    garbled,
    misplaced_paragraph,
    misplaced_sentence,
    unclear_reference,
)
from segue.diagnosis.shifts import SHIFTS
from segue.diagnosis.strays import INTRUDERS
from segue.model import Model
from segue.models.storage import read_bundled

SEARCHES: dict[str, Search[Any]] = {
    search.rule: search
    for search in (
        *(rule.SEARCH for rule in (misplaced_sentence, misplaced_paragraph, unclear_reference)),
        *(garbled.SEARCH, INTRUDERS, SHIFTS),
    )
}
"""Those that learn from planted faults. The others learn from drafts, in `realistic.py`."""
_UNITS, _NETWORKS = 16, 3

FALSE_ALARMS = {
    "misplaced-sentence": 0.22,
    "misplaced-paragraph": 0.15,
    "off-topic": 0.08,
    "unclear-reference": 0.1,
    "abrupt-shift": 0.03,
    "garbled": 0.03,
}
"""What each rule may find in 1,000 words of sound development text."""


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    return parser


class Spot(NamedTuple):
    document: str
    fault: str
    """The kind that was planted in it, if any."""
    sentence: int


@dataclass
class Examples:
    """Candidates of one rule, as one classifier sees them."""

    names: list[str] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)
    labels: list[bool] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    """How many candidates each stands for, where they were sampled."""

    def add(
        self, features: Features, labels: Sequence[bool], spots: Iterable[Spot], weight: float = 1
    ) -> None:
        self.names = list(features)
        self.rows.append(np.column_stack(list(features.values())).astype(np.float32))
        self.labels += labels
        self.spots += spots
        self.weights += [weight] * len(labels)

    def odds(self, classifier: Classifier) -> Floats:
        return classifier.odds(dict(zip(self.names, np.vstack(self.rows).T, strict=True)))


def draft_of(model: Model, source: Source) -> Draft:
    return Draft(model.assess_records([source.record])[0], source.record)


def is_cure(rule: str, planted: Planted, sound: Draft, candidate: Any) -> bool:
    """Whether a rule's candidate names the fault, and if it is a move, undoes it."""
    if rule != RULE_OF[planted.kind]:
        return False
    if not isinstance(candidate, Placement):
        phrase = getattr(candidate, "phrase", planted.words)
        is_named = phrase.startswith(planted.words) or phrase.endswith(planted.words)
        return candidate.sentence == planted.at[0] and is_named
    order = candidate.move.apply(len(planted.sentences))
    if [planted.sentences[index] for index in order] != sound.document.texts:
        return False
    to, length = candidate.move.to, candidate.move.length
    return (candidate.gap_before, candidate.gap_after) == tuple(sound.gaps[[to, to + length]])


def fit_networks(examples: Examples, penalty: float) -> Classifier:
    """The mean of a few small networks, which is one wider network."""
    inputs, mean, scale = _standardised(examples)
    hidden, weights, constant = [], [], 0.0
    for seed in range(_NETWORKS):
        network = MLPClassifier(
            (_UNITS,),
            alpha=penalty,
            batch_size=512,
            learning_rate_init=3e-3,
            max_iter=20,
            random_state=seed,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            network.fit(inputs, examples.labels)
        first = network.coefs_[0] / scale[:, None]
        hidden.append(np.vstack([first, network.intercepts_[0] - mean @ first]))
        weights.append(network.coefs_[1][:, 0] / _NETWORKS)
        constant += network.intercepts_[1][0] / _NETWORKS
    flat = np.concatenate([np.zeros(len(mean)), [constant], *weights])
    return Classifier(examples.names, np.hstack(hidden), flat)


def fit_linear(examples: Examples, cost: float) -> Classifier:
    inputs, mean, scale = _standardised(examples)
    shares = np.array(examples.weights) / np.mean(examples.weights)
    fitted = LogisticRegression(C=cost, max_iter=500).fit(inputs, examples.labels, shares)
    weights = fitted.coef_[0] / scale
    constant = fitted.intercept_[0] - mean @ weights
    return Classifier(examples.names, np.zeros((len(mean) + 1, 0)), np.append(weights, constant))


def threshold_for(
    odds: Floats, spots: Sequence[Spot], weights: Sequence[float], allowed: float
) -> float:
    """The odds above which `allowed` sentences of the sound documents have a candidate."""
    best: dict[Spot, tuple[float, float]] = {}
    for spot, own in zip(spots, zip(odds, weights, strict=True), strict=True):
        if not spot.fault:
            best[spot] = max(own, best.get(spot, own))
    alarms, counts = np.array(sorted(best.values(), reverse=True)).T
    return float(np.interp(allowed, np.cumsum(counts) - counts / 2, alarms))


def with_threshold(classifier: Classifier, examples: Examples, allowed: float) -> Classifier:
    odds = examples.odds(classifier)
    return replace(
        classifier, threshold=threshold_for(odds, examples.spots, examples.weights, allowed)
    )


def save(name: str, fitted: dict[str, Classifier]) -> None:
    """Into the bundled model on whose evidence they were fitted."""
    state = read_bundled(name)
    arrays = {
        f"{RULES_PREFIX}{key}/{part}": np.asarray(value)
        for key, classifier in fitted.items()
        for part, value in vars(classifier).items()
    }
    write_bundled(replace(state, arrays=state.arrays | arrays), name)


def _standardised(examples: Examples) -> Sequence[Floats]:
    rows = np.vstack(examples.rows)
    mean, scale = rows.mean(axis=0), rows.std(axis=0)
    scale[scale < 1e-6] = np.inf
    return (rows - mean) / scale, mean, scale
