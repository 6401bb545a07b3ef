"""Runs any row whose architecture is a `Bert`, from its published weights."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from segue.core.arrays import Arrays, Floats
from segue.pretrained.loading import weights_of
from segue.pretrained.rows import Bert, Pretrained
from segue.pretrained.runtime import start_session

if TYPE_CHECKING:
    from segue.pretrained.encoder.graph import EncoderGraph

INPUTS = ["words", "places"]
_LAYER_PARTS = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "merge_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "reduce": ["output.dense"],
    "reduce_norm": ["output.LayerNorm"],
}


class Encoder:
    """Reads each sequence alone, so no work goes into padding and no digit depends on a batch.
    Threads may share one.

    `layers` are those whose states are wanted, counted from 1; none above the highest is run.
    `exact` keeps 32-bit floats. `tuned` replaces tensors, by the names that the graph knows.
    """

    def __init__(
        self,
        row: Pretrained,
        layers: Sequence[int] = (),
        exact: bool = False,
        tuned: Mapping[str, Floats] | None = None,
    ) -> None:
        self.row, self.shape = row, cast(Bert, row.architecture)
        self.layers, self.exact, self.tuned = layers or [self.shape.layers], exact, tuned or {}
        self._lock = Lock()
        self._session: Any = None
        self._kept: Arrays = {}

    def states(self, first: Sequence[int], second: Sequence[int] = ()) -> list[Floats]:
        """For each of `layers`, a row for each piece. Each text comes as `split_pieces` gives it,
        between its opening and its closing mark."""
        with self._lock:
            self._session = self._session or start_session(self._rounded_graph())
        return self._session.run(None, self.embedded(first, second))

    def head(self, state: Floats) -> Floats:
        """The row's own head, on the first piece's last state: BERT's pooled vector, or logits."""
        for at, name in enumerate(self.shape.head):
            state = self._small(f"{name}.weight") @ state + self._small(f"{name}.bias")
            state = state if at else np.tanh(state)
        return state

    def embedded(self, first: Sequence[int], second: Sequence[int] = ()) -> Arrays:
        """The graph's inputs."""
        tables = f"{self.shape.prefix}embeddings.{{}}_embeddings.weight"
        positions, sides = (self._small(tables.format(k)) for k in ("position", "token_type"))
        pieces = list(first)
        if len(second):
            pieces += [pieces[-1]] * (self.shape.separators - 1) + list(second[1:])
        side = np.minimum(np.arange(len(pieces)) >= len(first), len(sides) - 1)
        places = positions[self.shape.first_position :][: len(pieces)] + sides[side]
        return dict(zip(INPUTS, (self.words(pieces), places), strict=True))

    def words(self, pieces: Sequence[int]) -> Floats:
        """Only these rows are read of a table that may take 384 MB."""
        name = f"{self.shape.prefix}embeddings.word_embeddings.weight"
        table = weights_of(self.row).get_slice(name)
        return np.vstack([table[piece : piece + 1] for piece in map(int, pieces)])

    def graph(self, input_sizes: Mapping[str, Floats]) -> tuple["EncoderGraph", list[str]]:
        """With the names of the states that are wanted."""
        from segue.pretrained.encoder.graph import EncoderGraph

        graph = EncoderGraph(self.shape, self._weight, input_sizes)
        states = [graph.norm("norm", *INPUTS)]
        for layer in range(max(self.layers)):
            states.append(graph.layer(str(layer), states[-1]))
        return graph, [states[layer] for layer in self.layers]

    def _rounded_graph(self) -> bytes:
        sizes = {} if self.exact else dict(np.load(input_sizes_file(self.row), allow_pickle=False))
        graph, outputs = self.graph({name: own.astype(np.float32) for name, own in sizes.items()})
        return graph.model(INPUTS, outputs).SerializeToString()

    def _weight(self, key: str) -> Floats:
        """By the name that the graph knows."""
        if key in self.tuned:
            return self.tuned[key].astype(np.float32)
        name, _, kind = key.rpartition(".")
        layer, _, part = name.partition(".")
        parts = [f"encoder.layer.{layer}.{p}" for p in _LAYER_PARTS.get(part, ())]
        names = (f"{self.shape.prefix}{p}.{kind}" for p in parts or ["embeddings.LayerNorm"])
        return np.concatenate(list(map(self._tensor, names)))

    def _small(self, name: str) -> Floats:
        if name not in self._kept:
            self._kept[name] = self._tensor(name)
        return self._kept[name]

    def _tensor(self, name: str) -> Floats:
        return weights_of(self.row).get_tensor(name).astype(np.float32, copy=False)


@cache
def encoder(row: Pretrained, layers: tuple[int, ...] = (), exact: bool = False) -> Encoder:
    """One for the process, whatever models use it."""
    return Encoder(row, layers, exact)


def input_sizes_file(row: Pretrained) -> Path:
    """They steer the rounding. Saved models have learned from states rounded so: never refit."""
    return Path(__file__).with_name("input_sizes") / f"{row.name.rpartition('/')[2]}.npz"
