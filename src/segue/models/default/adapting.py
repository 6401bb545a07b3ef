"""`segue train` on the default model. The language model is slow, so it reads only a sample."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from segue.annotation.annotator import segment
from segue.core.arrays import Floats
from segue.core.document import Document
from segue.core.errors import SegueError
from segue.models.calibration import Calibration
from segue.models.default.assessment import DefaultAssessment
from segue.models.default.disorder import DISORDER
from segue.models.default.places import Joint
from segue.models.default.scales import typical_signals
from segue.models.default.signals import ASPECTS, SIGNALS
from segue.models.default.weighing import Weighing
from segue.models.light.scorer import LightScorer
from segue.models.options import TrainOptions
from segue.models.rated import fit_rated
from segue.models.scorer import Scorer
from segue.progress import track
from segue.reading.record import Record

MOST_PASSAGES, _PASSAGE = 40, 7
_HALF_TRUST = 8  # with this many passages, what they show counts as much as the start
_TOTAL_SCALE, _ASPECT_SCALE = 0.1, 0.02  # the ranker's penalty is to fall on the aspects


def recentred(
    model: Scorer,
    light: LightScorer,
    adapted: LightScorer,
    base: Weighing,
    records: Sequence[Record],
    seed: int,
) -> Weighing:
    """Takes what is typical from the user's texts, and fits in the adapted light model."""
    sample = [
        cast(DefaultAssessment, model.assess_records([Record(document=passage)])[0])
        for passage in track(_passages(model, records, seed), "measuring what is typical")
    ]
    seen, trust = typical_signals(sample), len(sample) / (len(sample) + _HALF_TRUST)
    typical = {
        name: old + trust * (seen.get(name, old) - old) for name, old in base.typical.items()
    }
    weights, plainly_low = dict(base.weights), dict(base.plainly_low)
    # The adapted heads have seen the sample, so their scale is the one that they cross-validated.
    stretch = adapted.calibration.gap / light.calibration.gap
    for name, before, after in zip(
        ("pair link", "pair order"), _centres(light), _centres(adapted), strict=True
    ):
        typical[name] = after + stretch * (base.typical[name] - before)
        plainly_low[name] = after + stretch * (base.plainly_low[name] - before)
        weights[name] /= stretch
    return replace(base, typical=typical, weights=weights, plainly_low=plainly_low)


def _centres(light: LightScorer) -> tuple[float, float]:
    link = light.mixture.typical_link
    return link, float(light.calibration.typical_at(_PASSAGE)) - link * (1 - 1 / _PASSAGE)


def _passages(model: Scorer, records: Sequence[Record], seed: int) -> list[Document]:
    """From the starts of texts, and from further on only where there are few texts."""
    drawn: list[tuple[int, Document]] = []
    for index in np.random.default_rng(abs(seed)).permutation(len(records))[: 2 * MOST_PASSAGES]:
        try:
            sentences = segment(records[index], model.language).sentences
        except SegueError:  # training the light model has already reported it
            continue
        starts = range(0, len(sentences) - 1, _PASSAGE)[:MOST_PASSAGES]
        drawn += [(at, Document(sentences[at : at + _PASSAGE])) for at in starts]
    return [passage for _, passage in sorted(drawn, key=lambda each: each[0])[:MOST_PASSAGES]]


def reweighed(
    model: Scorer, base: Weighing, records: Sequence[Record], options: TrainOptions
) -> tuple[Weighing, Calibration, dict[str, Any]]:
    """Judgements are few, so the terms move by aspect."""
    aspect_of: dict[str, str] = {}
    scales: Floats = np.zeros(0)

    def vectorise(documents: Sequence[Document], own: Sequence[Record]) -> Floats:
        nonlocal scales
        sums = np.zeros((len(documents), 1 + len(ASPECTS)))
        for row, document in enumerate(track(documents, "judging texts")):
            assessment = cast(DefaultAssessment, model.assess([document], [own[row]])[0])
            aspect_of.update(
                {n: assessment.aspect_of(n) for n in (*base.weights, *Joint, *SIGNALS, DISORDER)}
            )
            for name, values in assessment.written_terms.items():
                sums[row, [0, 1 + ASPECTS.index(aspect_of[name])]] += values.mean()
        spread = sums.std(axis=0)
        wanted = np.array([_TOTAL_SCALE, *[_ASPECT_SCALE] * len(ASPECTS)])
        scales = np.divide(wanted, spread, np.zeros_like(spread), where=spread > 1e-9)
        return sums * scales

    weights, calibration, facts = fit_rated(model, records, options, vectorise)
    total, *own = (weights * scales).tolist()
    emphasis = {
        str(name): base.emphasis.get(name, 1) * (total + own[ASPECTS.index(aspect)])
        for name, aspect in aspect_of.items()
    }
    return replace(base, emphasis=emphasis), calibration, facts
