"""Word pieces, and the files of MiniLM that Segue uses unchanged."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.pretrained.loading import tokenizer_of, weights_of
from segue.pretrained.rows import MINILM, Pretrained


def split_pieces(
    texts: Sequence[str], limit: int, model: Pretrained = MINILM
) -> tuple[list[Ints], list[bool]]:
    """Each text's piece ids, and whether it was over `limit` and so lost its middle."""
    pieces: list[Ints] = []
    shortened = []
    tail = limit // 4
    for text in texts:
        ids = tokenizer_of(model).encode(text).ids
        shortened.append(len(ids) > limit)
        if shortened[-1]:
            ids = [*ids[: limit - tail], *ids[-tail:]]
        pieces.append(np.array(ids, dtype=np.int64))
    return pieces, shortened


@cache
def word_embeddings(row: Pretrained) -> Floats:
    """Fine-tuning leaves them unchanged, so they come from the base model."""
    return weights_of(row).get_tensor("embeddings.word_embeddings.weight")
