"""Training on judgements of whole texts, for any model that is linear in a feature vector."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from segue.batch.skipping import good_results
from segue.core.arrays import TIE, Floats
from segue.core.document import Document
from segue.core.errors import SetupError
from segue.core.lazy import cached_property
from segue.learning.preferences import (
    Ranking,
    choose_cost,
    fit_preferences,
    rankings_by_pair,
    rankings_by_rating,
)
from segue.learning.reference_ranks import rankings_by_alignment
from segue.models.calibration import SHUFFLED_SCORE, TYPICAL_SCORE, Calibration
from segue.models.linear import LinearAssessment
from segue.models.options import TrainOptions
from segue.models.scorer import Scorer
from segue.reading.judgements import Judgement, as_pair, pair_indices, paired_records
from segue.reading.record import Record

_NOTHING_TO_LEARN = {
    "ratings": "no cluster has two texts of two or more sentences with different ratings",
    "pairs": "no pair has two texts of two or more sentences",
    "references": "no cluster has both a summary with 'human': true and one without",
}


class RatedText(NamedTuple):
    record: Record
    document: Document
    judgement: Judgement


class RatedFit(NamedTuple):
    weights: Floats
    calibration: Calibration
    """Of `vector @ weights`. It maps the training texts' 20th and 80th centiles to 0.2 and 0.8."""
    facts: dict[str, Any]
    """For the model's settings and card."""


def fit_rated(
    model: Scorer,
    records: Sequence[Record],
    options: TrainOptions,
    vectorise: Callable[[Sequence[Document], Sequence[Record]], Floats],
) -> RatedFit:
    """`vectorise` gives a row for each text as written, and is called once, with all of them."""
    signal = options.signal(records)
    if signal == "pairs":
        records = paired_records(records, [as_pair(pair) for pair in options.pairs])
    texts = _rated_texts(model, records, options)
    rankings = _rankings(texts, signal, options)
    if not (n_pairs := sum(ranking.n_pairs for ranking in rankings)):
        raise SetupError(f"there is nothing to train on: {_NOTHING_TO_LEARN[signal]}")
    vectors = vectorise([text.document for text in texts], [text.record for text in texts])
    clusters = [text.judgement.cluster for text in texts]
    cost, accuracy = (
        (options.cost, None) if options.cost else choose_cost(vectors, rankings, clusters)
    )
    weights = fit_preferences(vectors, rankings, cost)
    used = np.unique(np.concatenate([ranking.texts for ranking in rankings]))
    totals = vectors[used] @ weights
    if np.ptp(totals) < TIE:
        raise SetupError("there is nothing to train on: the texts all look alike to this model")
    low, high = np.quantile(totals, [SHUFFLED_SCORE, TYPICAL_SCORE]).tolist()
    calibration = Calibration(typical=(high,), gap=max(high - low, float(totals.std())))
    facts = {
        "learned_from": signal,
        "documents": len(used),
        "pairs": n_pairs,
        "metric": _metric(options) if signal == "references" else None,
        "cost": cost,
        "cross_validated_accuracy": accuracy,
    }
    return RatedFit(weights, calibration, facts)


class RatedAssessment(LinearAssessment):
    """Weights learned by comparing different texts, so the total needs no shuffles to set it by."""

    @cached_property
    def reason(self) -> str | None:
        if len(self.document) < 2:
            return super().reason
        if not self.representation.vectors(self.written).any():
            return "too few nouns: this model finds nothing to judge"
        return None

    def advantage(self, totals: Floats) -> Floats:
        return totals

    def link_scores(self) -> Floats:
        if super().reason:  # every order is alike, and so is every link
            return np.full(len(self.document) - 1, 0.5)
        return super().link_scores()


def _rated_texts(
    model: Scorer, records: Sequence[Record], options: TrainOptions
) -> list[RatedText]:
    def annotate(batch: Sequence[Record]) -> list[RatedText]:
        judgements = [options.fields.read(record) for record in batch]
        return list(map(RatedText, batch, model.annotate(batch), judgements))

    return [t for t in good_results(annotate, records, "annotating") if len(t.document) >= 2]


def _rankings(texts: Sequence[RatedText], signal: str, options: TrainOptions) -> list[Ranking]:
    clusters = [text.judgement.cluster for text in texts]
    if signal == "pairs":
        pairs = [as_pair(pair) for pair in options.pairs]
        return rankings_by_pair(pair_indices([text.record for text in texts], pairs))
    if signal == "ratings":
        ratings = np.array([text.judgement.rating for text in texts])
        return rankings_by_rating(ratings, clusters, options.seed)
    return rankings_by_alignment(
        [text.document.texts for text in texts],
        [text.judgement.is_human for text in texts],
        clusters,
        _metric(options),
        options.ranks or "raw",
    )


def _metric(options: TrainOptions) -> str:
    return options.metric or "continuity"
