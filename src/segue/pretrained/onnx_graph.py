"""Writes an ONNX graph from Python calls. Both runtimes write theirs from the published weights."""

import itertools
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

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
