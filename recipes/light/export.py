"""A checkpoint -> an int8 ONNX graph and the heads' arrays, which run without PyTorch.

python -m recipes.light.export --data DIR --checkpoint build/encoder.pt --output build/encoder
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch

from recipes.light.finetune import Network, pieces_of
from recipes.light.network import ATTENTION_HEADS, LAYERS, WIDTH
from recipes.prose import read_prose
from segue.core.arrays import Arrays
from segue.pretrained.encoder.graph import EncoderGraph
from segue.pretrained.rows import Bert
from segue.signals.encoder import MAX_ENCODED_PIECES


def encoder_graph(weights: Arrays) -> onnx.ModelProto:
    graph = EncoderGraph(Bert(LAYERS, WIDTH, ATTENTION_HEADS), weights.__getitem__, weights)
    table = weights["encoder.positions"][:MAX_ENCODED_PIECES]
    positions = graph.op("Slice", table, [0], graph.op("Shape", "words", end=1))
    states = graph.norm("encoder.norm", "words", positions)
    for layer in range(LAYERS):
        states = graph.layer(f"encoder.layers.{layer}", states)
    first, mean = graph.op("Slice", states, [0], [1]), graph.op("ReduceMean", states, [0])
    return graph.model(["words"], [graph.op("Concat", first, mean, axis=1)])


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
    onnx.save(encoder_graph(weights | input_sizes(network, data)), folder / "encoder.onnx")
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
