"""Run the frozen layers over the training text once, and keep each word piece's state.

python -m recipes.multilingual.states --data DIR --states build/states

It resumes: a language whose file is there is skipped.
"""

import argparse
from pathlib import Path

import numpy as np

from recipes.multilingual.texts import WORLD, read_world, sample
from recipes.prose import Text
from segue.annotation.normalise import normalise
from segue.core.arrays import Ints
from segue.pretrained.encoder.network import encoder
from segue.pretrained.rows import MULTILINGUAL
from segue.pretrained.word_pieces import split_pieces
from segue.threads import in_threads

LAYERS, MAX_PIECES = 6, 64
STEP = 0.05  # states are kept as bytes, in steps of this size
DEV_SENTENCES = 400


def pieces_of(texts: list[Text]) -> list[Ints]:
    sentences = [normalise(sentence.text) for text in texts for sentence in text.sentences]
    return split_pieces(sentences, MAX_PIECES, MULTILINGUAL)[0]


def keep_states(data: Path, folder: Path, sentences: int, english: int) -> None:
    frozen = encoder(MULTILINGUAL, (LAYERS,))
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
            states = (own for [own] in in_threads(frozen.states, pieces))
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
    parser.add_argument("--sentences", type=int, default=5_000, help="at most, in each language")
    parser.add_argument("--english", type=int, default=8_000)
    arguments = parser.parse_args()
    keep_states(arguments.data, arguments.states, arguments.sentences, arguments.english)
