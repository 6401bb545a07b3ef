"""Measure how large the inputs of German BERT's layers get, which steers its rounding to int8.

python -m recipes.german_bert --data DIR
"""

import argparse
from pathlib import Path

import numpy as np

from recipes.prose import read_prose
from segue.models.german import bert
from segue.pretrained.onnx_graph import Graph
from segue.pretrained.runtime import start_session

TEXTS_A_FILE = 16


class Unrounded(Graph):
    """In full precision, and able to report the largest value of each layer's inputs."""

    def __init__(self) -> None:
        super().__init__(bert.Weights(), bert.WIDTH, bert.ATTENTION_HEADS)
        self.sizes: dict[str, str] = {}

    def linear(self, name: str, states: str) -> str:
        self.sizes[f"{name}.input_sizes"] = self.op("ReduceMax", self.op("Abs", states), [0])
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("Gemm", states, weight, bias, transB=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    files = read_prose(parser.parse_args().data, "train", "de").values()
    graph = Unrounded()
    bert.pooled(graph)
    session = start_session(graph.model(bert.INPUTS, [*graph.sizes.values()]).SerializeToString())
    pairs = [[s.text for s in text.sentences[1:3]] for own in files for text in own[:TEXTS_A_FILE]]
    seen = [session.run(None, bert.embedded(*bert.sentence_pieces(pair))) for pair in pairs]
    largest = (np.vstack(own).max(axis=0).astype(np.float16) for own in zip(*seen, strict=True))
    np.savez_compressed(bert.INPUT_SIZES, **dict(zip(graph.sizes, largest, strict=True)))


if __name__ == "__main__":
    main()
