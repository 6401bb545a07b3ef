"""The default model's parts, put together. The light model is one of them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from segue.core.arrays import Floats
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.default.adapting import recentred, reweighed
from segue.models.default.assessment import DefaultAssessment
from segue.models.default.evidence import ContextEvidence
from segue.models.default.probes import Probes
from segue.models.default.reading import Reader
from segue.models.default.weighing import Weighing
from segue.models.light.assessment import LightAssessment
from segue.models.light.reader import ENCODER_FILE
from segue.models.light.scorer import LightScorer, check_options
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.models.storage import BUNDLED, ModelState, read_model
from segue.pretrained.decoder.language_model import MOST_TOKENS, language_model
from segue.pretrained.rows import SMOLLM, Pretrained
from segue.reading.record import Record

SETTING = "context"
"""Its key in a model's settings. The others are the light model's."""


def on_top_of(base: str, state: ModelState) -> ModelState:
    """Bundled, a model shares the files of the one that it builds on; saved, it is whole."""
    if ENCODER_FILE in state.files:
        return state
    shared = read_model(BUNDLED[base])
    settings, arrays = shared.settings | state.settings, shared.arrays | state.arrays
    return replace(state, settings=settings, arrays=arrays, files=shared.files)


def as_setting(weighing: Weighing, calibration: Calibration) -> dict[str, Any]:
    return {"weighing": asdict(weighing), "calibration": asdict(calibration)}


def from_setting(setting: dict[str, Any]) -> tuple[Weighing, Calibration]:
    return Weighing(**setting["weighing"]), Calibration(**setting["calibration"])


class DefaultScorer(Scorer):
    uses_onnx = True

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(on_top_of("light", state), name, pipeline)
        self.light = LightScorer(self.state, name, pipeline)
        self.probes = Probes.from_arrays(self.state.arrays)
        self.weighing, self.calibration = from_setting(self.settings[SETTING])

    @property
    def pretrained(self) -> list[Pretrained]:
        return [*self.light.pretrained, SMOLLM]

    @property
    def embed(self) -> Callable[[Sequence[str]], Floats]:
        return self.light.embed

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        return [
            self.judge(self.evidence(light), record)
            if isinstance(light, LightAssessment)
            else light
            for light, record in zip(self.light.assess(documents, records), records, strict=True)
        ]

    def evidence(self, light: LightAssessment) -> ContextEvidence:
        evidence = ContextEvidence(light, Reader(language_model(SMOLLM)), self.probes)
        if shortened := sum(len(tokens) == MOST_TOKENS for tokens in evidence.tokens):
            warning = (
                f"the language model read only the start and end of {shortened} sentence(s) "
                f"of {MOST_TOKENS} tokens or more"
            )
            warnings = (*evidence.document.warnings, warning)
            evidence.document = replace(evidence.document, warnings=warnings)
        return evidence

    def judge(self, evidence: ContextEvidence, record: Record) -> DefaultAssessment:
        return DefaultAssessment(evidence, self.weighing, self.calibration)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        check_options(options)
        if options.signal(records) != "orders":
            return self.fit_judgements(records, options)
        state = self.light.fit(records, options)
        adapted = LightScorer(state, self.name, self.pipeline)
        weighing = recentred(self, self.light, adapted, self.weighing, records, options.seed)
        return replace(
            state,
            kind=SETTING,
            settings=state.settings | {SETTING: as_setting(weighing, self.calibration)},
            card=trained_card("The default model, adapted", state.settings["training"]),
        )

    def fit_judgements(
        self, records: Sequence[Record], options: TrainOptions, setting: str = SETTING
    ) -> ModelState:
        base = from_setting(self.settings[setting])[0]
        weighing, calibration, facts = reweighed(self, base, records, options)
        fitted = {setting: as_setting(weighing, calibration), "training": facts}
        card = trained_card(f"The {self.name} model, fitted to judgements", facts)
        return replace(self.state, settings=self.settings | fitted, card=card)
