"""Fit the weights of `auto` to summaries in their true order, each with its source documents."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from segue.batch.skipping import good_results
from segue.core.errors import SegueError
from segue.ordering.items import assess_items, find_items
from segue.ordering.orderer import Orderer
from segue.ordering.sources.auto import SourceWeigher, likely_orders
from segue.ordering.sources.cluster import build_cluster
from segue.ordering.sources.precedence import Weights, fit_weights, true_pairs
from segue.ordering.sources.signs import Signs
from segue.reading.record import Record


class Example(NamedTuple):
    """One summary, with its sentences sorted by content, just as when it is ordered."""

    evidence: Signs
    given_at: list[int]
    """Each sentence's true place."""
    weights: Weights
    """What the model weighs the evidence by now."""


def gather_examples(model: Orderer, records: Sequence[Record]) -> list[Example]:
    """A record that cannot serve is reported and left out."""
    found = good_results(partial(_examples, model), records, "reading sources")
    return [example for example in found if example]


def fit_examples(examples: Sequence[Example], start: Weights) -> Weights:
    pairs = [true_pairs(e.evidence, np.argsort(e.given_at).tolist()) for e in examples]
    return fit_weights(pairs, start)


def _examples(model: Orderer, records: Sequence[Record]) -> list[Example | None]:
    weigher = SourceWeigher(model)
    found = [find_items(record, model.language) for record in records]
    examples: list[Example | None] = []
    for record, items, assessment in zip(
        records, found, assess_items(model, records, found), strict=True
    ):
        cluster = build_cluster(record.documents, model.language)
        if cluster.date_faults:
            raise SegueError(cluster.date_faults[0])
        if len(items) < 2 or not cluster.texts:
            examples.append(None)
            continue
        evidence, _ = weigher.gather(items, likely_orders(items, assessment), cluster)
        examples.append(Example(evidence, items.given_at, weigher.weights(assessment)))
    return examples
