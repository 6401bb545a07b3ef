"""How alike in meaning nearby sentences are, for languages that have no fine-tuned encoder."""

from collections import Counter
from functools import lru_cache

import numpy as np

from segue.annotation.entity_grid import Grid, grid_from_rows
from segue.annotation.normalise import normalise
from segue.annotation.word_vectors import unit_rows
from segue.core.arrays import Floats
from segue.core.document import Document
from segue.languages import ENGLISH, Language
from segue.pretrained.encoder.network import encoder
from segue.pretrained.loading import tokenizer_of
from segue.pretrained.rows import MULTILINGUAL, Pretrained
from segue.signals.grid.extensions.extension import Extension
from segue.signals.representation import Joined, Representation
from segue.signals.similarity import Similarity, adjacent_cosine

_REACHES = {"likeness to the sentence before": 1, "likeness to the sentences before": 8}
MAX_PIECES = 128
_ENCODER = encoder(MULTILINGUAL, (6,), exact=True)  # the middle layer tells neighbours best
_CACHED_SENTENCES = 1 << 15  # training reads each text twice


class SentenceVectors(Extension):
    name = "sentence-vectors"

    @classmethod
    def supports(cls, language: Language) -> bool:
        return language is not ENGLISH

    @property
    def pretrained(self) -> Pretrained:
        return MULTILINGUAL

    def represent(self, document: Document) -> Representation:
        n, likeness = len(document), adjacent_cosine(_centred_vectors(document)).likeness
        return Joined([Similarity(name, n, likeness, to, n - 1) for name, to in _REACHES.items()])

    def grid(self, document: Document) -> Grid:
        vectors, name = unit_rows(_centred_vectors(document)), next(iter(_REACHES))
        values = [f"{cosine:+.2f}" for cosine in (vectors[:-1] * vectors[1:]).sum(axis=1)]
        rows = [{name: number} if number else {} for number in range(len(document))]
        return grid_from_rows(rows, Counter([name] * len(values)), ("-", *values))


@lru_cache(_CACHED_SENTENCES)
def sentence_vector(text: str) -> Floats:
    """The mean over its first `MAX_PIECES` word pieces."""
    return _ENCODER.states(tokenizer_of(MULTILINGUAL).encode(text).ids[:MAX_PIECES])[0].mean(axis=0)


def _centred_vectors(document: Document) -> Floats:
    """What all of a text's sentences share says nothing of their order."""
    texts = (normalise(text[: 16 * MAX_PIECES]) for text in document.texts)
    vectors = np.array(list(map(sentence_vector, texts)), np.float64)
    vectors = vectors.reshape(-1, _ENCODER.shape.width)
    return vectors - vectors.sum(axis=0) / max(len(vectors), 1)
