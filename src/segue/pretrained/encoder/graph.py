"""Writes BERT's layers as an int8 ONNX graph, in standard operators."""

from collections.abc import Callable, Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper

from segue.core.arrays import Floats
from segue.pretrained.onnx_graph import LARGEST_WEIGHT, Nodes
from segue.pretrained.rows import Bert


class EncoderGraph(Nodes):
    """For one sequence at a time. A layer that has no `input_sizes` stays in 32-bit floats."""

    def __init__(
        self, shape: Bert, weight: Callable[[str], Floats], input_sizes: Mapping[str, Floats]
    ) -> None:
        super().__init__()
        self.shape, self.weight, self.input_sizes = shape, weight, input_sizes
        self.inputs: dict[str, str] = {}
        """What goes into each linear layer, for measuring its `input_sizes`."""

    def linear(self, name: str, states: str) -> str:
        matrix, bias = self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")
        self.inputs[f"{name}.input_sizes"] = states
        if (sizes := self.input_sizes.get(f"{name}.input_sizes")) is None:
            return self.op("Gemm", states, matrix, bias)
        # A few inputs are far larger than the rest. Moving part of their size into the weights
        # leaves more of the eight bits for the others (SmoothQuant, Xiao et al. 2023).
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
        return self.op("Add", product, bias)

    def norm(self, name: str, states: str, change: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op(
            "LayerNormalization",
            self.op("Add", states, change),
            scale,
            bias,
            epsilon=self.shape.epsilon,
        )

    def layer(self, name: str, states: str) -> str:
        size = self.shape.width // self.shape.heads
        split = self.op(
            "Reshape", self.linear(f"{name}.attend", states), [-1, 3 * self.shape.heads, size]
        )
        heads = self.op("Transpose", split, perm=[1, 0, 2])
        query, key, value = self.op("Split", heads, outputs=3, num_outputs=3)
        likeness = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        attention = self.op("Softmax", self.op("Mul", likeness, np.float32(size**-0.5)))
        attended = self.op("Transpose", self.op("MatMul", attention, value), perm=[1, 0, 2])
        merged = self.linear(f"{name}.merge", self.op("Reshape", attended, [-1, self.shape.width]))
        states = self.norm(f"{name}.merge_norm", states, merged)
        expanded = self.op("Gelu", self.linear(f"{name}.expand", states))
        return self.norm(f"{name}.reduce_norm", states, self.linear(f"{name}.reduce", expanded))

    def model(self, inputs: list[str], outputs: list[str]) -> onnx.ModelProto:
        """Each input has a row for each word piece, and each output is a matrix."""
        described = helper.make_tensor_value_info
        return self.finished(
            [described(name, TensorProto.FLOAT, ["pieces", self.shape.width]) for name in inputs],
            [described(name, TensorProto.FLOAT, [None, None]) for name in outputs],
        )
