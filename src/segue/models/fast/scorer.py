"""The `fast` model: no parser and no transformer, and whole batches in array operations."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from statistics import mean

import numpy as np

from segue.batch.skipping import good_results
from segue.core.arrays import Arrays, Floats, arrays_under, softplus
from segue.core.assessment import Assessment, EmptyAssessment
from segue.core.document import Document
from segue.core.errors import SegueWarning, SetupError
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.examples import permuted_documents
from segue.models.fast.assessment import FastAssessment, mean_links
from segue.models.fast.checks import CHECKS, Checks
from segue.models.fast.network import TABLES, PairNetwork
from segue.models.fast.surface import Surface
from segue.models.fast.training import SENTENCES_A_STEP, TrainingText, train_network
from segue.models.fast.wording import Lexicon, Texts, Wording
from segue.models.options import TrainOptions
from segue.models.scorer import Scored, Scorer
from segue.models.storage import ModelState
from segue.progress import step
from segue.reading.judgements import JudgementFields
from segue.reading.record import Record

CHECK_PREFIX = "check_"
_PENALTY = 0.7  # for each link, and each unit of a check's log odds
_PACKED = (*TABLES, "vectors")
_PASSES = 15
_STEP_LIMITS = (60, 1500)
_ADAPTING_PACE = 0.4
_HELD_OUT_ONE_IN, _FEWEST_TO_CALIBRATE = 5, 50
_TEXTS_AT_ONCE = 256


class FastScorer(Scorer):
    """Version 1 is the network alone. Version 2 sees more, and has the checks for junk."""

    needs_parse = False

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self.calibration = Calibration(**state.settings["calibration"])
        self.version: int = state.settings.get("version", 1)
        self.weights = _unpacked(state.arrays)
        self.lexicon = Lexicon(state.arrays["keys"], self.weights.pop("vectors"))
        checks = arrays_under(CHECK_PREFIX, state.arrays)
        self.check_weights = {name: array.astype(np.float64) for name, array in checks.items()}

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        linked = [document for document in documents if len(document) >= 2]
        wording = Wording([document.texts for document in linked], self.lexicon)
        network, starts = self._network(wording), np.cumsum([0, *map(len, linked)]).tolist()
        penalties = (dict(zip(CHECKS, p, strict=False)) for p in self._penalties(wording).tolist())
        assessments = (
            FastAssessment(d, network, at, self.calibration, own, self.settings.get("link_scale"))
            for d, at, own in zip(linked, starts, penalties, strict=False)
        )
        return [next(assessments) if len(d) >= 2 else EmptyAssessment(d) for d in documents]

    def score_documents(
        self, documents: Sequence[Document], records: Sequence[Record]
    ) -> list[Scored]:
        """The same numbers as an assessment gives, for all the documents at once."""
        texts = [document.texts for document in documents if len(document) >= 2]
        lengths = np.array(list(map(len, texts)), dtype=np.int64)
        scores = iter(self.calibration.scores(self.values(texts), lengths).tolist())
        return [
            Scored(d, next(scores)) if len(d) >= 2 else Scored.of(EmptyAssessment(d))
            for d in documents
        ]

    def values(self, texts: Texts) -> Floats:
        """What calibration turns into scores. Each text needs two sentences."""
        values = [np.zeros(0)]
        for at in range(0, len(texts), _TEXTS_AT_ONCE):
            step()
            wording = Wording(texts[at : at + _TEXTS_AT_ONCE], self.lexicon)
            links = mean_links(self._network(wording), wording.sizes)
            values.append(links - self._penalties(wording).sum(axis=1))
        return np.concatenate(values)

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        """Goes on training the network. A copy that has not seen some texts sets the scale."""
        options.refuse_grid_options("ranks", "metric", "cost")
        if options.learn_from == "auto" and options.signal(records) == "ratings":
            records = _well_rated(records, options.fields)
        usable = permuted_documents(self, records, replace(options, n_permutations=1))
        texts = [document.texts for document, _ in usable]
        steps = int(np.clip(_PASSES * sum(map(len, texts)) / SENTENCES_A_STEP, *_STEP_LIMITS))
        seed = abs(options.seed)

        def trained(own: Texts) -> FastScorer:
            return self.trained(list(map(TrainingText, own)), steps, _ADAPTING_PACE, seed)

        calibration = self.calibration
        if len(texts) >= _FEWEST_TO_CALIBRATE:
            rest = [text for number, text in enumerate(texts) if number % _HELD_OUT_ONE_IN]
            calibration = trained(rest).calibrated_on(texts[::_HELD_OUT_ONE_IN])
        facts = {"built_on": self.name, "documents": len(texts), "steps": steps, "seed": seed}
        return trained(texts).finished(calibration, facts)

    def trained(
        self, texts: Sequence[TrainingText], steps: int, pace: float, seed: int
    ) -> "FastScorer":
        def surface_of(windows: Texts) -> Surface:
            return Surface(Wording(windows, self.lexicon), self.version)

        weights = train_network(self.weights, surface_of, texts, steps, pace, seed)
        arrays = self.state.arrays | packed(weights)
        return FastScorer(replace(self.state, arrays=arrays), self.name)

    def calibrated_on(self, texts: Texts) -> Calibration:
        rng = np.random.default_rng(0)
        shuffled = [[text[index] for index in rng.permutation(len(text))] for text in texts]
        lengths = np.array(list(map(len, texts)), dtype=np.float64)
        return Calibration.fit(lengths, self.values(texts), self.values(shuffled))

    def finished(self, calibration: Calibration, facts: dict[str, object]) -> ModelState:
        settings = {"version": self.version, "training": facts, "calibration": asdict(calibration)}
        card = trained_card("A fast model: hashed words under a small network", facts)
        return replace(self.state, settings=self.settings | settings, card=card)

    def _network(self, wording: Wording) -> PairNetwork:
        step()
        surface = Surface(wording, self.version)
        step()
        return PairNetwork(surface, self.weights)

    def _penalties(self, wording: Wording) -> Floats:
        """Documents by checks. Each is next to nothing until junk is the likelier."""
        if not self.check_weights or not len(wording.sizes):
            return np.zeros((len(wording.sizes), 0))
        step()
        return _PENALTY * softplus(Checks(wording, self.check_weights).log_odds())


def _well_rated(records: Sequence[Record], fields: JudgementFields) -> list[Record]:
    """The network learns only from sound texts: those whose rating is the mean or more."""

    def rate(batch: Sequence[Record]) -> list[tuple[Record, float]]:
        return [(record, fields.read(record).rating) for record in batch]

    rated = [own for own in good_results(rate, records, "reading") if not math.isnan(own[1])]
    if not rated:
        raise SetupError(f"there is nothing to train on: no text has a {fields.rating!r}")
    least = mean(rating for _, rating in rated)
    chosen = [record for record, rating in rated if rating >= least]
    warnings.warn(
        f"fast learns from orders, so it takes only the {len(chosen)} of {len(records)} texts "
        f"rated {least:.3g} or more; to learn from the ratings, use --model grid",
        SegueWarning,
        stacklevel=2,
    )
    return chosen


def packed(weights: Arrays) -> Arrays:
    """The large arrays go into one byte a number, with a scale for each row."""
    arrays = dict(weights)
    for name in weights.keys() & _PACKED:
        scales = (np.abs(weights[name]).max(axis=1, keepdims=True) / 127).astype(np.float32)
        arrays[name] = np.round(weights[name] / np.maximum(scales, 1e-12)).astype(np.int8)
        arrays[f"{name}_scales"] = scales
    return arrays


def _unpacked(arrays: Arrays) -> Arrays:
    """Matrix products run in double precision, so that a batch's shape cannot move a score."""
    return {
        name: array * arrays[f"{name}_scales"] if name in _PACKED else array.astype(np.float64)
        for name, array in arrays.items()
        if name != "keys" and not name.endswith("_scales") and not name.startswith(CHECK_PREFIX)
    }
