"""The language model's view of a document, as the rules ask for it."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.core.evidence import Passage
from segue.core.lazy import cached_property
from segue.pretrained.decoder.run import Chain
from segue.scorers.default.evidence import Asked, ContextEvidence
from segue.scorers.default.probes import PROBES


class DocumentContext:
    def __init__(self, evidence: ContextEvidence) -> None:
        self._evidence, self._reader = evidence, evidence.reader

    def soundness(self, sentence: int) -> dict[str, float]:
        [odds] = self._evidence.probes.odds(self._reader.read([self._asked[sentence]]))
        return dict(zip(PROBES, odds.tolist(), strict=True))

    def log_probabilities(self, passages: Sequence[Passage]) -> Floats:
        read = self._reader.model.read(list(map(self._chain, passages)))
        return np.array([prediction.log_probabilities.sum() for prediction in read], float)

    def _chain(self, passage: Passage) -> Chain:
        return (self._reader.lead, *(self._reader.model.clipped(f" {piece}") for piece in passage))

    @cached_property
    def _asked(self) -> list[Asked]:
        tokens = self._evidence.tokens
        return self._reader.asked(tokens, self._evidence.places(len(tokens)))
