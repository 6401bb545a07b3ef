"""Examples for the judges of each stage, their weights, and their thresholds."""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from diskcache import Cache
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from recipes.rules.documents import Source
from recipes.rules.planting import RULE_OF, Planted
from segue.core.arrays import Floats
from segue.core.cache import cache_folder
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import WEIGHTS, Judge, Search, Stage, judges
from segue.diagnosis.placements import Placement
from segue.diagnosis.rules import all_rules
from segue.memory import remembering
from segue.model import Model
from segue.threads import one_blas_thread

_MODULES = (import_module(rule.check.__module__) for rule in all_rules().values())
SEARCHES: dict[str, Search[Any]] = {
    m.SEARCH.rule: m.SEARCH for m in _MODULES if hasattr(m, "SEARCH")
}
_UNITS, _NETWORKS = 16, 3

FALSE_ALARMS = {
    "misplaced-sentence": 0.22,
    "misplaced-paragraph": 0.1,
    "off-topic": 0.1,
    "unclear-reference": 0.1,
    "wrong-connective": 0.1,
    "abrupt-shift": 0.03,
    "garbled": 0.03,
}
"""What each rule may find in 1,000 words of sound development text."""


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--cache", type=Path, default=cache_folder() / "rules")
    return parser


@contextmanager
def kept_readings(folder: Path) -> Iterator[None]:
    """Parses, vectors and the language model's readings stay on disk. None of them depends on
    what a recipe fits, so a second run reads only what is new."""
    store = Cache(folder, size_limit=2**33, sqlite_synchronous=0)
    with store, remembering(store, "bundled"), one_blas_thread():
        yield


@dataclass
class Examples:
    """Candidates of one rule at one stage."""

    names: list[str] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)
    labels: list[bool] = field(default_factory=list)
    spots: list[tuple[str, str, int]] = field(default_factory=list)
    """The document, the fault that was planted in it if any, and the sentence."""

    def add(
        self, features: dict[str, Floats], labels: Iterable[bool], spots: Iterable[Any]
    ) -> None:
        self.names = list(features)
        self.rows.append(np.column_stack(list(features.values())).astype(np.float32))
        self.labels += labels
        self.spots += spots

    def odds(self, judge: Judge) -> Floats:
        return judge.odds(dict(zip(self.names, np.vstack(self.rows).T, strict=True)))


def draft_of(model: Model, source: Source) -> Draft:
    return Draft(model.assess_records([source.record])[0], source.record, model.language)


def is_cure(candidate: Any, planted: Planted, sound: Draft) -> bool:
    """Whether a candidate of the fault's own rule names the fault, and for a move, undoes it."""
    if not isinstance(candidate, Placement):
        phrase = getattr(candidate, "phrase", planted.words)
        return (
            candidate.sentence == planted.at[0]
            and planted.words.split()[-1:] == phrase.split()[-1:]
        )
    order = candidate.move.apply(len(planted.sentences))
    if [planted.sentences[index] for index in order] != sound.document.texts:
        return False
    to, length = candidate.move.to, candidate.move.length
    return (candidate.gap_before, candidate.gap_after) == tuple(sound.gaps[[to, to + length]])


def gather(
    examples: dict[str, Examples],
    stage: Stage,
    draft: Draft,
    rules: Iterable[str],
    name: str,
    planted: Planted | None,
    sound: Draft,
    share: float = 1.0,
) -> None:
    """Adds the candidates in the draft's focus that reach this stage: the cures, and a share of
    the rest."""
    rng = np.random.default_rng(len(draft.editor.source))
    for rule in rules:
        search = SEARCHES[rule]
        if not getattr(search, stage):
            continue
        is_own = planted is not None and RULE_OF[planted.kind] == rule
        cures = {
            candidate: bool(planted and is_own and is_cure(candidate, planted, sound))
            for candidate in search.candidates(draft)
            if candidate.sentence in draft.focus
        }
        is_many = rule.startswith("misplaced")
        drawn = [c for c, cure in cures.items() if cure or not is_many or rng.random() < share]
        candidates, odds = search.reaching(draft, stage, drawn) if drawn else ([], np.zeros(0))
        if candidates:
            examples.setdefault(rule, Examples()).add(
                dict(search.features(draft, stage, candidates, odds)),
                (cures[candidate] for candidate in candidates),
                ((name, planted.kind if planted else "", c.sentence) for c in candidates),
            )


def fit_networks(examples: Examples, penalty: float) -> Judge:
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
    return Judge(examples.names, np.hstack(hidden), flat)


def fit_linear(examples: Examples, cost: float) -> Judge:
    inputs, mean, scale = _standardised(examples)
    fitted = LogisticRegression(C=cost, max_iter=500).fit(inputs, examples.labels)
    weights = fitted.coef_[0] / scale
    constant = fitted.intercept_[0] - mean @ weights
    return Judge(examples.names, np.zeros((len(mean) + 1, 0)), np.append(weights, constant))


def with_threshold(judge: Judge, examples: Examples, allowed: float, each: int = 1) -> Judge:
    """So that `allowed` candidates pass in the sound documents, of at most `each` a sentence."""
    by_sentence = defaultdict(list)
    for spot, odds in zip(examples.spots, examples.odds(judge), strict=True):
        if not spot[1]:
            by_sentence[spot].append(odds)
    alarms = sorted((o for own in by_sentence.values() for o in sorted(own)[-each:]), reverse=True)
    return replace(judge, threshold=float(np.interp(allowed - 0.5, range(len(alarms)), alarms)))


def save(fitted: dict[str, Judge]) -> None:
    arrays = {
        f"{key}/{part}": np.asarray(value)
        for key, judge in sorted((judges() | fitted).items())
        for part, value in vars(judge).items()
    }
    np.savez_compressed(WEIGHTS, **arrays)
    judges.cache_clear()


def _standardised(examples: Examples) -> Sequence[Floats]:
    rows = np.vstack(examples.rows)
    mean, scale = rows.mean(axis=0), rows.std(axis=0)
    scale[scale < 1e-6] = np.inf
    return (rows - mean) / scale, mean, scale
