"""Texts -> their signals, by probes that did not learn from them."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from recipes.default.probing import fold_of
from segue.core.arrays import Floats
from segue.models.default.damage import Sentences, Variant
from segue.models.default.evidence import ContextEvidence
from segue.models.default.places import plain_places
from segue.models.default.probes import Probes
from segue.models.default.reading import Reader
from segue.models.default.signals import SIGNALS
from segue.models.default.weighing import Weighing
from segue.models.light.assessment import LightAssessment
from segue.models.light.evidence import Columns
from segue.models.registry import load_scorer
from segue.pretrained.decoder.language_model import language_model
from segue.pretrained.rows import SMOLLM
from segue.reading.record import Record


class Contrast(NamedTuple):
    kind: str
    sound: Columns
    """The original, cut to the damaged copy's length."""
    damaged: Columns


class Measurer:
    def __init__(self, probes: Probes, held_out: Sequence[Probes]) -> None:
        self.probes, self.held_out = probes, held_out
        self.light, self.reader = load_scorer("light"), Reader(language_model(SMOLLM))

    def evidence(self, record: Record, work: str | None = None) -> ContextEvidence:
        """`work` names the text if the probes were fitted on it."""
        light = cast(LightAssessment, self.light.assess_records([record])[0])
        probes = self.probes if work is None else self.held_out[fold_of(work)]
        return ContextEvidence(light, self.reader, probes)

    def written(self, sentences: Sequence[str], work: str | None = None) -> Columns:
        evidence = self.evidence(Record(sentences=tuple(sentences)), work)
        return evidence.signals(evidence.light.written)

    def contrasts(self, work: str, lesson: Sequence[Variant]) -> list[Contrast]:
        pool = list(dict.fromkeys(s for variant in lesson for s in variant.sentences))
        evidence = self.evidence(Record(sentences=tuple(pool)), work)

        def signals(sentences: Sentences) -> Columns:
            return evidence.signals(np.array([list(map(pool.index, sentences))]))

        original = lesson[0].sentences
        return [Contrast(k, signals(original[: len(own)]), signals(own)) for k, own, _ in lesson]


def vector(signals: Columns, typical: dict[str, float]) -> Floats:
    """What the weights multiply, for a text with no structure."""
    centred = Weighing({}, typical).centred(signals, plain_places(signals["follows"].shape[1]))
    return np.array([centred[name].mean() for name in SIGNALS])
