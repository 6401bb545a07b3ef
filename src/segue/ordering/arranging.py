"""Records -> orderings, by the coherence model, by the source documents, or by both."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.assessment import Assessment
from segue.core.errors import SegueError
from segue.core.results import Candidate, Ordering
from segue.ordering.consensus import consensus_tables
from segue.ordering.items import Items, assess_items, find_items
from segue.ordering.options import OrderOptions
from segue.ordering.orderer import Orderer
from segue.ordering.search import best_first, best_orders
from segue.ordering.sources.auto import SourceWeigher
from segue.ordering.sources.cluster import Support, build_cluster
from segue.ordering.sources.published import published_order
from segue.reading.record import Record
from segue.version import __version__

_USUAL_LENGTH = 8
_EMPTY_SOURCES = "the source documents hold no sentences"


def arrange(model: Orderer, records: Sequence[Record], options: OrderOptions) -> list[Ordering]:
    found = [find_items(record, model.language, options.paragraphs) for record in records]
    if options.method not in ("auto", "model"):
        return [_by_sources(model, *pair, options) for pair in zip(records, found, strict=True)]
    weigher = SourceWeigher(model)
    return [
        _by_model(model, weigher, *parts, options)
        for parts in zip(records, found, assess_items(model, records, found), strict=True)
    ]


def search(assessment: Assessment, items: Items, options: OrderOptions) -> Ints:
    """The best orders of the items under the model alone."""
    first, last = items.pinned(options.first, options.last)
    if len(items) < 2:
        return np.arange(len(items))[None]
    tables = items.tables(assessment, options.effort)
    if assessment.tables_are_odds:
        tables = consensus_tables(tables)

    def rescore(orders: Ints) -> Floats:
        return assessment.totals(items.sentence_orders(orders))

    if (budget := assessment.budget.orders) is None:
        return best_orders(tables, options.best, rescore=rescore, first=first, last=last)
    # The work grows with the length, and one changed link matters less in a long text.
    budget = round(budget * options.effort * min(1, _USUAL_LENGTH / len(assessment.document)))
    proposed = best_orders(tables, max(budget, options.best), first=first, last=last)
    if budget < 2:
        return proposed
    by_tables = tables.totals(proposed) / len(assessment.document)  # merits are means
    merits = assessment.merits(items.sentence_orders(proposed)) + by_tables
    return best_first(proposed, merits)[: options.best]


def _by_model(
    model: Orderer,
    weigher: SourceWeigher,
    record: Record,
    items: Items,
    assessment: Assessment,
    options: OrderOptions,
) -> Ordering:
    """The `model` method, and `auto`, which adds the sources if there are any."""
    warnings = assessment.document.warnings
    support: list[list[Support]] = []
    if refusal := assessment.document.refusal:
        orders: Ints = np.argsort(items.given_at)[None]
    elif options.method == "auto" and record.documents and items:
        cluster = build_cluster(record.documents, model.language)
        warnings += tuple(f"{fault} (it was taken as undated)" for fault in cluster.date_faults)
        if cluster.texts:
            first, last = items.pinned(options.first, options.last)
            tables, support = weigher.weigh(items, assessment, cluster)
            orders = best_orders(tables, options.best, first=first, last=last)
        else:
            warnings += (f"{_EMPTY_SOURCES}, so the model alone gave the order",)
    if not (support or refusal):
        orders = search(assessment, items, options)
    scores = assessment.scores(items.sentence_orders(orders))
    candidates = [
        Candidate(order=[items.given_at[item] for item in order], score=score)
        for order, score in zip(orders, scores, strict=True)
    ]
    return Ordering(
        id=record.id,
        order=candidates[0].order,
        sentences=[items.texts[item] for item in orders[0]],
        score=candidates[0].score,
        reason=refusal and refusal.value,
        language=items.document.language,
        method="auto" if support else "model",
        candidates=candidates if options.best > 1 else [],
        support=[support[item] for item in orders[0]] if support else [],
        signature=model.signature(record),
        warnings=warnings,
    )


def _by_sources(model: Orderer, record: Record, items: Items, options: OrderOptions) -> Ordering:
    """The published methods, which need neither parser nor encoder, and so give no score."""
    method = options.method
    if not record.documents:
        raise SegueError(
            f"the {method} method needs source documents: give the record 'documents', "
            "or use --documents"
        )
    cluster = build_cluster(record.documents, model.language)
    first, last = items.pinned(options.first, options.last)
    order, support = published_order(method, items.texts, cluster, first, last)
    undated = int(np.isnan(cluster.days).sum()) if method == "chronological" else 0
    unplaced = sum(not own for own in support) if cluster.texts else 0
    notes = {
        f"{_EMPTY_SOURCES}, so the order is alphabetical": not cluster.texts,
        f"{undated} of {len(cluster.documents)} documents have no date; they count as the "
        "latest, and go by position alone": undated,
        f"no source sentence supports the place of {unplaced} item(s)": unplaced,
        f"the {method} method gives one order; auto and model give several": options.best > 1,
    }
    given = [items.given_at[item] for item in order]
    return Ordering(
        id=record.id,
        order=given,
        sentences=[items.texts[item] for item in order],
        method=method,
        candidates=[Candidate(order=given, score=None)] if options.best > 1 else [],
        support=[support[item] for item in order],
        language=items.document.language,
        signature=f"method:{method}|lang:{model.language.code}|segue:{__version__}",
        warnings=items.document.warnings + tuple(note for note, due in notes.items() if due),
    )
