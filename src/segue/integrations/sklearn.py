"""For scikit-learn: the entity grid's features as a transformer, and the ranker as an estimator."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from segue.annotation.annotator import Annotator, segment
from segue.annotation.entity_grid import GridOptions, Modifiers, build_grid
from segue.batch.isolation import in_batches
from segue.core.arrays import TIE, Floats, Ints
from segue.core.document import ROLE_SYMBOLS
from segue.core.errors import SegueError
from segue.languages import get_language
from segue.learning.ranker import Query, fit_ranker
from segue.reading.record import Record, Text, as_record
from segue.signals.grid.transitions import grid_transitions


class GridFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts, or lists of sentences -> the share of each transition in their entity grids."""

    def __init__(
        self,
        *,
        length: int = 3,
        syntax: bool = True,
        salience: int = 2,
        modifiers: Modifiers = "other",
        language: str = "en",
        pipeline: str | None = None,
    ) -> None:
        self.length, self.syntax, self.salience = length, syntax, salience
        self.modifiers, self.language, self.pipeline = modifiers, language, pipeline

    def fit(self, X: Iterable[Text], y: object = None) -> Self:
        """There is nothing to learn. This only checks the parameters."""
        self._options()
        return self

    def transform(self, X: Iterable[Text]) -> Floats:
        if isinstance(X, str | Mapping) or hasattr(X, "columns"):
            raise TypeError("GridFeatures takes a list of texts, or one column of a table")
        options, language = self._options(), get_language(self.language)
        annotator = Annotator(language, self.pipeline)
        vectors: list[Floats] = [np.zeros((0, len(self.get_feature_names_out())))]
        for batch in in_batches(map(as_record, X)):
            records = [replace(r, language=self.language) for r in batch if isinstance(r, Record)]
            # Each text needs its row, so the stated language holds for all.
            documents = [replace(segment(r, language), refusal=None) for r in records]
            for document in annotator.annotate(documents):
                transitions = grid_transitions(build_grid(document, options), options)
                vectors.append(transitions.vectors(np.arange(len(document))[None]))
        return np.vstack(vectors)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        symbols = ROLE_SYMBOLS if self.syntax else ROLE_SYMBOLS[:2]
        names = [
            group + "".join(roles)
            for length in range(2, self.length + 1)
            for group in (("salient:", "other:") if self.salience else ("",))
            for roles in product(symbols, repeat=length)
        ]
        return np.array(names, dtype=object)

    def _options(self) -> GridOptions:
        return GridOptions(
            length=self.length, syntax=self.syntax, salience=self.salience, modifiers=self.modifiers
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.string, tags.input_tags.two_d_array = False, True, False
        return tags


class Ranker(BaseEstimator):  # type: ignore[misc]
    """A linear ranking SVM with SVMrank's objective, where `C` is SVMrank's `-c`.

    A higher `y` is better. Rows are compared only within a `qid`; with none, all are compared.
    """

    # Under metadata routing, a `qid` that is given always reaches both.
    __metadata_request__fit: ClassVar = {"qid": True}
    __metadata_request__score: ClassVar = {"qid": True}

    def __init__(self, C: float = 1000.0, *, tol: float = 1e-3) -> None:
        self.C, self.tol = C, tol

    def fit(self, X: ArrayLike, y: ArrayLike, qid: ArrayLike | None = None) -> Self:
        if not 0 < self.C < np.inf:
            raise SegueError(f"C must be above 0, not {self.C}")
        vectors, targets = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2
        )
        queries = [Query(vectors[rows], targets[rows]) for rows in _queries(targets, qid)]
        self.n_queries_ = len(queries)
        self.coef_ = fit_ranker(queries, self.C, tolerance=self.tol)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Values whose order is the ranking."""
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        qid: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,  # a routing `Pipeline` always passes it
    ) -> float:
        """The share of pairs that are ranked rightly. A tie is never a win.

        A pair counts by the product of its rows' weights.
        """
        values, targets = self.predict(X), np.asarray(y)
        if qid is None and self.n_queries_ > 1:
            raise SegueError(
                "the ranker was fitted with a qid, so score needs one too; to cross-validate, "
                "call sklearn.set_config(enable_metadata_routing=True)"
            )
        weights = np.ones(len(values)) if sample_weight is None else np.asarray(sample_weight)
        check_consistent_length(values, targets, weights)
        right = pairs = 0.0
        for rows in _queries(targets, qid):
            rows = rows[np.argsort(values[rows])]
            for target in np.unique(targets[rows])[1:]:
                worse, better = rows[targets[rows] < target], rows[targets[rows] == target]
                beaten = np.concatenate([[0], np.cumsum(weights[worse])])
                places = np.searchsorted(values[worse], values[better] - TIE)
                right += float(beaten[places] @ weights[better])
                pairs += float(beaten[-1] * weights[better].sum())
        if not pairs:
            raise SegueError("there is nothing to score: no query has two different ranks")
        return right / pairs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _queries(targets: Floats, qid: ArrayLike | None) -> list[Ints]:
    """The rows of each query."""
    labels = np.zeros(len(targets)) if qid is None else np.asarray(qid)
    check_consistent_length(targets, labels)
    _, query, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.split(np.argsort(query, kind="stable"), np.cumsum(sizes)[:-1])
