"""What may change places in a document, and with what."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from segue.core.blocks import Block, Kind
from segue.core.document import Document

Unit = list[int]
"""Items that move as one."""


@dataclass(frozen=True)
class Outline:
    document: Document
    items: list[range]
    """The sentences of each thing that is counted in an order: a sentence, or a paragraph."""
    parts: list[list[Unit]]
    """Runs of units. Each run is ordered by itself, and all else stays where it is."""
    by_paragraph: bool = False

    @property
    def is_free(self) -> bool:
        return len(self.items) < 2 or [len(part) for part in self.parts] == [len(self.items)]

    def text_of(self, item: int) -> str:
        return " ".join(self.document.sentences[index].text for index in self.items[item])

    def excerpt(self, units: Sequence[Unit]) -> Document:
        """Each unit as a paragraph."""
        return Document(
            tuple(
                replace(self.document.sentences[index], paragraph=number)
                for number, unit in enumerate(units)
                for item in unit
                for index in self.items[item]
            ),
            language=self.document.language,
            refusal=self.document.refusal,
        )

    def reordered(self, order: Sequence[int]) -> Document:
        """The document as it would be read with its items in this order."""
        own = self.document.sentences
        if not self.by_paragraph:
            moved = (
                replace(own[item], paragraph=slot.paragraph, block=slot.block)
                for item, slot in zip(order, own, strict=True)
            )
            return replace(self.document, sentences=tuple(moved))
        blocks: list[Block] = []
        sentences, cursor = [], 0
        for place, item in enumerate(order):
            slot, held = self.blocks_of(place), self.blocks_of(item)
            blocks += self.document.blocks[cursor : slot.start]
            shift, paragraph = len(blocks) - held.start, own[self.items[place].start].paragraph
            blocks += self.document.blocks[held.start : held.stop]
            sentences += [
                replace(own[index], paragraph=paragraph, block=own[index].block + shift)
                for index in self.items[item]
            ]
            cursor = slot.stop
        blocks += self.document.blocks[cursor:]
        return replace(self.document, sentences=tuple(sentences), blocks=tuple(blocks))

    def blocks_of(self, item: int) -> range:
        """Those of a paragraph and its list, with any code that closes the last item."""
        sentences, blocks = self.document.sentences, self.document.blocks
        first, stop = sentences[self.items[item].start].block, sentences[self.items[item][-1]].block
        stop += 1
        while stop < len(blocks) and blocks[stop].depth and not blocks[stop].is_prose:
            stop += 1
        return range(first, stop)


def outline_of(document: Document, by_paragraph: bool) -> Outline:
    if by_paragraph:
        runs = groupby(range(len(document)), key=lambda index: document.sentences[index].paragraph)
        items = [range(run[0], run[-1] + 1) for run in (list(own) for _, own in runs)]
        parts = _paragraph_parts(document, items)
    else:
        items = [range(index, index + 1) for index in range(len(document))]
        parts = _sentence_parts(document)
    return Outline(document, items, [part for part in parts if len(part) > 1], by_paragraph)


def _sentence_parts(document: Document) -> Iterator[list[Unit]]:
    if _is_bare_list(document):
        yield [[index] for index in range(len(document))]
        return
    for stretch in document.stretches():
        units = _units(document, stretch)
        block = document.block_of(stretch.start)
        opens_item = block.kind == Kind.ITEM and not block.continues
        yield units[opens_item:]  # an item's first sentence names it


def _is_bare_list(document: Document) -> bool:
    """Nothing but one sentence an item: the list is how the sentences to order were written."""
    blocks = [block for block in document.blocks if block.kind != Kind.HEADING]
    return (
        len(blocks) == len(document)
        and all(block.kind == Kind.ITEM and block.depth == 1 for block in blocks)
        and len({block.box for block in blocks}) <= 1
        and not any(map(document.blocks_before, range(1, len(document))))
    )


def _units(document: Document, sentences: Iterable[int]) -> list[Unit]:
    units: list[Unit] = []
    for index in sentences:
        if units and document.sentences[index].tied:
            units[-1].append(index)
        else:
            units.append([index])
    return units


def _paragraph_parts(document: Document, items: Sequence[range]) -> Iterator[list[Unit]]:
    part: list[Unit] = []
    for number, item in enumerate(items):
        is_edge = any(not block.depth for block in document.blocks_before(item.stop))
        is_edge |= item.stop < len(document) and not document.share_box(item.start, item.stop)
        if not (is_edge and document.sentences[item[-1]].text.endswith(":")):
            part.append([number])
        if is_edge:
            yield part
            part = []
    yield part
