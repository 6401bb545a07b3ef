"""Sentences -> vectors, by a model's own fine-tuned graph over its row's word embeddings."""

import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segue.annotation.normalise import normalise
from segue.caching import cached
from segue.core.arrays import Floats, Ints
from segue.core.errors import SetupError
from segue.pretrained.encoder.network import encoder
from segue.pretrained.rows import Pretrained
from segue.pretrained.runtime import start_session
from segue.pretrained.word_pieces import split_pieces
from segue.threads import in_threads

ENCODER_FILE = "encoder.onnx"
MAX_ENCODED_PIECES = 128


class Encoded(NamedTuple):
    vectors: Floats
    """For each sentence, its first piece's vector beside the mean of all."""
    pieces: list[Ints]
    shortened: list[bool]
    """Whether the middle of a very long sentence was left out."""

    @classmethod
    def joined(cls, parts: Sequence["Encoded"]) -> "Encoded":
        return cls(
            np.vstack([part.vectors for part in parts]),
            [ids for part in parts for ids in part.pieces],
            [flag for part in parts for flag in part.shortened],
        )

    def select(self, rows: Sequence[int]) -> "Encoded":
        return Encoded(
            self.vectors[list(rows)],
            [self.pieces[row] for row in rows],
            [self.shortened[row] for row in rows],
        )


class SentenceEncoder:
    """Runs each sentence alone: no work goes into padding, and the int8 graph's dynamic ranges
    cannot make a vector depend on its batch."""

    def __init__(self, graph: Path, row: Pretrained) -> None:
        self._row, self._base = row, encoder(row)
        self._kind = f"vector {row.pin} {zlib.crc32(graph.read_bytes())}"
        try:
            self._session = start_session(graph)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise SetupError(f"the encoder {graph} cannot be loaded: {error}") from error

    def encode(self, texts: Sequence[str]) -> Encoded:
        row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        pieces, shortened = split_pieces(
            list(map(normalise, row_of)), MAX_ENCODED_PIECES, self._row
        )

        def vector(ids: Sequence[int]) -> Floats:
            return self._session.run(None, {"words": self._base.words(ids)})[0]

        vectors_of = partial(in_threads, vector)
        vectors = cached(self._kind, list(map(tuple, map(np.ndarray.tolist, pieces))), vectors_of)
        distinct = Encoded(
            np.array(vectors).reshape(-1, 2 * self._base.shape.width), pieces, shortened
        )
        return distinct.select([row_of[text] for text in texts])
