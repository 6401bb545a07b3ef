"""Train the bundled `fast` model on the English training split of the prose, in a few minutes.

python -m recipes.fast --data DIR
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np

from recipes.grid import bundle
from recipes.prose import Text, read_prose
from segue.annotation.normalise import normalise
from segue.core.arrays import Floats
from segue.model import build
from segue.pretrained.word_pieces import split_pieces, word_embeddings
from segue.scorers.fast.hashed_words import hash_words
from segue.scorers.fast.network import initial_weights
from segue.scorers.fast.scorer import FastScorer, packed
from segue.scorers.fast.training import TrainingText
from segue.scorers.storage import ModelState

WORDS, VECTOR_WIDTH, STEPS = 24_000, 64, 4000
CALIBRATION_TEXTS_A_FILE, LONGEST = 400, 150
_WORD = re.compile(r"[a-z0-9]+|[!-/:-@\[-`{-~]")


def common_words(files: dict[str, list[Text]]) -> list[str]:
    """By falling frequency. Here and in training, a file counts by the square root of its size."""
    counts: Counter[str] = Counter()
    for texts in files.values():
        prose = " ".join(normalise(s.text) for text in texts for s in text.sentences)
        own = Counter(_WORD.findall(prose.lower()))
        weight = own.total() ** -0.5
        counts.update({word: count * weight for word, count in own.items()})
    return [word for word, _ in counts.most_common(WORDS)]


def static_vectors(words: list[str]) -> Floats:
    """MiniLM's embeddings of each word's pieces, summed, along their main axes."""
    pieces, _ = split_pieces(words, limit=16)
    vectors = np.array([word_embeddings()[ids[1:-1]].sum(axis=0) for ids in pieces])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    weighted = (
        vectors * (np.arange(len(words))[:, None] + 500.0) ** -0.25
    )  # common words count more
    axes = np.linalg.eigh(weighted.T @ weighted).eigenvectors[:, ::-1]
    return vectors @ axes[:, :VECTOR_WIDTH]


def passages(files: dict[str, list[Text]]) -> list[TrainingText]:
    return [
        TrainingText([sentence.text for sentence in text.sentences], text.opens, weight)
        for texts in files.values()
        for weight in [sum(len(text.sentences) for text in texts) ** -0.5]
        for text in texts
        if len(text.sentences) >= 2
    ]


def calibration_texts(files: dict[str, list[Text]]) -> list[list[str]]:
    """Stretches of every length from each file: half of them from a text's start."""
    rng = np.random.default_rng(0)
    stretches = []
    for name, texts in files.items():
        usable = passages({name: texts}) if texts else []
        for index in rng.integers(len(usable), size=CALIBRATION_TEXTS_A_FILE) if usable else ():
            sentences = usable[index].sentences
            length = min(round(np.exp(rng.uniform(np.log(2), np.log(LONGEST)))), len(sentences))
            start = rng.integers(len(sentences) - length + 1) * rng.integers(2)
            stretches.append(list(sentences[start : start + length]))
    return stretches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=STEPS)
    given = parser.parse_args()
    files = read_prose(given.data, "train")
    words, training = common_words(files), passages(files)
    weights = initial_weights(VECTOR_WIDTH, np.random.default_rng(0))
    arrays = packed(weights | {"vectors": static_vectors(words), "keys": hash_words(words).keys})
    untrained = FastScorer(ModelState("fast", settings={"calibration": {}}, arrays=arrays), "fast")
    model = untrained.trained(training, given.steps, pace=1, seed=0)
    calibration = model.calibrated_on(calibration_texts(read_prose(given.data, "dev")))
    facts = {"documents": len(training), "steps": given.steps, "words": len(words), "seed": 0}
    bundle(build(model.finished(calibration, facts), "fast"), "fast", "recipes/fast.py", "speed")


if __name__ == "__main__":
    main()
