"""Sentences -> vectors, by a pretrained encoder and what a model has trained on it."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segue.annotation.normalise import normalise
from segue.caching import cached
from segue.core.arrays import Arrays, Floats, Ints, arrays_under
from segue.core.errors import SetupError
from segue.pretrained.encoder.network import Encoder, encoder
from segue.pretrained.rows import Pretrained
from segue.pretrained.runtime import start_session
from segue.pretrained.word_pieces import split_pieces
from segue.threads import in_threads, one_blas_thread

ENCODER_FILE = "encoder.onnx"
MAX_ENCODED_PIECES = 128
FADING = 2.5
"""The pool over a sentence's opening gives a piece 1/e of the weight of one so much earlier."""


class Encoded(NamedTuple):
    vectors: Floats
    """For each sentence, a vector for its place beside one for its meaning."""
    pieces: list[Ints]
    shortened: list[bool]
    """Whether the middle of a very long sentence was left out."""
    roles: list[Floats]
    """For `pairs.alignment`, a row for each piece. A model that does not align has no columns."""

    @classmethod
    def joined(cls, parts: Sequence["Encoded"]) -> "Encoded":
        vectors, *lists = zip(*parts, strict=True)
        return cls(np.vstack(vectors), *(list(chain(*own)) for own in lists))

    def select(self, rows: Sequence[int]) -> "Encoded":
        return Encoded(
            self.vectors[list(rows)],
            [self.pieces[row] for row in rows],
            [self.shortened[row] for row in rows],
            [self.roles[row] for row in rows],
        )


class SentenceEncoder(ABC):
    """Runs each sentence alone: no work goes into padding, and the int8 graph's dynamic ranges
    cannot make a vector depend on its batch."""

    def __init__(self, row: Pretrained, weights: bytes) -> None:
        self._row, self._kind = row, f"vector {row.pin} {zlib.crc32(weights)}"

    @abstractmethod
    def vector(self, pieces: Sequence[int]) -> Floats:
        """Followed by the pieces' roles, if it has any."""

    @one_blas_thread()
    def encode(self, texts: Sequence[str]) -> Encoded:
        row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        pieces, shortened = split_pieces(
            list(map(normalise, row_of)), MAX_ENCODED_PIECES, self._row
        )

        vectors_of = partial(in_threads, self.vector)
        read = cached(self._kind, list(map(tuple, map(np.ndarray.tolist, pieces))), vectors_of)
        width = 2 * encoder(self._row).shape.width
        vectors = np.array([own.ravel()[:width] for own in read], np.float32).reshape(-1, width)
        roles = [
            own.ravel()[width:].reshape(len(ids), -1) for own, ids in zip(read, pieces, strict=True)
        ]
        distinct = Encoded(vectors, pieces, shortened, roles)
        return distinct.select([row_of[text] for text in texts])


class TunedEncoder(SentenceEncoder):
    """A model's own fine-tuned graph, over its row's word embeddings."""

    def __init__(self, row: Pretrained, graph: Path) -> None:
        super().__init__(row, graph.read_bytes())
        try:
            self._session = start_session(graph)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise SetupError(f"the encoder {graph} cannot be loaded: {error}") from error

    def vector(self, pieces: Sequence[int]) -> Floats:
        return self._session.run(None, {"words": encoder(self._row).words(pieces)})[0]


class PoolingEncoder(SentenceEncoder):
    """The row's lower layers, the last of them fine-tuned, and a model's own pooling.

    `recipes.multilingual.network` trains it, and says why it is built so.
    """

    def __init__(self, row: Pretrained, layers: int, arrays: Arrays) -> None:
        tuned, pooling = (arrays_under(part, arrays) for part in ("layers.", "pooling."))
        super().__init__(row, b"".join(own.tobytes() for _, own in sorted(pooling.items())))
        self._layers = Encoder(row, (layers,), tuned=tuned)
        self._weights = {name: own.astype(np.float32) for name, own in pooling.items()}

    def vector(self, pieces: Sequence[int]) -> Floats:
        [states] = self._layers.states(pieces)
        centred = states - self._weights["centre"]
        cues, mean = np.maximum(self._layer("cues", states), 0), centred.mean(axis=0)
        fading = np.exp(-np.arange(len(states), dtype=np.float32) / FADING)
        pools = np.hstack([mean, states[1], np.log1p(cues.sum(axis=0)), fading @ cues])
        place, topic = np.tanh(self._layer("place", pools)), self._layer("topic", mean)
        roles = self._layer("roles", centred).reshape(len(states), 4, -1)
        roles[:, :2] /= np.linalg.norm(roles[:, :2], axis=2, keepdims=True)
        return np.hstack([place, topic, roles.ravel()]).astype(np.float16)

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
