"""Run the frozen layers over the training text once, and keep each word piece's state.

python -m recipes.multilingual.states --data DIR --states build/states

It resumes: a language whose file is there is skipped.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from recipes.light.network import ATTENTION_HEADS, LAYERS, MAX_PIECES, WIDTH, Encoder
from recipes.multilingual.texts import WORLD, read_world, sample
from recipes.prose import Text
from segue.annotation.normalise import normalise
from segue.core.arrays import Arrays, Ints
from segue.pretrained.encoder.graph import EncoderGraph
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MULTILINGUAL, Bert
from segue.pretrained.runtime import start_session
from segue.pretrained.word_pieces import split_pieces

STEP = 0.05  # states are kept as bytes, in steps of this size
DEV_SENTENCES = 400


def pieces_of(texts: list[Text]) -> list[Ints]:
    sentences = [normalise(sentence.text) for text in texts for sentence in text.sentences]
    return split_pieces(sentences, MAX_PIECES, MULTILINGUAL)[0]


def frozen_weights(data: Path) -> tuple[Arrays, np.ndarray]:
    """The lower layers, with the sizes of their inputs that steer the rounding; the word table."""
    encoder = Encoder(load_file(folder_of(MULTILINGUAL) / "model.safetensors"))
    weights = {f"encoder.{name}": tensor.numpy() for name, tensor in encoder.state_dict().items()}

    def note(name: str, _: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        weights[f"{name}.input_sizes"] = inputs[0].abs().amax(dim=(0, 1)).numpy()

    for name, module in encoder.named_modules(prefix="encoder"):
        if isinstance(module, torch.nn.Linear):
            module.register_forward_pre_hook(partial(note, name))
    with torch.no_grad():
        encoder([ids for code in WORLD for ids in pieces_of(read_world(data, "dev", code)[:3])[:6]])
    return weights, encoder.words.numpy()


def frozen_layers(graph: EncoderGraph) -> str:
    count = graph.op("Shape", "words", end=1)
    positions = graph.op("Slice", graph.weight("encoder.positions")[:128], [0], count)
    states = graph.norm("encoder.norm", "words", positions)
    for layer in range(LAYERS):
        states = graph.layer(f"encoder.layers.{layer}", states)
    return states


def keep_states(data: Path, folder: Path, sentences: int, english: int) -> None:
    weights, words = frozen_weights(data)
    graph = EncoderGraph(Bert(LAYERS, WIDTH, ATTENTION_HEADS), weights.__getitem__, weights)
    session = start_session(graph.model(["words"], [frozen_layers(graph)]).SerializeToString())
    folder.mkdir(parents=True, exist_ok=True)
    for code in [*WORLD, "en"]:
        for split, count in (
            ("dev", DEV_SENTENCES),
            ("train", english if code == "en" else sentences),
        ):
            if (path := folder / f"{code}.{split}.npz").exists():
                continue
            texts = sample(read_world(data, split, code), count)
            pieces = pieces_of(texts)
            states = (session.run(None, {"words": words[ids]})[0] for ids in pieces)
            np.savez(
                unfinished := folder / "unfinished.npz",
                states=np.vstack(
                    [np.rint(s / STEP).clip(-127, 127).astype(np.int8) for s in states]
                ),
                pieces=np.concatenate(pieces),
                lengths=list(map(len, pieces)),
                sizes=[len(text.sentences) for text in texts],
                opens=[text.opens for text in texts],
                files=[text.file for text in texts],
                works=[text.id.partition("#")[0] for text in texts],
            )
            unfinished.replace(path)
            print(path.name, len(pieces), "sentences", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--states", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=10_000, help="at most, in each language")
    parser.add_argument("--english", type=int, default=20_000)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    keep_states(arguments.data, arguments.states, arguments.sentences, arguments.english)
