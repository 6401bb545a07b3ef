"""Decides between a rule's candidates, with weights that were learned from planted faults.

The cheap evidence judges every candidate. With a language model, its reading of the text as
written then picks a few, and only those are rescored.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice
from pathlib import Path
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

import numpy as np
from scipy.special import expit

from segue.core.arrays import Floats
from segue.diagnosis.draft import Draft
from segue.progress import steps

WEIGHTS = Path(__file__).with_name("judges.npz")
_CANDIDATES_AT_ONCE = 4000
RESCORED_A_SENTENCE = 3

Features = Mapping[str, Floats]
Stage = Literal["tables", "reading", "rescoring"]
STAGES: tuple[Stage, ...] = ("tables", "reading", "rescoring")


class Candidate(Protocol):
    @property
    def sentence(self) -> int: ...


class Spot(NamedTuple):
    """A candidate that is just a sentence."""

    sentence: int


C = TypeVar("C", bound=Candidate)


@dataclass(frozen=True)
class Judge:
    """Log odds from features: linear, plus one hidden layer where there was data enough."""

    names: Sequence[str]
    hidden: Floats
    """Features and a constant, by units."""
    weights: Floats
    """Of the features, a constant, and the hidden units."""
    threshold: float = 0.0
    """Above it a candidate becomes a finding, or goes on to be rescored."""

    def odds(self, features: Features) -> Floats:
        columns = [features[name] for name in self.names]
        inputs = np.column_stack([*columns, np.ones(len(columns[0]))])
        return np.hstack([inputs, np.maximum(inputs @ self.hidden, 0)]) @ self.weights


@cache
def judges() -> dict[str, Judge]:
    """By "rule/stage"."""
    with np.load(WEIGHTS) as arrays:
        return {
            key: Judge(
                arrays[f"{key}/names"].tolist(),
                arrays[f"{key}/hidden"],
                arrays[f"{key}/weights"],
                float(arrays[f"{key}/threshold"]),
            )
            for key in {name.rpartition("/")[0] for name in arrays}
        }


@dataclass(frozen=True)
class Search(Generic[C]):
    """A rule's candidates, in the text's order, and the evidence on them at each stage."""

    rule: str
    candidates: Callable[[Draft], Iterator[C]]
    tables: Callable[[Draft, Sequence[C]], Features] | None = None
    reading: Callable[[Draft, Sequence[C]], Features] | None = None
    rescoring: Callable[[Draft, Sequence[C]], Features] | None = None

    def found(self, draft: Draft) -> Iterator[tuple[C, float]]:
        """Each sentence's best candidate, if it passes, with a confidence that is 0.5 at the
        threshold."""
        if not (stages := self._stages(draft)):
            return
        judge = judges()[f"{self.rule}/{stages[-1]}"]
        every = (c for c in self.candidates(draft) if c.sentence in draft.focus)
        passed: list[tuple[C, float]] = []
        while some := list(islice(every, _CANDIDATES_AT_ONCE)):
            candidates, odds = self.reaching(draft, stages[-1], some)
            if candidates:
                odds = judge.odds(self.features(draft, stages[-1], candidates, odds))
                passed += _above(judge.threshold, candidates, odds)
        for candidate, best in _best_of_each_sentence(passed, 1):
            yield candidate, round(float(expit(best - judge.threshold)), 3)

    def reaching(self, draft: Draft, stage: Stage, candidates: list[C]) -> tuple[list[C], Floats]:
        """The candidates that a stage gets to see, with their odds so far."""
        odds, threshold = np.zeros(len(candidates)), -np.inf
        for earlier in steps(STAGES[: STAGES.index(stage)]):
            if judge := judges().get(f"{self.rule}/{earlier}"):
                odds = judge.odds(self.features(draft, earlier, candidates, odds))
                threshold = judge.threshold
        if stage != "rescoring":
            return candidates, odds
        best = _best_of_each_sentence(_above(threshold, candidates, odds), RESCORED_A_SENTENCE)
        return [candidate for candidate, _ in best], np.array([own for _, own in best])

    def features(self, draft: Draft, stage: Stage, candidates: list[C], odds: Floats) -> Features:
        return {"odds so far": odds, **getattr(self, stage)(draft, candidates)}

    def _stages(self, draft: Draft) -> list[Stage]:
        if draft.language.code != "en" or (self.tables and not draft.pair_evidence):
            return []
        possible = STAGES if draft.context else STAGES[:1]
        return [stage for stage in possible if f"{self.rule}/{stage}" in judges()]


def _above(threshold: float, candidates: list[C], odds: Floats) -> list[tuple[C, float]]:
    return [(c, own) for c, own in zip(candidates, odds.tolist(), strict=True) if own > threshold]


def _best_of_each_sentence(scored: Sequence[tuple[C, float]], most: int) -> list[tuple[C, float]]:
    return [
        pair
        for _, own in groupby(scored, key=lambda pair: pair[0].sentence)
        for pair in sorted(own, key=lambda pair: -pair[1])[:most]
    ]
