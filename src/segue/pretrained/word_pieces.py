"""Word pieces, and the files of MiniLM that Segue uses unchanged."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.pretrained.hub import HubModel

MINILM = HubModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "SEGUE_MINILM_DIR",
)
base_file = MINILM.file


def split_pieces(
    texts: Sequence[str], limit: int, model: HubModel = MINILM
) -> tuple[list[Ints], list[bool]]:
    """Each text's piece ids, and whether it was over `limit` and so lost its middle."""
    pieces: list[Ints] = []
    shortened = []
    tail = limit // 4
    for text in texts:
        ids = model.tokenizer.encode(text).ids
        shortened.append(len(ids) > limit)
        if shortened[-1]:
            ids = [*ids[: limit - tail], *ids[-tail:]]
        pieces.append(np.array(ids, dtype=np.int64))
    return pieces, shortened


@cache
def word_embeddings() -> Floats:
    """Fine-tuning leaves them unchanged, so they come from the base model."""
    return MINILM.weights.get_tensor("embeddings.word_embeddings.weight")
