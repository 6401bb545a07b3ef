"""Fit the weights of `auto` to summaries in their true order, each with its source documents."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from segue.batch.isolation import in_batches, isolated, report_skipped
from segue.errors import SegueError
from segue.features.tables import Tables
from segue.models.model import Model
from segue.ordering.items import assess_items, find_items
from segue.ordering.sources.auto import SourceWeigher, likely_orders
from segue.ordering.sources.cluster import build_cluster
from segue.ordering.sources.evidence import Evidence
from segue.ordering.sources.precedence import Weights, fit_weights, true_pairs
from segue.progress import track
from segue.reading.record import BadRecord, Record


class Example(NamedTuple):
    """One summary, with its sentences sorted by content, just as when it is ordered."""

    evidence: Evidence
    likely: Tables
    given_at: list[int]
    """Each sentence's true place."""
    weights: Weights
    """What the model weighs the evidence by now."""


def gather_examples(model: Model, records: Sequence[Record]) -> list[Example]:
    """A record that cannot serve is reported and left out."""
    examples = []
    for batch in in_batches(track(records, "reading sources")):
        for result in isolated(partial(_examples, SourceWeigher(model)), batch):
            if isinstance(result, BadRecord):
                report_skipped(result)
            elif result:
                examples.append(result)
    return examples


def fit_examples(examples: Sequence[Example], start: Weights) -> Weights:
    pairs = [true_pairs(e.evidence, np.argsort(e.given_at).tolist()) for e in examples]
    return fit_weights(pairs, start)


def _examples(weigher: SourceWeigher, records: Sequence[Record]) -> list[Example | None]:
    model = weigher.model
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
        likely = likely_orders(items, assessment)
        evidence, _ = weigher.gather(items, likely, cluster)
        examples.append(Example(evidence, likely, items.given_at, weigher.weights(assessment)))
    return examples
