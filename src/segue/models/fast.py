"""The `fast` model: no parser and no transformer, and whole batches in array operations."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from segue.core.arrays import Arrays, Floats
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.core.results import Score
from segue.features.grid import GridOptions
from segue.features.surface import Lexicon, Surface
from segue.learning.pair_network import TABLES, Reading
from segue.learning.pair_training import WINDOWS_A_STEP, Passage, train_network
from segue.models.assessment import Assessment, EmptyAssessment
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.examples import permuted_documents
from segue.models.fast_assessment import FastAssessment, mean_links
from segue.models.model import Model
from segue.models.options import TrainOptions
from segue.models.storage import Stored
from segue.reading.record import Record
from segue.threads import one_blas_thread

_PACKED = (*TABLES, "vectors")
_GRID_OPTIONS = ("ranks", "metric", "cost", "features", *asdict(GridOptions()))
_PASSES, _SENTENCES_A_WINDOW = 15, 6
_STEP_LIMITS = (60, 1500)
_ADAPTING_PACE = 0.4
_HELD_OUT_ONE_IN, _FEWEST_TO_CALIBRATE = 5, 50
_CALIBRATING_AT_ONCE = 256


class FastModel(Model):
    needs_parse = False

    def __init__(self, stored: Stored, name: str, pipeline: str | None = None) -> None:
        super().__init__(stored, name, pipeline)
        self.calibration = Calibration(**stored.settings["calibration"])
        self.weights = _unpacked(stored.arrays)
        self.lexicon = Lexicon(stored.arrays["keys"], self.weights.pop("vectors"))

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        reading = self._read([document.texts for document in documents])
        starts = np.cumsum([0, *map(len, documents)]).tolist()
        return [
            FastAssessment(document, reading, start, self.calibration)
            for document, start in zip(documents, starts, strict=False)
        ]

    @one_blas_thread()
    def score_records(self, records: Sequence[Record]) -> list[Score]:
        """The same numbers as an assessment gives, for all the documents at once."""
        documents = self.annotate(records)
        texts = [document.texts for document in documents if len(document) >= 2]
        lengths = np.array(list(map(len, texts)), dtype=np.int64)
        scores = iter(self.calibration.scores(self._mean_links(texts), lengths).tolist())
        return [
            Score(
                id=record.id,
                score=next(scores),
                n_sentences=len(document),
                signature=self.signature(record),
                warnings=document.warnings,
            )
            if len(document) >= 2
            else self._score(EmptyAssessment(document), record)
            for record, document in zip(records, documents, strict=True)
        ]

    def fit(self, records: Sequence[Record], options: TrainOptions) -> Stored:
        """Goes on training the network. A copy that has not seen some texts sets the scale."""
        for name in _GRID_OPTIONS:
            if getattr(options, name) not in (None, (), []):
                raise SetupError(f"--{name} is an option of grid models; add --model grid")
        usable = permuted_documents(self, records, replace(options, n_permutations=1))
        texts = [document.texts for document, _ in usable]
        windows = _PASSES * sum(map(len, texts)) / _SENTENCES_A_WINDOW
        steps, seed = int(np.clip(windows / WINDOWS_A_STEP, *_STEP_LIMITS)), abs(options.seed)

        def trained(own: Sequence[Sequence[str]]) -> FastModel:
            return self.trained(list(map(Passage, own)), steps, _ADAPTING_PACE, seed)

        calibration = self.calibration
        if len(texts) >= _FEWEST_TO_CALIBRATE:
            rest = [text for number, text in enumerate(texts) if number % _HELD_OUT_ONE_IN]
            calibration = trained(rest).calibrated_on(texts[::_HELD_OUT_ONE_IN])
        facts = {"built_on": self.name, "documents": len(texts), "steps": steps, "seed": seed}
        return trained(texts).finished(calibration, facts)

    def trained(
        self, passages: Sequence[Passage], steps: int, pace: float, seed: int
    ) -> "FastModel":
        weights = train_network(self.weights, self.lexicon, passages, steps, pace, seed)
        arrays = self.stored.arrays | packed(weights)
        return FastModel(replace(self.stored, arrays=arrays), self.name)

    def calibrated_on(self, texts: Sequence[Sequence[str]]) -> Calibration:
        rng = np.random.default_rng(0)
        shuffled = [[text[index] for index in rng.permutation(len(text))] for text in texts]
        starts = range(0, len(texts), _CALIBRATING_AT_ONCE)
        real, worse = (
            np.concatenate([self._mean_links(own[at : at + _CALIBRATING_AT_ONCE]) for at in starts])
            for own in (texts, shuffled)
        )
        return Calibration.fit(np.array(list(map(len, texts)), dtype=np.float64), real, worse)

    def finished(self, calibration: Calibration, training: dict[str, object]) -> Stored:
        settings = {"training": training, "calibration": asdict(calibration)}
        card = trained_card("A fast model: hashed words under a small network", training)
        return replace(self.stored, settings=settings, card=card)

    def _read(self, texts: Sequence[Sequence[str]]) -> Reading:
        sentences = [sentence for text in texts for sentence in text]
        return Reading(Surface(sentences, self.lexicon), self.weights)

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
