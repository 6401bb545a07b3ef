"""Decides between a rule's candidates, with weights that the model has learned.

The tables weigh every candidate. With a language model they only propose a few, which it then
reads in their context.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from scipy.special import expit, logit

from segue.core.arrays import Floats, arrays_under
from segue.core.findings import SUGGESTION_FROM
from segue.diagnosis.draft import Draft
from segue.progress import steps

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
    """Above it a candidate becomes a suggestion."""
    screen: float = -np.inf
    """For the context: the tables' odds above which a candidate is worth reading."""

    def odds(self, features: Features) -> Floats:
        columns = [features[name] for name in self.names]
        inputs = np.column_stack([*columns, np.ones(len(columns[0]))])
        return np.hstack([inputs, np.maximum(inputs @ self.hidden, 0)]) @ self.weights

    @classmethod
    def of(cls, draft: Draft, key: str) -> Self | None:
        """The model's own for "rule/tables" or "rule/context", if it has one."""
        if not (own := arrays_under(f"{key}/", draft.evidence.weights)):
            return None
        names, threshold, screen = (own[part].tolist() for part in ("names", "threshold", "screen"))
        return cls(names, own["hidden"], own["weights"], threshold, screen)


@dataclass(frozen=True)
class Search(Generic[C]):
    """A rule's candidates, in the text's order, and the evidence on them."""

    rule: str
    candidates: Callable[[Draft], Iterator[C]]
    tables: Callable[[Draft, Sequence[C]], Features] | None = None
    context: Callable[[Draft, C], Mapping[str, float]] | None = None

    def found(self, draft: Draft) -> Iterator[tuple[C, float]]:
        """Each sentence's best candidate, if it passes, with the chance that it is a fault."""
        reader = (
            Classifier.of(draft, f"{self.rule}/context") if self.context and draft.context else None
        )
        classifier = reader or Classifier.of(draft, f"{self.rule}/tables")
        if not classifier:
            return
        if reader:
            proposed = self.proposed(draft, reader.screen, READ_A_SENTENCE)
            scored = [
                (candidate, float(reader.odds(self.read(draft, candidate, odds))[0]))
                for candidate, odds in steps(proposed)
            ]
        else:
            scored = self.proposed(draft, classifier.threshold, 1)
        for candidate, odds in _best_of_each_sentence(scored, classifier.threshold, 1):
            chance = expit(odds - classifier.threshold + logit(SUGGESTION_FROM))
            yield candidate, round(float(chance), 3)

    def is_fitted(self, draft: Draft) -> bool:
        stage = "tables" if self.tables else "context"
        return f"{self.rule}/{stage}/weights" in draft.evidence.weights

    def odds(self, draft: Draft, candidates: Sequence[C]) -> Floats:
        """By the tables."""
        classifier = Classifier.of(draft, f"{self.rule}/tables")
        assert classifier and self.tables
        return classifier.odds(self.tables(draft, candidates))

    def proposed(self, draft: Draft, above: float, most: int) -> list[tuple[C, float]]:
        """Each sentence's best candidates by the tables, with their odds."""
        every = (c for c in self.candidates(draft) if c.sentence in draft.focus)
        if not self.tables:
            return [(candidate, 0.0) for candidate in every]
        passed: list[tuple[C, float]] = []
        for some in steps(iter(lambda: list(islice(every, _CANDIDATES_AT_ONCE)), [])):
            odds = self.odds(draft, some).tolist()
            passed += _best_of_each_sentence(zip(some, odds, strict=True), above, most)
        return _best_of_each_sentence(passed, above, most)

    def read(self, draft: Draft, candidate: C, odds: float) -> Features:
        assert self.context
        features = {"tables": odds, **self.context(draft, candidate)}
        return {name: np.array([value]) for name, value in features.items()}


def columns(rows: Iterable[Mapping[str, float]]) -> dict[str, Floats]:
    rows = list(rows)
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _best_of_each_sentence(
    scored: Iterable[tuple[C, float]], above: float, most: int
) -> list[tuple[C, float]]:
    return [
        pair
        for _, own in groupby(scored, key=lambda pair: pair[0].sentence)
        for pair in sorted(own, key=lambda pair: -pair[1])[:most]
        if pair[1] > above
    ]
