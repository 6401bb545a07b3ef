"""How alike in meaning nearby sentences are, for languages that have no fine-tuned encoder."""

from collections import Counter

import numpy as np

from segue.annotation.entity_grid import Grid, grid_from_rows
from segue.annotation.normalise import normalise
from segue.annotation.word_vectors import unit_rows
from segue.core.arrays import Floats
from segue.core.document import Document
from segue.languages import ENGLISH, Language
from segue.pretrained.multilingual import MAX_PIECES, WIDTH, sentence_vector
from segue.pretrained.rows import MULTILINGUAL, Pretrained
from segue.signals.grid.extensions.extension import Extension
from segue.signals.representation import Joined, Representation
from segue.signals.similarity import Similarity, adjacent_cosine

_REACHES = {"likeness to the sentence before": 1, "likeness to the sentences before": 8}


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


def _centred_vectors(document: Document) -> Floats:
    """What all of a text's sentences share says nothing of their order."""
    texts = (normalise(text[: 16 * MAX_PIECES]) for text in document.texts)
    vectors = np.array(list(map(sentence_vector, texts)), np.float64).reshape(-1, WIDTH)
    return vectors - vectors.sum(axis=0) / max(len(vectors), 1)
