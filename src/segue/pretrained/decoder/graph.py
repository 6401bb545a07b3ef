"""Writes a Llama network, such as SmolLM2, as an ONNX graph that multiplies in integers.

Eight bits fail on this network as it stands, since a few channels are far larger than the rest.
Rotations that cancel out spread them over all channels (QuaRot, Ashkboos et al. 2024).

One run reads the new tokens of several sequences. Each token has its own scales, and attends to
keys laid out by their place in its sequence, so no digit depends on what else is in the run.
"""

from collections.abc import Callable

import numpy as np
import onnx
from onnx import TensorProto, helper
from scipy.fft import dct
from scipy.linalg import hadamard

from segue.core.arrays import Floats
from segue.pretrained.onnx_graph import LARGEST_WEIGHT, Nodes
from segue.pretrained.rows import Llama

HEAD_WIDTH = 64
GRAPH_VERSION = 2
"""Names the graph in the cache, so raise it with any change here."""
_LARGEST_NORMED = 4.5  # in standard deviations, which rotated channels seldom pass
_HADAMARD = (hadamard(HEAD_WIDTH) / np.sqrt(HEAD_WIDTH)).astype(np.float32)
_SIGNS = np.where(np.random.RandomState(0).rand(4096) < 0.5, -1, 1).astype(np.float32)
_VANISHING = np.float32(60)  # nats
_LEAST_CHANCE = np.float32(1e-36)
_FUSED = "com.microsoft"


def rotated(rows: Floats) -> Floats:
    """Into the basis that the states have between layers."""
    return dct(rows * _SIGNS[: rows.shape[-1]], type=4, norm="ortho").astype(np.float32)


def _mixed(rows: Floats) -> Floats:
    """Rotated within each run of a head's width, which is cheap enough to do while reading."""
    return (rows.reshape(-1, HEAD_WIDTH) @ _HADAMARD).reshape(rows.shape)


class _Decoder(Nodes):
    def __init__(self, shape: Llama, weight: Callable[[str], Floats], exact: bool) -> None:
        super().__init__()
        self.shape, self.weight, self.exact = shape, weight, exact

    def norm(self, states: str) -> str:
        """Without its gains, which are folded into the next matrix."""
        ones = np.ones(self.shape.width, np.float32)
        return self.op("SimplifiedLayerNormalization", states, ones, epsilon=1e-5, axis=-1)

    def linear(self, matrix: Floats, inputs: str, largest: float = _LARGEST_NORMED) -> str:
        if self.exact:
            return self.op("MatMul", inputs, matrix.T)
        steps = np.abs(matrix).max(axis=1) / LARGEST_WEIGHT
        rounded = np.round(matrix / steps[:, None]).astype(np.int8).T
        step, zero = np.float32(largest / 127), np.uint8(128)
        quantised = self.op("QuantizeLinear", inputs, step, zero)
        return self.op("MatMulIntegerToFloat", quantised, rounded, step, steps, zero, domain=_FUSED)

    def added(self, states: str, matrix: Floats, inputs: str) -> str:
        largest = self.op("ReduceMax", self.op("Abs", inputs), [-1])
        scaled = self.op("Mul", inputs, self.op("Reciprocal", largest))
        change = self.linear(rotated(_mixed(matrix).T).T, scaled, largest=1)
        return self.op("Add", states, self.op("Mul", change, largest))

    def attention(self, layer: int, states: str) -> str:
        query, key, value, merge = (self.of(layer, f"self_attn.{x}_proj") for x in "qkvo")
        gains, normed = self.of(layer, "input_layernorm"), self.norm(states)
        matrix = np.vstack([query / HEAD_WIDTH**0.5, key, _mixed(value.T).T], dtype=np.float32)
        heads = self.linear(rotated(matrix * gains), normed)
        heads = self.op("Reshape", heads, [1, -1, len(matrix)])
        widths = [len(query), len(key), len(value)]
        queries, keys, values = self.op("Split", heads, widths, axis=2, outputs=3)
        queries = self.op("Gather", self.by_head(self.rotary(queries)), "query_rows")
        keys = self.with_cache(f"keys{layer}", self.rotary(keys))
        values = self.with_cache(f"values{layer}", values)
        likeness = self.op("FusedMatMul", queries, keys, transB=1, domain=_FUSED)
        attended = self.op("MatMul", self.softmax(self.op("Add", likeness, "mask")), values)
        merged = self.op("Gather", self.by_head(attended), "attended_rows")
        return self.added(states, merge, self.op("Reshape", merged, [-1, self.shape.width]))

    def softmax(self, likeness: str) -> str:
        """Masked weights vanish in any sum, but are not subnormal, which is slow."""
        least = self.op("Sub", self.op("ReduceMax", likeness, [-1]), _VANISHING)
        return self.op("Softmax", self.op("Max", likeness, least))

    def rotary(self, heads: str) -> str:
        return self.op("RotaryEmbedding", heads, "places", "cosines", "sines", domain=_FUSED)

    def by_head(self, states: str) -> str:
        return self.op("Reshape", states, [-1, HEAD_WIDTH])

    def with_cache(self, name: str, heads: str) -> str:
        new = self.op("Reshape", heads, [-1, HEAD_WIDTH], name=f"new_{name}")
        return self.op("Gather", self.op("Concat", name, new, axis=0), "key_rows")

    def feed_forward(self, layer: int, states: str) -> str:
        gains, normed = self.of(layer, "post_attention_layernorm"), self.norm(states)
        gate, up = (
            self.linear(rotated(self.of(layer, f"mlp.{name}_proj") * gains), normed)
            for name in ("gate", "up")
        )
        inner = self.op("Mul", self.op("QuickGelu", gate, alpha=1.0, domain=_FUSED), up)
        mixed = self.op("MatMul", self.by_head(inner), _HADAMARD)
        reduce = self.of(layer, "mlp.down_proj")
        return self.added(states, reduce, self.op("Reshape", mixed, [-1, reduce.shape[1]]))

    def logits(self, before: str, shortlist: int | None) -> tuple[str, str]:
        """With the column of the token that comes. A token past the shortlist gets a column of
        its own, at the end, from its row in `targets`."""
        words = self.weight("model.embed_tokens.weight")[:shortlist]
        matrix = rotated(words * self.weight("model.norm.weight"))
        # What all words share changes no probability, and would waste most of the bits.
        logits = self.linear(matrix - (shared := matrix.mean(axis=0)), before)
        if not shortlist:
            return logits, "tokens"
        own = self.dot(before, self.op("Sub", "targets", shared))
        own = self.op("Where", self.op("Less", "tokens", shortlist), -_VANISHING, own)
        # Whole vectors of the processor, so that each row's sums are taken alike.
        own = self.op("Pad", own, [0, 0, 0, 15], -_VANISHING)
        return self.op("Concat", logits, own, axis=1), self.op("Min", "tokens", shortlist)

    def dot(self, left: str, right: str) -> str:
        """Row by row, with no third array of their size."""
        rows = (self.op("Unsqueeze", x, [1]) for x in (left, right))
        return self.op("Reshape", self.op("FusedMatMul", *rows, transB=1, domain=_FUSED), [-1, 1])

    def predictions(self, states: str, shortlist: int | None) -> None:
        last = self.op("Identity", self.norm(states), name="new_last")
        before = self.op("Gather", self.op("Concat", "last", last, axis=0), "previous_rows")
        logits, columns = self.logits(before, shortlist)
        chances = self.op("Softmax", logits)
        chance, logit = (self.op("GatherElements", x, columns, axis=1) for x in (chances, logits))
        # In 32 bits, the last digit of a logarithm depends on its place in the array.
        wide = self.op("Cast", self.op("Max", chance, _LEAST_CHANCE), to=TensorProto.DOUBLE)
        read = self.op("Cast", self.op("Log", wide), to=TensorProto.FLOAT, name="log_probabilities")
        self.op("Add", self.dot(chances, logits), self.op("Sub", read, logit), name="expected")

    def of(self, layer: int, name: str) -> Floats:
        return self.weight(f"model.layers.{layer}.{name}.weight")


def cache_names(shape: Llama) -> list[str]:
    return [f"{kind}{layer}" for layer in range(shape.layers) for kind in ("keys", "values")]


def output_names(shape: Llama) -> list[str]:
    new = (f"new_{name}" for name in ("last", *cache_names(shape)))
    return ["log_probabilities", "expected", "states", *new]


def decoder_graph(
    shape: Llama, weight: Callable[[str], Floats], exact: bool, shortlist: int | None
) -> onnx.ModelProto:
    nodes, states, tapped = _Decoder(shape, weight, exact), "embedded", []
    for layer in range(shape.layers):
        states = nodes.feed_forward(layer, nodes.attention(layer, states))
        if layer in shape.tapped_layers:
            tapped.append(nodes.norm(states))
    nodes.op("Concat", *tapped, axis=1, name="states")
    nodes.predictions(states, shortlist)
    floats = dict.fromkeys(["embedded", "cosines", "sines", "last", *cache_names(shape)], 2)
    floats |= {"mask": 4} | ({"targets": 2} if shortlist else {})
    integers = {"tokens": 2, "places": 2, "previous_rows": 1}
    integers |= {"query_rows": 3, "key_rows": 3, "attended_rows": 2}
    described = helper.make_tensor_value_info
    return nodes.finished(
        [described(name, TensorProto.FLOAT, [None] * axes) for name, axes in floats.items()]
        + [described(name, TensorProto.INT64, [None] * axes) for name, axes in integers.items()],
        [described(name, TensorProto.FLOAT, None) for name in output_names(shape)],
        _FUSED,
    )
