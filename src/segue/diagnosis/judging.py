"""Decides between a rule's candidates, with weights that were learned from planted faults.

The tables judge every candidate. With a language model they only propose a few, which it then
reads in their context.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from scipy.special import expit

from segue.core.arrays import Floats
from segue.diagnosis.draft import Draft
from segue.progress import steps

WEIGHTS = Path(__file__).with_name("judges.npz")
_CANDIDATES_AT_ONCE = 4000
READ_A_SENTENCE = 4

Features = Mapping[str, Floats]


class Candidate(Protocol):
    @property
    def sentence(self) -> int: ...


class Spot(NamedTuple):
    """A candidate that is just a sentence."""

    sentence: int


C = TypeVar("C", bound=Candidate)


@dataclass(frozen=True)
class Classifier:
    """Log odds from features: linear, plus one hidden layer where there was data enough."""

    names: Sequence[str]
    hidden: Floats
    """Features and a constant, by units."""
    weights: Floats
    """Of the features, a constant, and the hidden units."""
    threshold: float = 0.0
    """Above it a candidate becomes a finding."""
    screen: float = -np.inf
    """For a judge of the context: the tables' odds above which a candidate is worth reading."""

    def odds(self, features: Features) -> Floats:
        columns = [features[name] for name in self.names]
        inputs = np.column_stack([*columns, np.ones(len(columns[0]))])
        return np.hstack([inputs, np.maximum(inputs @ self.hidden, 0)]) @ self.weights


@cache
def judges() -> dict[str, Classifier]:
    """By "rule/tables" or "rule/context"."""
    with np.load(WEIGHTS) as arrays:
        return {
            key: Classifier(
                arrays[f"{key}/names"].tolist(),
                arrays[f"{key}/hidden"],
                arrays[f"{key}/weights"],
                float(arrays[f"{key}/threshold"]),
                float(arrays[f"{key}/screen"]),
            )
            for key in {name.rpartition("/")[0] for name in arrays}
        }


@dataclass(frozen=True)
class Search(Generic[C]):
    """A rule's candidates, in the text's order, and the evidence on them."""

    rule: str
    candidates: Callable[[Draft], Iterator[C]]
    tables: Callable[[Draft, Sequence[C]], Features] | None = None
    context: Callable[[Draft, C], Mapping[str, float]] | None = None

    def found(self, draft: Draft) -> Iterator[tuple[C, float]]:
        """Each sentence's best candidate, if it passes, with a confidence that is 0.5 at the
        threshold."""
        reader = judges().get(f"{self.rule}/context") if draft.context else None
        judge = reader or judges().get(f"{self.rule}/tables")
        if not judge or draft.language.code != "en" or (self.tables and not draft.pair_evidence):
            return
        if reader:
            proposed = self.proposed(draft, reader.screen, READ_A_SENTENCE)
            scored = [
                (candidate, float(reader.odds(self.read(draft, candidate, odds))[0]))
                for candidate, odds in steps(proposed)
            ]
        else:
            scored = self.proposed(draft, judge.threshold, 1)
        for candidate, odds in _best_of_each_sentence(scored, judge.threshold, 1):
            yield candidate, round(float(expit(odds - judge.threshold)), 3)

    def proposed(self, draft: Draft, above: float, most: int) -> list[tuple[C, float]]:
        """Each sentence's best candidates by the tables, with their odds."""
        every = (c for c in self.candidates(draft) if c.sentence in draft.focus)
        if not self.tables:
            return [(candidate, 0.0) for candidate in every]
        judge, passed = judges()[f"{self.rule}/tables"], list[tuple[C, float]]()
        for some in steps(iter(lambda: list(islice(every, _CANDIDATES_AT_ONCE)), [])):
            odds = judge.odds(self.tables(draft, some)).tolist()
            passed += _best_of_each_sentence(zip(some, odds, strict=True), above, most)
        return _best_of_each_sentence(passed, above, most)

    def read(self, draft: Draft, candidate: C, odds: float) -> Features:
        assert self.context
        features = {"tables": odds, **self.context(draft, candidate)}
        return {name: np.array([value]) for name, value in features.items()}


def _best_of_each_sentence(
    scored: Iterable[tuple[C, float]], above: float, most: int
) -> list[tuple[C, float]]:
    return [
        pair
        for _, own in groupby(scored, key=lambda pair: pair[0].sentence)
        for pair in sorted(own, key=lambda pair: -pair[1])[:most]
        if pair[1] > above
    ]
