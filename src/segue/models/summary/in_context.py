"""The `summary` scorer: the default model's terms, weighed for generated text, and its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from segue.core.arrays import Ints
from segue.models.default.assessment import DefaultAssessment
from segue.models.default.evidence import ContextEvidence
from segue.models.default.scorer import DefaultScorer, from_setting, on_top_of
from segue.models.default.signals import WORDING
from segue.models.light.evidence import Columns
from segue.models.options import TrainOptions
from segue.models.storage import BUNDLED, ModelState, read_model
from segue.models.summary.scorer import REASONS, SummaryAssessment, SummaryScorer, has_source
from segue.reading.record import Record

CONDITIONS = {False: "context_alone", True: "context_with_source"}


class ContextSummaryAssessment(DefaultAssessment):
    def signals(self, orders: Ints) -> Columns:
        faults = cast(SummaryAssessment, self.evidence.light).faults(orders)
        return super().signals(orders) | {name: -values for name, values in faults.items()}

    def aspect_of(self, term: str) -> str:
        return WORDING if term in ("short sentence", "fragment") else super().aspect_of(term)

    def words_for(self, signal: str, place: int) -> str:
        if signal in REASONS:
            return self.evidence.light.words_for(signal, place)
        return super().words_for(signal, place)


class ContextSummaryScorer(DefaultScorer):
    """Has two sets of weights: for the text alone, and for a record with a `source`."""

    reads_source = True

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        if not state.files:
            default = read_model(BUNDLED["default"])
            state = replace(
                state, settings=default.settings | state.settings, arrays=default.arrays
            )
        super().__init__(state := on_top_of("light", state), name, pipeline)
        unweighed = {key: state.settings[key] for key in ("mixture", "calibration")}
        conditions = dict.fromkeys(("text_alone", "with_source"), unweighed)
        aligning = replace(state, settings=state.settings | conditions)
        self.light = SummaryScorer(aligning, name, pipeline)

    def judge(self, evidence: ContextEvidence, record: Record) -> DefaultAssessment:
        setting = self.settings[CONDITIONS[has_source(record)]]
        return ContextSummaryAssessment(evidence, *from_setting(setting))

    def fit_judgements(
        self, records: Sequence[Record], options: TrainOptions, setting: str = ""
    ) -> ModelState:
        """Refits the weights for sources if every record has one, and those without if not."""
        sourced = all(map(has_source, records))
        records = records if sourced else [replace(record, source=None) for record in records]
        return super().fit_judgements(records, options, CONDITIONS[sourced])

    def signature(self, record: Record) -> str:
        return f"{super().signature(record)}|source:{'yes' if has_source(record) else 'no'}"
