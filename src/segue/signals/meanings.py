"""MiniLM's own vectors. Those of `light` are tuned for order, and tell subjects apart worse."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from segue.caching import cached
from segue.core.arrays import Floats
from segue.pretrained.encoder.network import encoder
from segue.pretrained.rows import MINILM
from segue.pretrained.word_pieces import split_pieces
from segue.threads import in_threads

_MOST_PIECES = 128


def meanings(texts: Sequence[str]) -> Floats:
    """A unit vector for each."""
    return np.array(cached(f"mean of {MINILM.pin}", texts, lambda new: in_threads(_meaning, new)))


@lru_cache(maxsize=4000)
def _meaning(text: str) -> Floats:
    [pieces], _ = split_pieces([text], _MOST_PIECES, MINILM)
    vector = encoder(MINILM).states(pieces.tolist())[0].mean(axis=0)
    return vector / np.linalg.norm(vector)
