"""The `fast` model: no parser and no transformer, and whole batches in array operations."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from segue.annotation.entity_grid import GridOptions
from segue.core.arrays import Arrays, Floats
from segue.core.assessment import Assessment, EmptyAssessment
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.reading.record import Record
from segue.scorers.common.calibration import Calibration
from segue.scorers.common.cards import trained_card
from segue.scorers.common.examples import permuted_documents
from segue.scorers.fast.assessment import FastAssessment, mean_links
from segue.scorers.fast.network import TABLES, PairNetwork
from segue.scorers.fast.surface import Lexicon, Surface
from segue.scorers.fast.training import WINDOWS_A_STEP, TrainingText, train_network
from segue.scorers.options import TrainOptions
from segue.scorers.scorer import Scorer, Verdict
from segue.scorers.storage import ModelState

_PACKED = (*TABLES, "vectors")
_GRID_OPTIONS = ("ranks", "metric", "cost", "features", *asdict(GridOptions()))
_PASSES, _SENTENCES_A_WINDOW = 15, 6
_STEP_LIMITS = (60, 1500)
_ADAPTING_PACE = 0.4
_HELD_OUT_ONE_IN, _FEWEST_TO_CALIBRATE = 5, 50
_CALIBRATING_AT_ONCE = 256


class FastScorer(Scorer):
    needs_parse = False

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self.calibration = Calibration(**state.settings["calibration"])
        self.weights = _unpacked(state.arrays)
        self.lexicon = Lexicon(state.arrays["keys"], self.weights.pop("vectors"))

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        network = self._read([document.texts for document in documents])
        starts = np.cumsum([0, *map(len, documents)]).tolist()
        return [
            FastAssessment(document, network, start, self.calibration)
            for document, start in zip(documents, starts, strict=False)
        ]

    def verdicts(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Verdict]:
        """The same numbers as an assessment gives, for all the documents at once."""
        texts = [document.texts for document in documents if len(document) >= 2]
        lengths = np.array(list(map(len, texts)), dtype=np.int64)
        scores = iter(self.calibration.scores(self._mean_links(texts), lengths).tolist())
        return [
            Verdict(d, next(scores)) if len(d) >= 2 else Verdict.of(EmptyAssessment(d))
            for d in documents
        ]

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        """Goes on training the network. A copy that has not seen some texts sets the scale."""
        for name in _GRID_OPTIONS:
            if getattr(options, name) not in (None, (), []):
                raise SetupError(f"--{name} is an option of grid models; add --model grid")
        usable = permuted_documents(self, records, replace(options, n_permutations=1))
        texts = [document.texts for document, _ in usable]
        windows = _PASSES * sum(map(len, texts)) / _SENTENCES_A_WINDOW
        steps, seed = int(np.clip(windows / WINDOWS_A_STEP, *_STEP_LIMITS)), abs(options.seed)

        def trained(own: Sequence[Sequence[str]]) -> FastScorer:
            return self.trained(list(map(TrainingText, own)), steps, _ADAPTING_PACE, seed)

        calibration = self.calibration
        if len(texts) >= _FEWEST_TO_CALIBRATE:
            rest = [text for number, text in enumerate(texts) if number % _HELD_OUT_ONE_IN]
            calibration = trained(rest).calibrated_on(texts[::_HELD_OUT_ONE_IN])
        facts = {"built_on": self.name, "documents": len(texts), "steps": steps, "seed": seed}
        return trained(texts).finished(calibration, facts)

    def trained(
        self, passages: Sequence[TrainingText], steps: int, pace: float, seed: int
    ) -> "FastScorer":
        weights = train_network(self.weights, self.lexicon, passages, steps, pace, seed)
        arrays = self.state.arrays | packed(weights)
        return FastScorer(replace(self.state, arrays=arrays), self.name)

    def calibrated_on(self, texts: Sequence[Sequence[str]]) -> Calibration:
        rng = np.random.default_rng(0)
        shuffled = [[text[index] for index in rng.permutation(len(text))] for text in texts]
        starts = range(0, len(texts), _CALIBRATING_AT_ONCE)
        real, worse = (
            np.concatenate([self._mean_links(own[at : at + _CALIBRATING_AT_ONCE]) for at in starts])
            for own in (texts, shuffled)
        )
        return Calibration.fit(np.array(list(map(len, texts)), dtype=np.float64), real, worse)

    def finished(self, calibration: Calibration, training: dict[str, object]) -> ModelState:
        settings = {"training": training, "calibration": asdict(calibration)}
        card = trained_card("A fast model: hashed words under a small network", training)
        return replace(self.state, settings=settings, card=card)

    def _read(self, texts: Sequence[Sequence[str]]) -> PairNetwork:
        sentences = [sentence for text in texts for sentence in text]
        return PairNetwork(Surface(sentences, self.lexicon), self.weights)

    def _mean_links(self, texts: Sequence[Sequence[str]]) -> Floats:
        return mean_links(self._read(texts), np.array(list(map(len, texts)), dtype=np.int64))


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
        if name != "keys" and not name.endswith("_scales")
    }
