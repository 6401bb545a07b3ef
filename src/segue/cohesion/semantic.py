"""Overlap in meaning, in the space of the bundled `lsa` model."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from segue.cohesion.lexical import Values, ratio
from segue.core.arrays import Floats
from segue.models.storage import read_bundled
from segue.signals.similarity import words_of


def lsa_overlap(sentences: Sequence[str], paragraphs: Sequence[Sequence[int]]) -> Values:
    """The mean cosine of a unit with the next, or the next two. `paragraphs` index `sentences`."""
    row_of, space = _space()
    rows = ([row_of[word] for word in words_of(text) if word in row_of] for text in sentences)
    sums = _sums(space, rows)
    values = {}
    for name, units in (("sent", sums), ("para", _sums(sums, paragraphs))):
        values[f"lsa_1_all_{name}"] = _mean_cosine(units[:-1], units[1:])
        values[f"lsa_2_all_{name}"] = _mean_cosine(units[:-2], units[1:-1] + units[2:])
    return values


def _sums(vectors: Floats, groups: Iterable[Sequence[int]]) -> Floats:
    sums = [vectors[list(group)].sum(axis=0) for group in groups]
    return np.array(sums).reshape(-1, vectors.shape[1])


def _mean_cosine(left: Floats, right: Floats) -> float | None:
    """Over the pairs with a known word on both sides."""
    lengths = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
    cosines = (left * right).sum(axis=1)[lengths > 0] / lengths[lengths > 0]
    return ratio(float(cosines.clip(-1, 1).sum()), len(cosines))


@cache
def _space() -> tuple[dict[str, int], Floats]:
    arrays = read_bundled("lsa").arrays
    row_of = {word: row for row, word in enumerate(arrays["words"].tolist())}
    return row_of, arrays["vectors"].astype(np.float64)
