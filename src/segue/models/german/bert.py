"""Two German sentences -> one vector, by German BERT, unchanged.

Its pretraining asked whether one passage follows another, and its pooled vector holds the answer.
The published weights are rounded to int8 as they load, so that no graph has to be shipped.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from segue.annotation.normalise import normalise
from segue.core.arrays import Arrays, Floats, Ints
from segue.pretrained.loading import weights_of
from segue.pretrained.rows import GERMAN_BERT
from segue.pretrained.runtime import start_session
from segue.pretrained.word_pieces import split_pieces
from segue.threads import in_threads

if TYPE_CHECKING:
    from segue.pretrained.onnx_graph import Graph

INPUT_SIZES = Path(__file__).with_suffix(".npz")
"""They steer the rounding, and every saved model has learned from vectors rounded so."""
WIDTH, LAYERS, ATTENTION_HEADS = 768, 12, 12
MAX_PIECES = 64
INPUTS = ["words", "places"]
_REMEMBERED_PAIRS = 1 << 14  # training and evaluation come back to a pair
_OTHER_PARTS = {"norm": ["embeddings.LayerNorm"], "pool": ["pooler.dense"]}
_LAYER_PARTS = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "merge_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "reduce": ["output.dense"],
    "reduce_norm": ["output.LayerNorm"],
}


def sentence_pieces(texts: Sequence[str]) -> list[Ints]:
    return split_pieces(list(map(normalise, texts)), MAX_PIECES, GERMAN_BERT)[0]


def pair_vectors(pieces: Sequence[Ints], pairs: Ints) -> Floats:
    """Each pair is read alone, so its vector knows nothing of where the two sentences stand."""
    # Loaded before the threads, or each would load its own.
    _session()
    _embeddings()
    keys = [(tuple(pieces[i].tolist()), tuple(pieces[j].tolist())) for i, j in pairs.tolist()]
    vectors = in_threads(lambda key: _read(*key), keys)
    return np.array(vectors, dtype=np.float64).reshape(-1, WIDTH)


@lru_cache(_REMEMBERED_PAIRS)
def _read(first: tuple[int, ...], second: tuple[int, ...]) -> Floats:
    return _session().run(None, embedded(first, second))[0]


def embedded(first: Sequence[int], second: Sequence[int]) -> Arrays:
    """The graph's inputs. Each sentence comes with its opening and its closing mark."""
    words, positions, sides = _embeddings()
    pieces = [*first, *second[1:]]
    side = (np.arange(len(pieces)) >= len(first)).astype(np.int64)
    return dict(zip(INPUTS, (words[pieces], positions[: len(pieces)] + sides[side]), strict=True))


def pooled(graph: "Graph") -> str:
    """Writes the whole network into the graph, and names its output."""
    states = graph.norm("norm", *INPUTS)
    for layer in range(LAYERS):
        states = graph.layer(str(layer), states)
    first = graph.op("Slice", states, [0], [1])
    weight, bias = graph.weights["pool.weight"], graph.weights["pool.bias"]
    return graph.op("Tanh", graph.op("Gemm", first, weight, bias, transB=1))


class Weights(dict[str, Floats]):
    """Beside those given, the published ones under the names that `Graph` knows. They are read
    when asked for and not kept, being four times the size of the graph."""

    def __missing__(self, key: str) -> Floats:
        name, _, kind = key.rpartition(".")
        layer, _, part = name.partition(".")
        sources = _OTHER_PARTS.get(name) or [
            f"encoder.layer.{layer}.{p}" for p in _LAYER_PARTS[part]
        ]
        return np.concatenate([_tensor(f"{source}.{kind}") for source in sources])


@cache
def _session() -> Any:
    return start_session(_rounded_graph())


def _rounded_graph() -> bytes:
    from segue.pretrained.onnx_graph import Graph

    with np.load(INPUT_SIZES, allow_pickle=False) as sizes:
        weights = Weights({name: sizes[name].astype(np.float32) for name in sizes})
    graph = Graph(weights, WIDTH, ATTENTION_HEADS)
    return graph.model(INPUTS, [pooled(graph)]).SerializeToString()


@cache
def _embeddings() -> list[Floats]:
    return [
        _tensor(f"embeddings.{k}_embeddings.weight") for k in ("word", "position", "token_type")
    ]


def _tensor(name: str) -> Floats:
    return weights_of(GERMAN_BERT).get_tensor(f"bert.{name}")
