"""Discourse relations within each sentence, and between any two that might be neighbours."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segue.annotation.discourse.classifier import Classifier
from segue.annotation.discourse.explicit import arguments, candidates, connective_features
from segue.annotation.discourse.implicit import pair_features, profile, side_features
from segue.core.arrays import Arrays, Ints
from segue.core.document import Document, Token

SENSES = ("Temporal", "Contingency", "Comparison", "Expansion", "EntRel", "NoRel")
"""A connective has one of the first four. The last two: a shared entity alone, and no relation."""
WEIGHTS = Path(__file__).with_name("weights.npz")


class Explicit(NamedTuple):
    """A connective with its sense, an index into `SENSES`. All else indexes a sentence's tokens."""

    connective: range
    sense: int
    arg1: frozenset[int] | None
    """None where it is the sentence before, whichever that is."""
    arg2: frozenset[int]


@cache
def bundled_arrays() -> Arrays:
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        return dict(arrays)


class DiscourseParser:
    def __init__(self, arrays: Arrays) -> None:
        self.connectives = frozenset(arrays["connectives"].tolist())
        self.usage, self.sense, self.reach, self.implicit = (
            Classifier(arrays, name) for name in ("usage", "sense", "reach", "implicit")
        )

    def explicit(self, tokens: Sequence[Token]) -> list[Explicit]:
        relations = []
        for span in candidates(tokens, self.connectives):
            features = connective_features(span, tokens)
            if self.usage.scores(features).argmax():
                sense = int(self.sense.scores(features).argmax())
                arg1, arg2 = arguments(span, tokens)
                reaches_back = not arg1 or self.reach.scores(features).argmax()
                relations.append(Explicit(span, sense, None if reaches_back else arg1, arg2))
        return relations


class Relations:
    """One document's relations. Nothing here knows the order of its sentences."""

    def __init__(self, document: Document, parser: DiscourseParser) -> None:
        self.explicit = [parser.explicit(sentence.tokens) for sentence in document.sentences]
        self._profiles = [profile(sentence) for sentence in document.sentences]
        self._as_first, self._as_second = (
            [parser.implicit.scores(side_features(own, side)) for own in self._profiles]
            for side in (1, 2)
        )
        self._pair_scores = cache(parser.implicit.scores)
        self._signalled = [
            next((r.sense for r in own if r.arg1 is None), None) for own in self.explicit
        ]

    def implicit(self, first: int, second: int) -> int:
        pair = self._pair_scores(pair_features(self._profiles[first], self._profiles[second]))
        return int((self._as_first[first] + self._as_second[second] + pair).argmax())

    def between(self, pairs: Ints) -> Ints:
        """For each (i, j), the sense that would join them if j came directly after i."""
        senses = (
            self.implicit(i, j) if self._signalled[j] is None else self._signalled[j]
            for i, j in pairs.tolist()
        )
        return np.fromiter(senses, np.int64, len(pairs))
