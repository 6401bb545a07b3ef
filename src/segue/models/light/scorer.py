"""The light model's parts, put together."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from segue.core.arrays import Floats
from segue.core.assessment import Assessment, EmptyAssessment
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.models.calibration import Calibration
from segue.models.light.adapting import adapt
from segue.models.light.assessment import LightAssessment, Mixture
from segue.models.light.domain import DomainHeads
from segue.models.light.evidence import Evidence
from segue.models.light.reader import Reader
from segue.models.light.reweighing import reweigh
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.models.storage import ModelState
from segue.pretrained.rows import MINILM, Pretrained
from segue.reading.record import Record

_GRID_OPTIONS = ("length", "syntax", "salience", "modifiers", "coreference", "features")


def check_options(options: TrainOptions) -> None:
    for name in _GRID_OPTIONS:
        if getattr(options, name, None) not in (None, ()):
            raise SetupError(f"--{name} is an option of grid models; add --model grid")


class LightScorer(Scorer):
    uses_onnx = True

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self.reader = Reader(state)
        self.domain = DomainHeads.from_arrays(state.arrays)
        self.mixture = Mixture(**state.settings.get("mixture", {}))
        self.calibration = Calibration(**state.settings.get("calibration", {}))

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        return [
            self.judge(self.reader.evidence(document, encoded, self.domain), record)
            if len(document) >= 2
            else EmptyAssessment(document)
            for document, encoded, record in zip(
                documents, self.reader.encode(documents), records, strict=True
            )
        ]

    @property
    def pretrained(self) -> list[Pretrained]:
        return [*super().pretrained, MINILM]

    @property
    def embed(self) -> Callable[[Sequence[str]], Floats]:
        return self.reader.mean_vectors

    def judge(self, evidence: Evidence, record: Record) -> LightAssessment:
        return LightAssessment(evidence, self.mixture, self.calibration)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        check_options(options)
        if options.signal(records) != "orders":
            return self.fit_judgements(records, options)
        if options.metric or options.ranks not in (None, "standard"):
            raise SetupError(
                "this model ranks kinds of damage, with no metric or strata; add --model grid"
            )
        return adapt(self, self.reader, self.mixture, self.calibration, records, options)

    def fit_judgements(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        fitted, facts, card = reweigh(self, self.mixture, records, options)
        return replace(self.state, settings=self.state.settings | fitted | facts, card=card)
