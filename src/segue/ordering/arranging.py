"""Records -> orderings. Sentences are sorted by content first, so their given order cannot leak."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from segue.annotation.annotator import segment
from segue.annotation.normalise import normalise
from segue.arrays import Floats, Ints
from segue.document import Document
from segue.errors import SegueError
from segue.languages import Language
from segue.limits import MAX_SENTENCES_TO_ORDER
from segue.models.assessment import Assessment
from segue.models.model import Model
from segue.models.options import OrderOptions
from segue.models.results import Candidate, Ordering
from segue.ordering.consensus import consensus_tables
from segue.ordering.search import best_orders
from segue.reading.record import Record


@dataclass(frozen=True)
class Items:
    """What is being ordered, sentences or whole paragraphs, sorted by content."""

    document: Document
    groups: list[list[int]]
    """Each item's sentences in `document`."""
    given_at: list[int]
    """Each item's index in the input."""
    texts: list[str]

    def sentence_orders(self, orders: Ints) -> Ints:
        if len(self.groups) == len(self.document):
            return orders
        return np.array(
            [[i for item in order for i in self.groups[item]] for order in orders.tolist()]
        )

    def find(self, given: int | None, option: str) -> int | None:
        if given is not None and given not in self.given_at:
            raise SegueError(
                f"{option} must be an index from 0 to {len(self.groups) - 1}, not {given}"
            )
        return None if given is None else self.given_at.index(given)


def arrange(model: Model, records: Sequence[Record], options: OrderOptions) -> list[Ordering]:
    if options.method not in ("auto", "model"):
        raise SegueError(f"the {options.method} method needs source documents")
    sorted_items = [find_items(record, model.language, options.paragraphs) for record in records]
    assessments = model.assess_records(
        [
            replace(r, document=items.document)
            for r, items in zip(records, sorted_items, strict=True)
        ]
    )
    orderings = []
    for record, items, assessment in zip(records, sorted_items, assessments, strict=True):
        orders = search(assessment, items, options)
        candidates = [
            Candidate(order=[items.given_at[item] for item in order], score=score)
            for order, score in zip(
                orders, assessment.scores(items.sentence_orders(orders)), strict=True
            )
        ]
        orderings.append(
            Ordering(
                id=record.id,
                order=candidates[0].order,
                sentences=[items.texts[item] for item in orders[0]],
                score=candidates[0].score,
                candidates=candidates if options.best > 1 else [],
                signature=model.signature(record),
                warnings=assessment.document.warnings,
            )
        )
    return orderings


def search(assessment: Assessment, items: Items, options: OrderOptions) -> Ints:
    """The best orders of the items under the model alone."""
    first, last = items.find(options.first, "first"), items.find(options.last, "last")
    if len(items.groups) < 2:
        return np.arange(len(items.groups))[None]
    if first is not None and first == last:
        raise SegueError("the same item cannot be both first and last")
    tables = assessment.tables()
    if len(items.groups) < len(items.document):
        tables = tables.grouped(items.groups)
    if assessment.tables_are_odds:
        return best_orders(consensus_tables(tables), options.best, first=first, last=last)

    def rescore(orders: Ints) -> Floats:
        return assessment.totals(items.sentence_orders(orders))

    return best_orders(tables, options.best, rescore=rescore, first=first, last=last)


def find_items(record: Record, language: Language, paragraphs: bool = False) -> Items:
    document = segment(record, language)
    if not paragraphs:
        parts = [[sentence] for sentence in document.sentences]
        texts = document.texts
    elif record.sentences is not None or (record.text is not None and record.split == "lines"):
        texts = document.texts  # each given string is a paragraph
        split = (segment(Record(text=text), language).sentences for text in texts)
        parts = [list(own or [whole]) for own, whole in zip(split, document.sentences, strict=True)]
    else:
        parts = [list(part) for _, part in groupby(document.sentences, key=lambda s: s.paragraph)]
        texts = [" ".join(sentence.text for sentence in part) for part in parts]
    if (n := sum(map(len, parts))) > MAX_SENTENCES_TO_ORDER:
        raise SegueError(f"{n:,} sentences are over the limit of {MAX_SENTENCES_TO_ORDER} to order")
    given_at = sorted(range(len(parts)), key=lambda item: (normalise(texts[item]), texts[item]))
    edges = np.cumsum([0, *(len(parts[item]) for item in given_at)]).tolist()
    sentences = tuple(replace(s, paragraph=0) for item in given_at for s in parts[item])
    return Items(
        document=replace(document, sentences=sentences),
        groups=[list(range(edges[place], edges[place + 1])) for place in range(len(parts))],
        given_at=given_at,
        texts=[texts[item] for item in given_at],
    )
