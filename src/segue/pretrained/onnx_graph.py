"""Writes a transformer's layers as an int8 ONNX graph, in standard operators."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from segue.core.arrays import Floats

LARGEST_WEIGHT = 63  # seven bits: with eight, the sums overflow on processors without VNNI


class Nodes:
    """A graph in the writing. Values go by name, and anything else is a constant."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._names = (f"v{number}" for number in itertools.count())

    def op(
        self, kind: str, *inputs: object, outputs: int = 1, name: str = "", **attributes: Any
    ) -> Any:
        names = [name] if name else [next(self._names) for _ in range(outputs)]
        given = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        self._nodes.append(helper.make_node(kind, given, names, **attributes))
        return names[0] if outputs == 1 else names

    def _constant(self, value: object) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return self._constants[-1].name

    def finished(
        self, inputs: list[onnx.ValueInfoProto], outputs: list[onnx.ValueInfoProto], *domains: str
    ) -> onnx.ModelProto:
        graph = helper.make_graph(self._nodes, "network", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 20), *(helper.make_opsetid(d, 1) for d in domains)]
        return helper.make_model(graph, ir_version=9, opset_imports=versions)


class Graph(Nodes):
    """An encoder, for one sequence at a time."""

    def __init__(self, weights: Mapping[str, Floats], width: int, attention_heads: int) -> None:
        super().__init__()
        self.weights, self.width, self.attention_heads = weights, width, attention_heads

    def linear(self, name: str, states: str) -> str:
        matrix = self.weights[f"{name}.weight"].T
        # A few inputs are far larger than the rest. Moving part of their size into the weights
        # leaves more of the eight bits for the others (SmoothQuant, Xiao et al. 2023).
        sizes = self.weights[f"{name}.input_sizes"]
        smoothing = np.sqrt(np.maximum(sizes / np.median(sizes), 1))
        matrix = matrix * smoothing[:, None]
        states = self.op("Mul", states, 1 / smoothing)
        scale = np.abs(matrix).max(axis=0) / LARGEST_WEIGHT
        rounded = np.round(matrix / scale).astype(np.int8)
        quantised, step, zero = self.op("DynamicQuantizeLinear", states, outputs=3)
        sums = self.op("MatMulInteger", quantised, rounded, zero, np.zeros(len(scale), np.int8))
        product = self.op(
            "Mul", self.op("Cast", sums, to=TensorProto.FLOAT), self.op("Mul", step, scale)
        )
        return self.op("Add", product, self.weights[f"{name}.bias"])

    def norm(self, name: str, states: str, change: str) -> str:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op(
            "LayerNormalization", self.op("Add", states, change), scale, bias, epsilon=1e-12
        )

    def layer(self, name: str, states: str) -> str:
        size = self.width // self.attention_heads
        split = self.op(
            "Reshape", self.linear(f"{name}.attend", states), [-1, 3 * self.attention_heads, size]
        )
        heads = self.op("Transpose", split, perm=[1, 0, 2])
        query, key, value = self.op("Split", heads, outputs=3, num_outputs=3)
        likeness = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        attention = self.op("Softmax", self.op("Mul", likeness, np.float32(size**-0.5)))
        attended = self.op("Transpose", self.op("MatMul", attention, value), perm=[1, 0, 2])
        merged = self.linear(f"{name}.merge", self.op("Reshape", attended, [-1, self.width]))
        states = self.norm(f"{name}.merge_norm", states, merged)
        expanded = self.op("Gelu", self.linear(f"{name}.expand", states))
        return self.norm(f"{name}.reduce_norm", states, self.linear(f"{name}.reduce", expanded))

    def model(self, inputs: list[str], outputs: list[str]) -> onnx.ModelProto:
        """Each input has a row for each word piece, and each output is a matrix."""
        described = helper.make_tensor_value_info
        return self.finished(
            [described(name, TensorProto.FLOAT, ["pieces", self.width]) for name in inputs],
            [described(name, TensorProto.FLOAT, [None, None]) for name in outputs],
        )
