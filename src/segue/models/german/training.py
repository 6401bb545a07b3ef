"""Teaches the classifiers from excerpts of sound texts, and sets the scale on held-out ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Ints
from segue.core.document import Document
from segue.models.calibration import Calibration
from segue.models.german.assessment import Blend, GermanAssessment
from segue.models.german.link_classifiers import LabelledPairs, LinkClassifiers
from segue.models.linear import LinearAssessment
from segue.models.link_scale import fit_link_scale
from segue.progress import track

LONGEST_EXCERPT = 8
_FOLDS = 4


class Excerpt(NamedTuple):
    document: Document
    opening: str
    """The first sentence of the whole text."""


def excerpts(documents: Sequence[Document], most: int, seed: int) -> list[Excerpt]:
    """BERT is slow, so it reads one short run of sentences from each of `most` texts."""
    rng = np.random.default_rng(abs(seed))
    usable = [document for document in documents if len(document) >= 2]
    chosen = []
    for document in (usable[index] for index in rng.permutation(len(usable))[:most]):
        length = min(len(document), LONGEST_EXCERPT)
        start = rng.integers(len(document) - length + 1)
        chosen.append(Excerpt(document.reordered(range(start, start + length)), document.texts[0]))
    return chosen


def labelled_pairs(chosen: Sequence[Excerpt], seed: int) -> list[LabelledPairs]:
    rng = np.random.default_rng(abs(seed))
    examples = []
    for index, (document, opening) in enumerate(track(chosen, "reading links")):
        other = chosen[index - 1].document.texts
        foreign = [other[rng.integers(len(other))]] if len(chosen) > 1 else []
        examples.append(LabelledPairs.of(document.texts, opening, foreign, rng))
    return examples


def held_out(
    grids: Sequence[LinearAssessment],
    examples: Sequence[LabelledPairs],
    prior: LinkClassifiers,
    blend: Blend,
) -> Iterator[tuple[GermanAssessment, Ints]]:
    """Each text with its shuffle, judged by classifiers that have not seen it."""
    for fold in range(_FOLDS):
        classifiers = prior.taught([own for at, own in enumerate(examples) if at % _FOLDS != fold])
        for grid, example in zip(grids[fold::_FOLDS], examples[fold::_FOLDS], strict=True):
            assessment = GermanAssessment(grid, classifiers, blend, Calibration())
            assessment.add_pairs(example.pairs, example.vectors)
            yield assessment, example.shuffle


def fit_scales(
    judged: Sequence[tuple[GermanAssessment, Ints]], blend: Blend
) -> tuple[Calibration, Blend]:
    """The scale of scores, and that of links."""
    real, shuffled = np.array([a.totals(np.vstack([a.written, order])) for a, order in judged]).T
    values = np.concatenate([assessment.link_values() for assessment, _ in judged])
    typical, slope = fit_link_scale(values)
    # A mean of links does not drift with their number, so one length stands for all.
    calibration = Calibration.fit(np.ones(len(real)), real, shuffled)
    return calibration, replace(blend, typical_link=typical, link_slope=slope)
