"""Pinned word vectors: MiniLM's word pieces, or those of a spaCy package."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from segue.core.arrays import Floats
from segue.languages import Language
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MINILM, Pretrained
from segue.pretrained.word_pieces import split_pieces, word_embeddings

_MOST_PIECES = 16


def word_vectors(words: Sequence[str], language: Language) -> Floats:
    """A unit vector for each word, in any letter case, or zeros if the word is unknown."""
    package = language.word_vectors
    return unit_rows(_from_package(words, package) if package else _from_pieces(words))


def vectors_row(language: Language) -> Pretrained:
    return language.word_vectors or MINILM


def unit_rows(rows: Floats) -> Floats:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)


def _from_pieces(words: Sequence[str]) -> Floats:
    table, pieces = word_embeddings(MINILM), split_pieces(words, _MOST_PIECES)[0]
    sums = [(table[ids[1:-1]] - _mean_piece()).sum(axis=0) for ids in pieces]
    return np.array(sums).reshape(len(words), table.shape[1])


@cache
def _mean_piece() -> Floats:
    """What all words share is taken off, or any two would look related."""
    return word_embeddings(MINILM).mean(axis=0)


def _from_package(words: Sequence[str], package: Pretrained) -> Floats:
    from spacy.strings import get_string_id

    row_of, table = _load(package)

    def row(word: str) -> int:
        keys = map(get_string_id, (word.lower(), word.capitalize(), word.upper()))
        return next((row_of[key] for key in keys if key in row_of), -1)

    return table[np.array([row(word) for word in words], dtype=np.int64)]


@cache
def _load(package: Pretrained) -> tuple[dict[int, int], Floats]:
    """Only the vectors are read, which is far quicker than loading the pipeline."""
    from srsly import read_msgpack

    folder = folder_of(package) / "vocab"
    table = np.load(folder / "vectors", allow_pickle=False)
    centred = np.vstack([table - table.mean(axis=0), np.zeros_like(table[:1])])
    return read_msgpack(folder / "key2row"), centred
