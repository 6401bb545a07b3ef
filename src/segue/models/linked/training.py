"""Teaches the heads from excerpts of well-ordered texts, and sets the scale on held-out ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Ints
from segue.core.document import Document
from segue.models.assessment import LinearAssessment
from segue.models.calibration import Calibration
from segue.models.link_scale import fit_link_scale
from segue.models.linked.assessment import Blend, LinkedAssessment
from segue.models.linked.heads import Lesson, LinkHeads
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


def lessons_from(chosen: Sequence[Excerpt], seed: int) -> list[Lesson]:
    rng = np.random.default_rng(abs(seed))
    lessons = []
    for index, (document, opening) in enumerate(track(chosen, "reading links")):
        other = chosen[index - 1].document.texts
        foreign = [other[rng.integers(len(other))]] if len(chosen) > 1 else []
        lessons.append(Lesson.of(document.texts, opening, foreign, rng))
    return lessons


def held_out(
    grids: Sequence[LinearAssessment], lessons: Sequence[Lesson], prior: LinkHeads, blend: Blend
) -> Iterator[tuple[LinkedAssessment, Ints]]:
    """Each text with its shuffle, judged by heads that have not seen it."""
    for fold in range(_FOLDS):
        heads = prior.taught([own for at, own in enumerate(lessons) if at % _FOLDS != fold])
        for grid, lesson in zip(grids[fold::_FOLDS], lessons[fold::_FOLDS], strict=True):
            assessment = LinkedAssessment(grid, heads, blend, Calibration())
            assessment.remember(lesson.pairs, lesson.vectors)
            yield assessment, lesson.shuffle


def fit_scales(
    judged: Sequence[tuple[LinkedAssessment, Ints]], blend: Blend
) -> tuple[Calibration, Blend]:
    """The scale of scores, and that of links."""
    real, shuffled = np.array([a.totals(np.vstack([a.written, order])) for a, order in judged]).T
    values = np.concatenate([assessment.link_values() for assessment, _ in judged])
    typical, slope = fit_link_scale(values)
    # A mean of links does not drift with their number, so one length stands for all.
    calibration = Calibration.fit(np.ones(len(real)), real, shuffled)
    return calibration, replace(blend, typical_link=typical, link_slope=slope)
