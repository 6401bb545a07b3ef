"""Run the frozen layers over the training text once, and keep each word piece's state.

python -m recipes.multilingual.states --data DIR --states build/states

It resumes: a language whose file is there is skipped.
"""

import argparse
from itertools import groupby
from pathlib import Path

import numpy as np

from recipes.multilingual.texts import WORLD, read_world, sample
from recipes.prose import Split, Text
from segue.annotation.normalise import normalise
from segue.core.arrays import Ints
from segue.pretrained.encoder.network import encoder
from segue.pretrained.rows import MULTILINGUAL
from segue.pretrained.word_pieces import split_pieces
from segue.threads import in_threads

FROZEN_LAYERS, MAX_PIECES = 6, 64
STEP = 0.05  # states are kept as bytes, in steps of this size
ENGLISH_SENTENCES = {"dev": 900, "train": 110_000}


def pieces_of(texts: list[Text]) -> list[Ints]:
    sentences = [normalise(sentence.text) for text in texts for sentence in text.sentences]
    return split_pieces(sentences, MAX_PIECES, MULTILINGUAL)[0]


def chosen(data: Path, split: Split, code: str) -> list[Text]:
    """All of a language but what is reserved. Of English, each file by the root of its size."""
    texts = [t for t in read_world(data, split, code) if split == "dev" or not t.reserved]
    if code != "en":
        return [text for text in texts if len(text.sentences) >= 5]
    files = [list(own) for _, own in groupby(texts, key=lambda text: text.file)]
    roots = np.sqrt([sum(len(text.sentences) for text in own) for own in files])
    counts = ENGLISH_SENTENCES[split] * roots / roots.sum()
    return [text for own, count in zip(files, counts, strict=True) for text in sample(own, count)]


def keep_states(data: Path, folder: Path) -> None:
    frozen = encoder(MULTILINGUAL, (FROZEN_LAYERS,))
    folder.mkdir(parents=True, exist_ok=True)

    def rounded(pieces: Ints) -> Ints:
        return np.rint(frozen.states(pieces)[0] / STEP).clip(-127, 127).astype(np.int8)

    for code in [*WORLD, "en"]:
        for split in ("dev", "train"):
            if (path := folder / f"{code}.{split}.npz").exists():
                continue
            texts = chosen(data, split, code)
            pieces = pieces_of(texts)
            np.savez(
                unfinished := folder / "unfinished.npz",
                states=np.vstack(in_threads(rounded, pieces)),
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
    arguments = parser.parse_args()
    keep_states(arguments.data, arguments.states)
