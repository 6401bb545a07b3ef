"""A checkpoint -> an int8 ONNX graph and the heads' arrays, which run without PyTorch.

python -m recipes.default.export --data DIR --checkpoint build/encoder.pt --output build/encoder
"""

import argparse
import itertools
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from recipes.default.finetune import Network, pieces_of
from recipes.default.network import ATTENTION_HEADS, LAYERS, WIDTH
from recipes.prose import read_prose
from segue.annotation.encoder import MAX_ENCODED_PIECES
from segue.arrays import Arrays

LARGEST_WEIGHT = 63  # seven bits: with eight, the sums overflow on processors without VNNI


class Graph:
    """The encoder for one sentence, written out in standard operators."""

    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._names = (f"v{number}" for number in itertools.count())

    def op(self, kind: str, *inputs: object, outputs: int = 1, **attributes: object):
        names = [next(self._names) for _ in range(outputs)]
        given = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        self.nodes.append(helper.make_node(kind, given, names, **attributes))
        return names[0] if outputs == 1 else names

    def _constant(self, value: object) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return self.constants[-1].name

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
        size = WIDTH // ATTENTION_HEADS
        split = self.op(
            "Reshape", self.linear(f"{name}.attend", states), [-1, 3 * ATTENTION_HEADS, size]
        )
        heads = self.op("Transpose", split, perm=[1, 0, 2])
        query, key, value = self.op("Split", heads, outputs=3, num_outputs=3)
        likeness = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        attention = self.op("Softmax", self.op("Mul", likeness, np.float32(size**-0.5)))
        attended = self.op("Transpose", self.op("MatMul", attention, value), perm=[1, 0, 2])
        merged = self.linear(f"{name}.merge", self.op("Reshape", attended, [-1, WIDTH]))
        states = self.norm(f"{name}.merge_norm", states, merged)
        expanded = self.op("Gelu", self.linear(f"{name}.expand", states))
        return self.norm(f"{name}.reduce_norm", states, self.linear(f"{name}.reduce", expanded))

    def model(self) -> onnx.ModelProto:
        table = self.weights["encoder.positions"][:MAX_ENCODED_PIECES]
        positions = self.op("Slice", table, [0], self.op("Shape", "words", end=1))
        states = self.norm("encoder.norm", "words", positions)
        for layer in range(LAYERS):
            states = self.layer(f"encoder.layers.{layer}", states)
        first, mean = self.op("Slice", states, [0], [1]), self.op("ReduceMean", states, [0])
        vector = self.op("Concat", first, mean, axis=1)
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info("words", TensorProto.FLOAT, ["pieces", WIDTH])],
            [helper.make_tensor_value_info(vector, TensorProto.FLOAT, [1, 2 * WIDTH])],
            self.constants,
        )
        return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 20)])


def input_sizes(network: Network, data: Path) -> Arrays:
    """The largest value that each input of each linear layer takes on some held-out text."""
    sizes: Arrays = {}

    def note(name: str, _: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        sizes[f"{name}.input_sizes"] = inputs[0].abs().amax(dim=(0, 1)).numpy()

    for name, module in network.encoder.named_modules(prefix="encoder"):
        if isinstance(module, torch.nn.Linear):
            module.register_forward_pre_hook(partial(note, name))
    texts = [text for texts in read_prose(data, "dev").values() for text in texts[:5]]
    with torch.no_grad():
        network.encoder([ids for text in texts for ids in pieces_of(text)[:3]])
    return sizes


def export(network: Network, data: Path, folder: Path) -> None:
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(Graph(weights | input_sizes(network, data)).model(), folder / "encoder.onnx")
    heads = {n: w.astype(np.float16) for n, w in weights.items() if n.startswith("heads.")}
    np.savez(folder / "heads.npz", rarity=weights["rarity"], **heads)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    trained = Network()
    trained.load_state_dict(torch.load(arguments.checkpoint, weights_only=True)["network"])
    export(trained, arguments.data, arguments.output)
