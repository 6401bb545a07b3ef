"""Two German sentences -> one vector, by German BERT, unchanged.

Its pretraining asked whether one passage follows another, and its pooled vector holds the answer.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from segue.annotation.normalise import normalise
from segue.core.arrays import Floats, Ints
from segue.pretrained.encoder.network import encoder
from segue.pretrained.rows import GERMAN_BERT
from segue.pretrained.word_pieces import split_pieces
from segue.threads import in_threads

MAX_PIECES = 64
_BERT = encoder(GERMAN_BERT)
WIDTH = _BERT.shape.width
_CACHED_PAIRS = 1 << 14  # training and evaluation come back to a pair


def sentence_pieces(texts: Sequence[str]) -> list[Ints]:
    return split_pieces(list(map(normalise, texts)), MAX_PIECES, GERMAN_BERT)[0]


def pair_vectors(pieces: Sequence[Ints], pairs: Ints) -> Floats:
    """Each pair is read alone, so its vector knows nothing of where the two sentences stand."""
    keys = [(tuple(pieces[i].tolist()), tuple(pieces[j].tolist())) for i, j in pairs.tolist()]
    vectors = in_threads(lambda key: _read(*key), keys)
    return np.array(vectors, dtype=np.float64).reshape(-1, WIDTH)


@lru_cache(_CACHED_PAIRS)
def _read(first: tuple[int, ...], second: tuple[int, ...]) -> Floats:
    return _BERT.head(_BERT.states(first, second)[0][0])
