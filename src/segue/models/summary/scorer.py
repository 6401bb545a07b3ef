"""The `summary-1` scorer: the signals of `light` weighed for generated text, and its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segue.annotation.annotator import segment
from segue.annotation.normalise import normalise
from segue.core.arrays import Floats, Ints
from segue.core.lazy import cached_property
from segue.models.calibration import Calibration
from segue.models.light.assessment import LightAssessment, Mixture
from segue.models.light.encoder import MAX_ENCODED_PIECES
from segue.models.light.evidence import Columns, Evidence
from segue.models.light.reader import ENCODER_FILE
from segue.models.light.reweighing import reweigh
from segue.models.light.scorer import LightScorer
from segue.models.light.signals import Arrangement
from segue.models.options import TrainOptions
from segue.models.storage import BUNDLED, ModelState, read_model
from segue.models.summary.source_places import align
from segue.pretrained.word_pieces import split_pieces
from segue.reading.record import Record

FULL_SENTENCE_PIECES, FAR_JUMP = 35, 20
REASONS = {
    "short sentence": "",
    "fragment": "has no main verb",
    "source gap": "",
    "source broken": "",
    "source goes back": "goes back in the source",
    "source jump": "jumps to a distant part of the source",
    "source late start": "starts in the middle of the source",
    "source spliced": "",
}
"""The model's own signals, each a fault from 0 to 1, with its words if it has any."""
_PLAIN_FAULT = 0.6


def has_source(record: Record) -> bool:
    return bool((record.source or "").strip())


class SummaryAssessment(LightAssessment):
    def __init__(
        self,
        evidence: Evidence,
        mixture: Mixture,
        calibration: Calibration,
        alignment: tuple[Ints, Floats] | None,
    ) -> None:
        super().__init__(evidence, mixture, calibration)
        self.alignment = alignment

    def signals(self, arrangement: Arrangement) -> Columns:
        return super().signals(arrangement) | self.faults(arrangement.orders)

    def faults(self, orders: Ints) -> Columns:
        own = {name: values[orders] for name, values in self._of_sentences.items()}
        return own | self._of_alignment(orders)

    def words_for(self, signal: str, place: int) -> str:
        if signal not in REASONS:
            return super().words_for(signal, place)
        fault = self.written_signals[signal][0, place]
        return REASONS[signal] if fault > _PLAIN_FAULT else ""

    @cached_property
    def _of_sentences(self) -> Columns:
        pieces = self.evidence.reading.encoded.pieces
        lengths = np.minimum([len(ids) - 2 for ids in pieces], FULL_SENTENCE_PIECES)
        return {
            "short sentence": 1 - lengths / FULL_SENTENCE_PIECES,
            "fragment": np.array([float(cues.tense == 0) for cues in self.evidence.cues]),
        }

    def _of_alignment(self, orders: Ints) -> Columns:
        if self.alignment is None:
            return {}
        places, shares = (values[orders] for values in self.alignment)
        steps = np.diff(places, axis=1, prepend=-1)
        is_link = np.arange(orders.shape[1]) > 0
        distance = np.log1p(np.minimum(np.abs(steps - 1), FAR_JUMP)) / np.log1p(FAR_JUMP)
        return {
            "source gap": is_link * (steps != 1) * 1.0,
            "source broken": np.broadcast_to(
                (steps[:, 1:] != 1).any(axis=1, keepdims=True), steps.shape
            )
            * 1.0,
            "source goes back": (steps < 0) * 1.0,
            "source jump": is_link * distance,
            "source late start": ~is_link * distance,
            "source spliced": 1 - shares,
        }


class SummaryScorer(LightScorer):
    """Has two sets of weights: for the text alone, and for a record with a `source`."""

    reads_source = True

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        if (
            ENCODER_FILE not in state.files
        ):  # bundled, it shares the light model's; saved, it is whole
            base = read_model(BUNDLED["light"])
            state = replace(state, arrays=base.arrays | state.arrays, files=base.files)
        super().__init__(state, name, pipeline)

    def judge(self, evidence: Evidence, record: Record) -> LightAssessment:
        source = segment(Record(text=record.source or ""), self.language).texts
        alignment = None
        if source:
            pieces, _ = split_pieces(list(map(normalise, source)), MAX_ENCODED_PIECES)
            alignment = align(evidence.reading.encoded.pieces, pieces, self.reader.heads.rarity)
        own = self.state.settings["with_source" if source else "text_alone"]
        return SummaryAssessment(
            evidence, Mixture(**own["mixture"]), Calibration(**own["calibration"]), alignment
        )

    def fit_judgements(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        """Refits the weights for sources if every record has one, and those without if not."""
        sourced = all(map(has_source, records))
        condition = "with_source" if sourced else "text_alone"
        base = Mixture(**self.state.settings[condition]["mixture"])
        records = records if sourced else [replace(record, source=None) for record in records]
        fitted, facts, card = reweigh(self, base, records, options)
        settings = self.state.settings | {condition: fitted} | facts
        return replace(self.state, settings=settings, card=card)

    def signature(self, record: Record) -> str:
        return f"{super().signature(record)}|source:{'yes' if has_source(record) else 'no'}"
