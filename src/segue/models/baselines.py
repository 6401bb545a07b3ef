"""Models to compare with: the entity graph, word overlap and latent semantic analysis."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.models.calibration import Calibration
from segue.models.cards import trained_card
from segue.models.examples import calibrate, permuted_documents
from segue.models.linear import LinearAssessment
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.models.storage import ModelState
from segue.reading.record import Record
from segue.signals.similarity import (
    Similarity,
    adjacent_cosine,
    entity_graph,
    word_overlap,
    words_of,
)

LSA_DIMENSIONS, LSA_WORDS = 100, 8000


class SimilarityScorer(Scorer):
    """There is no weight to learn. Training only fits the scale of the score."""

    @abstractmethod
    def represent(self, document: Document) -> Similarity: ...

    def assess(self, documents: Sequence[Document], records: Sequence[Record]) -> list[Assessment]:
        return [self._assess(document) for document in documents]

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        return self.calibrated([d for d, _ in permuted_documents(self, records, options)])

    def calibrated(self, documents: Sequence[Document]) -> ModelState:
        calibration = calibrate([self._assess(document) for document in documents])
        card = trained_card(f"The {self.state.kind} baseline", {"documents": len(documents)})
        return replace(self.state, settings={"calibration": asdict(calibration)}, card=card)

    def _assess(self, document: Document) -> LinearAssessment:
        calibration = Calibration(**self.state.settings.get("calibration", {}))
        return LinearAssessment(document, self.represent(document), np.ones(1), calibration)


class GraphScorer(SimilarityScorer):
    reads_any_parse = True

    def represent(self, document: Document) -> Similarity:
        return entity_graph(document)


class OverlapScorer(SimilarityScorer):
    needs_parse = False

    def represent(self, document: Document) -> Similarity:
        return word_overlap(document)


class LsaScorer(SimilarityScorer):
    """A sentence is the sum of its words' vectors, from an SVD of words by passages."""

    needs_parse = False

    def __init__(self, state: ModelState, name: str, pipeline: str | None = None) -> None:
        super().__init__(state, name, pipeline)
        self._row_of = {word: row for row, word in enumerate(state.arrays.get("words", []))}

    def represent(self, document: Document) -> Similarity:
        space = self.state.arrays["vectors"]
        rows = ([self._row_of[w] for w in words_of(t) if w in self._row_of] for t in document.texts)
        sums = [space[own].sum(axis=0, dtype=np.float64) for own in rows]
        return adjacent_cosine(np.array(sums).reshape(len(document), space.shape[1]))

    def fit(self, records: Sequence[Record], options: TrainOptions) -> ModelState:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.utils.extmath import randomized_svd

        documents = [document for document, _ in permuted_documents(self, records, options)]
        passages = [" ".join(d.texts[i : i + 3]) for d in documents for i in range(0, len(d), 3)]
        if not any(map(words_of, passages)):
            raise SetupError("there is nothing to train on: the texts have no words")
        counter = TfidfVectorizer(analyzer=words_of, max_features=LSA_WORDS, sublinear_tf=True)
        weighted = counter.fit_transform(passages)
        *_, axes = randomized_svd(weighted, LSA_DIMENSIONS, random_state=abs(options.seed))
        arrays = {
            "words": counter.get_feature_names_out().astype(str),
            "vectors": (axes * counter.idf_).T.astype(np.float16),
        }
        return LsaScorer(replace(self.state, arrays=arrays), self.name).calibrated(documents)
