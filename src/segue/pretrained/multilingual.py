"""A sentence in any language -> a vector, by the lower half of multilingual MiniLM, unchanged.

Its middle layer tells neighbouring sentences better than its last. NumPy runs those layers straight
from the published weights, so that no graph has to be exported and shipped.
"""

from functools import cache, lru_cache

import numpy as np
from scipy.special import softmax

from segue.core.arrays import Floats
from segue.pretrained.loading import tokenizer_of, weights_of
from segue.pretrained.rows import MULTILINGUAL

WIDTH = 384
MAX_PIECES = 128
_LAYERS, _HEADS = 6, 12
_REMEMBERED_SENTENCES = 1 << 15  # training reads each text twice


@lru_cache(_REMEMBERED_SENTENCES)
def sentence_vector(text: str) -> Floats:
    """The mean over its first `MAX_PIECES` word pieces."""
    pieces = tokenizer_of(MULTILINGUAL).encode(text).ids[:MAX_PIECES]
    table = weights_of(MULTILINGUAL).get_slice("embeddings.word_embeddings.weight")
    states = np.vstack([table[piece : piece + 1] for piece in pieces])
    states += _tensor("embeddings.position_embeddings.weight")[: len(pieces)]
    states = _normed(states + _tensor("embeddings.token_type_embeddings.weight")[0], "embeddings")
    for number in range(_LAYERS):
        states = _layer(states, f"encoder.layer.{number}")
    return states.mean(axis=0)


def _layer(states: Floats, name: str) -> Floats:
    queries, keys, values = (
        _linear(states, f"{name}.attention.self.{part}").reshape(len(states), _HEADS, -1)
        for part in ("query", "key", "value")
    )
    scores = queries.swapaxes(0, 1) @ keys.transpose(1, 2, 0) / (WIDTH // _HEADS) ** 0.5
    attended = (softmax(scores, axis=-1) @ values.swapaxes(0, 1)).swapaxes(0, 1)
    output = f"{name}.attention.output"
    states = _normed(states + _linear(attended.reshape(states.shape), f"{output}.dense"), output)
    inner = _linear(states, f"{name}.intermediate.dense")
    inner *= (1 + np.tanh(0.7978846 * inner * (1 + 0.044715 * inner * inner))) / 2  # GELU
    return _normed(states + _linear(inner, f"{name}.output.dense"), f"{name}.output")


def _linear(states: Floats, name: str) -> Floats:
    return (_tensor(f"{name}.weight") @ states.T).T + _tensor(f"{name}.bias")


def _normed(states: Floats, name: str) -> Floats:
    centred = states - states.mean(axis=1, keepdims=True)
    scaled = centred / np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-12)
    return scaled * _tensor(f"{name}.LayerNorm.weight") + _tensor(f"{name}.LayerNorm.bias")


@cache
def _tensor(name: str) -> Floats:
    return weights_of(MULTILINGUAL).get_tensor(name)
