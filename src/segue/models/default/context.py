"""The language model's view of a document, as the rules ask for it."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import logit

from segue.core.arrays import Floats
from segue.core.evidence import Passage
from segue.core.lazy import cached_property
from segue.models.calibration import TYPICAL_SCORE
from segue.models.default.evidence import Asked, ContextEvidence
from segue.models.default.signals import MEASURES, link_signs
from segue.models.light.evidence import Columns
from segue.pretrained.decoder.run import Chain


class DocumentContext:
    def __init__(self, evidence: ContextEvidence, links: Callable[[], Floats]) -> None:
        self._evidence, self._reader, self._links = evidence, evidence.reader, links

    def link_odds(self) -> Floats:
        return np.append(0, logit(self._links()) - logit(TYPICAL_SCORE))

    def written(self, sentences: Sequence[int]) -> Columns:
        return self._signs([self._asked[index] for index in sentences])

    def links(self, passages: Sequence[Passage]) -> Columns:
        asked: list[Asked] = []
        for passage in passages:
            *before, own = map(self._reader.tokens, passage)
            # After the neutral lead, a first sentence is also its own reading alone.
            start = self._reader.lead if before else self._reader.start
            asked.append(((start, *before, own), before[-1] if before else None))
        return self._signs(asked)

    def log_probabilities(self, passages: Sequence[Passage]) -> Floats:
        read = self._reader.model.read(list(map(self._chain, passages)))
        return np.array([prediction.log_probabilities.sum() for prediction in read], float)

    def _signs(self, asked: Sequence[Asked]) -> Columns:
        measured = dict(zip(MEASURES, self._evidence.measures_of(asked).T, strict=True))
        return link_signs(measured, np.array([parent is not None for _, parent in asked]))

    def _chain(self, passage: Passage) -> Chain:
        return (self._reader.lead, *(self._reader.model.clipped(f" {piece}") for piece in passage))

    @cached_property
    def _asked(self) -> list[Asked]:
        tokens = self._evidence.tokens
        return self._reader.asked(tokens, self._evidence.places(len(tokens)))
