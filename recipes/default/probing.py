"""Fits the probes by ridge regression, and again without each fold, for what is fitted on top."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.linear_model import LogisticRegression

from recipes.default.damage import REORDERINGS, Sentences, Variant
from segue.core.arrays import Floats, Ints
from segue.pretrained.decoder.run import OPENING_TOKENS
from segue.signals.context.probes import PROBES, Probes, features
from segue.signals.context.reading import Reader
from segue.signals.places import plain_places

FOLDS = 4
_FEWEST, _AT_ONCE = 50, 24
RIDGE = {"follows": 1e4, "sense": 1.5e4, "grammar": 1e4}
_EMPHASIS = {"written": 2, "generated": 3.5}  # their faults are the lifelike ones
SOUND = "original"
FAULTS = {
    "follows": {*REORDERINGS, "dropped antecedent", "misplaced", "drift", "intruder"},
    "sense": {
        *("pronoun", "name", "connective", "denial", "drift"),
        *("illogical", "contradiction", "reference", "unrelated", "restated"),
    },
    "grammar": {"garbled"},
}


class Example(NamedTuple):
    """The last sentence is judged."""

    source: str
    work: str
    kind: str
    sentences: Sentences


def fold_of(work: str) -> int:
    """Not by CRC-32, which chose the reserved works and so would put them all in one fold."""
    return hashlib.sha256(work.partition("#")[0].encode()).digest()[0] % FOLDS


def examples_of(source: str, work: str, lesson: Sequence[Variant]) -> Iterator[Example]:
    original = lesson[0].sentences
    for kind, sentences, _ in lesson:
        ends: Sequence[int] = [len(sentences)]
        if kind == SOUND:
            ends = range(2, len(original) + 1)
        elif kind in REORDERINGS:
            steps = np.diff([original.index(sentence) for sentence in sentences])
            ends = (np.flatnonzero(steps != 1) + 2).tolist()
        yield from (Example(source, work, kind, sentences[:end]) for end in ends)


def pair_examples(source: str, work: str, passage: Sentences) -> Iterator[Example]:
    """What ordering asks: whether one sentence follows another, with no more context."""
    for (i, earlier), (j, later) in permutations(enumerate(passage), 2):
        yield Example(f"{source} pairs", work, SOUND if j == i + 1 else "shuffle", (earlier, later))


def inputs_of(examples: Sequence[Example], reader: Reader) -> Iterator[Floats]:
    for start in range(0, len(examples), _AT_ONCE):
        texts = (
            list(map(reader.tokens, own.sentences)) for own in examples[start : start + _AT_ONCE]
        )
        asked = [reader.asked(text, plain_places(len(text)))[-1] for text in texts]
        yield from (features(own, is_brief=True) for own in reader.read(asked, OPENING_TOKENS))


def fit_probes(examples: Sequence[Example], reader: Reader) -> tuple[Probes, list[Probes]]:
    """Those fitted on everything, and for each fold those that never saw it."""
    examples = list({(e.source, e.sentences): e for e in reversed(examples)}.values())[::-1]
    inputs = np.array(list(inputs_of(examples, reader)))
    kinds = np.array([example.kind for example in examples])
    sources = np.array([example.source for example in examples])
    folds = np.array([fold_of(example.work) for example in examples])
    rows = []
    for name in PROBES:
        shares = balanced(sources, kinds == SOUND, np.isin(kinds, list(FAULTS[name])))
        used = shares > 0
        own = inputs[used], kinds[used] == SOUND, shares[used], folds[used]
        rows.append(fit_probe(*own, RIDGE[name]))
    fitted = [
        Probes(np.array(own)[:, :-1].astype("f"), np.array(own)[:, -1].astype("f"), is_brief=True)
        for own in zip(*rows, strict=True)
    ]
    return fitted[-1], fitted[:-1]


def balanced(sources: Ints, is_sound: Ints, is_faulty: Ints) -> Floats:
    """Weights under which each source is half sound, so that a text's genre tells nothing."""
    shares = np.zeros(len(sources), "f")
    for source in set(sources):
        sides = [(sources == source) & side for side in (is_sound, is_faulty)]
        if (fewer := min(side.sum() for side in sides)) >= _FEWEST:
            for side in sides:
                shares[side] = _EMPHASIS.get(source, 1) * fewer / side.sum()
    return shares


def fit_probe(
    inputs: Floats, is_sound: Ints, shares: Floats, folds: Ints, ridge: float
) -> list[Floats]:
    """Weights with the bias last: without each fold, then with all. They give log odds at even
    chances, as measured on the folds that were held out."""
    mean, spread, roots = shares @ inputs / shares.sum(), inputs.std(axis=0), np.sqrt(shares)
    standard, targets = (inputs - mean) / spread, (is_sound - 0.5).astype("f") * roots
    parts = [standard[folds == fold] * roots[folds == fold, None] for fold in range(FOLDS)]
    squares = [part.T @ part for part in parts]
    products = [part.T @ targets[folds == fold] for fold, part in enumerate(parts)]
    square, product = sum(squares, ridge * np.eye(len(mean), dtype="f")), sum(products)
    solved = [
        cho_solve(cho_factor(square - less_square), product - less_product)
        for less_square, less_product in [*zip(squares, products, strict=True), (0, 0)]
    ]
    held_out = np.choose(folds, [standard @ weights for weights in solved[:-1]])
    odds = LogisticRegression(C=1e4).fit(held_out[:, None], is_sound, shares)
    scaled = [odds.coef_[0, 0] * weights / spread for weights in solved]
    return [np.append(weights, odds.intercept_[0] - weights @ mean) for weights in scaled]
