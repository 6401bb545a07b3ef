"""What is ordered: sentences or paragraphs, sorted by content so that their order cannot leak."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from segue.annotation.annotator import segment
from segue.annotation.normalise import normalise
from segue.core.arrays import Ints
from segue.core.assessment import Assessment
from segue.core.document import Document
from segue.core.errors import LimitError, SegueError
from segue.core.limits import MAX_SENTENCES_TO_ORDER
from segue.core.order_tables import Tables
from segue.languages import Language
from segue.ordering.orderer import Orderer
from segue.reading.record import Record


@dataclass(frozen=True)
class Items:
    document: Document
    groups: list[list[int]]
    """Each item's sentences in `document`."""
    given_at: list[int]
    """Each item's index in the input."""
    texts: list[str]

    def __len__(self) -> int:
        return len(self.groups)

    def sentence_orders(self, orders: Ints) -> Ints:
        if len(self) == len(self.document):
            return orders
        return np.array(
            [[i for item in order for i in self.groups[item]] for order in orders.tolist()]
        )

    def tables(self, assessment: Assessment, effort: float = 0) -> Tables:
        tables = assessment.tables(effort)
        return tables if len(self) == len(self.document) else tables.grouped(self.groups)

    def pinned(self, first: int | None, last: int | None) -> tuple[int | None, int | None]:
        """The items with these indices in the input."""
        for option, given in (("first", first), ("last", last)):
            if given is not None and given not in self.given_at:
                raise SegueError(
                    f"{option} must be an index from 0 to {len(self) - 1}, not {given}"
                )
        if first is not None and first == last and len(self) > 1:
            raise SegueError("the same item cannot be both first and last")
        item_at: dict[int | None, int] = {given: item for item, given in enumerate(self.given_at)}
        return item_at.get(first), item_at.get(last)


def find_items(record: Record, language: Language, paragraphs: bool = False) -> Items:
    document = segment(record, language)
    if not paragraphs:
        parts = [[sentence] for sentence in document.sentences]
        texts = document.texts
    elif record.sentences is not None or (record.text is not None and record.split == "lines"):
        texts = document.texts  # each given string is a paragraph
        given = (Record(text=text, language=document.language) for text in texts)
        split = (segment(paragraph, language).sentences for paragraph in given)
        parts = [list(own or [whole]) for own, whole in zip(split, document.sentences, strict=True)]
    else:
        parts = [list(part) for _, part in groupby(document.sentences, key=lambda s: s.paragraph)]
        texts = [" ".join(sentence.text for sentence in part) for part in parts]
    if (n := sum(map(len, parts))) > MAX_SENTENCES_TO_ORDER:
        raise LimitError(f"{n:,} sentences are over the limit of {MAX_SENTENCES_TO_ORDER} to order")
    given_at = sorted(range(len(parts)), key=lambda item: (normalise(texts[item]), texts[item]))
    edges = np.cumsum([0, *(len(parts[item]) for item in given_at)]).tolist()
    sentences = tuple(replace(s, paragraph=0) for item in given_at for s in parts[item])
    return Items(
        document=replace(document, sentences=sentences, blocks=()),
        groups=[list(range(edges[place], edges[place + 1])) for place in range(len(parts))],
        given_at=given_at,
        texts=[texts[item] for item in given_at],
    )


def assess_items(
    model: Orderer, records: Sequence[Record], found: Sequence[Items]
) -> list[Assessment]:
    pairs = zip(records, found, strict=True)
    return model.assess_records([replace(r, document=items.document) for r, items in pairs])
