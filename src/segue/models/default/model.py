"""The default model's parts, put together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from segue.annotation.encoder import MAX_ENCODED_PIECES, Encoded, Encoder
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.features.domain import DomainHeads
from segue.features.heads import Heads, Reading
from segue.models.assessment import Assessment, EmptyAssessment
from segue.models.calibration import Calibration
from segue.models.default.assessment import DefaultAssessment, Mixture
from segue.models.default.evidence import Evidence
from segue.models.model import Model
from segue.models.options import TrainOptions
from segue.models.storage import Stored
from segue.reading.record import Record

ENCODER_FILE = "encoder.onnx"
_GRID_OPTIONS = ("length", "syntax", "salience", "modifiers", "coreference", "features")


class DefaultModel(Model):
    def __init__(self, stored: Stored, name: str, pipeline: str | None = None) -> None:
        super().__init__(stored, name, pipeline)
        self.heads = Heads(stored.arrays)
        self.domain = DomainHeads.from_arrays(stored.arrays)
        self.mixture = Mixture(**stored.settings.get("mixture", {}))
        self.calibration = Calibration(**stored.settings.get("calibration", {}))

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.stored.files[ENCODER_FILE])

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        return [
            self.judge(self.evidence(document, encoded, self.domain), record)
            if len(document) >= 2
            else EmptyAssessment(document)
            for document, encoded, record in zip(
                documents, self.encode(documents), records, strict=True
            )
        ]

    def judge(self, evidence: Evidence, record: Record) -> DefaultAssessment:
        return DefaultAssessment(evidence, self.mixture, self.calibration)

    def encode(self, documents: Sequence[Document]) -> list[Encoded]:
        encoded = self.encoder.encode([text for d in documents for text in d.texts])
        ends = np.cumsum([len(document) for document in documents]).tolist()
        return [
            encoded.select(range(end - len(d), end)) for d, end in zip(documents, ends, strict=True)
        ]

    def evidence(
        self, document: Document, encoded: Encoded, domain: DomainHeads | None
    ) -> Evidence:
        if shortened := sum(encoded.shortened):
            warning = (
                f"the encoder read only the start and end of {shortened} sentence(s) "
                f"of over {MAX_ENCODED_PIECES} word pieces"
            )
            document = replace(document, warnings=(*document.warnings, warning))
        return Evidence(document, Reading(self.heads, encoded), domain)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> Stored:
        from segue.models.default.adapting import adapt

        for name in _GRID_OPTIONS:
            if getattr(options, name, None) not in (None, ()):
                raise SetupError(f"--{name} is an option of grid models; add --model grid")
        if options.signal(records) != "orders":
            return self.fit_judgements(records, options)
        if options.metric or options.ranks not in (None, "standard"):
            raise SetupError(
                "this model ranks kinds of damage, with no metric or strata; add --model grid"
            )
        return adapt(self, records, options)

    def fit_judgements(self, records: Sequence[Record], options: TrainOptions) -> Stored:
        from segue.models.default.reweighing import reweigh

        fitted, facts, card = reweigh(self, self.mixture, records, options)
        return replace(self.stored, settings=self.stored.settings | fitted | facts, card=card)
