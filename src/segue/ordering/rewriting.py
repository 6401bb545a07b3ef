"""A reordered document in its own markup. Whatever did not move stays, byte for byte."""

import re
from collections.abc import Sequence

from segue.core.blocks import Span
from segue.ordering.outline import Outline
from segue.reading.documents.layout import ends_sentence
from segue.reading.editable import is_editable
from segue.reading.record import Record

_TICK = re.compile(r"\[[ xX]\] +\Z")


def rewritten(record: Record, outline: Outline, order: Sequence[int]) -> str | None:
    """None unless the record is plain text or Markdown."""
    if record.text is None or not is_editable(record):
        return None
    source, sentences = record.text, outline.document.sentences
    if outline.by_paragraph:
        spans = [_whole_lines(source, outline, item) for item in range(len(order))]
    else:
        spans = [_with_tick(source, *sentence.extent) for sentence in sentences]
    starts = [*(start for start, _ in spans), len(source)]
    blank_line = "\r\n\r\n" if "\r\n" in source else "\n\n"
    pieces = [source[: starts[0]]]
    for place, item in enumerate(order):
        gap = source[spans[place][1] : starts[place + 1]]
        if place + 1 < len(order) and (item, order[place + 1]) != (place, place + 1):
            following = order[place + 1]
            if outline.by_paragraph:
                blocks = outline.document.blocks
                has_list = any(blocks[index].depth for index in outline.blocks_of(item))
                gap = blank_line if has_list and gap.count("\n") < 2 else gap
            elif sentences[following].tied:
                gap = source[spans[item][1] : starts[following]]
            elif record.split == "auto" and _would_run_on(outline, item, place):
                gap = blank_line
            elif not gap and source[spans[item][1] - 1].isascii():
                gap = " "
        pieces += [source[slice(*spans[item])], gap]
    return "".join(pieces)


def _with_tick(source: str, start: int, end: int) -> Span:
    """The box of a task belongs to it, unlike the list's bullet or number."""
    tick = _TICK.search(source, max(start - 8, 0), start)
    return tick.start() if tick else start, end


def _would_run_on(outline: Outline, item: int, place: int) -> bool:
    """A sentence with no final stop has to end its paragraph."""
    sentences = outline.document.sentences
    return (
        sentences[place].block == sentences[place + 1].block
        and not outline.document.block_of(place).depth
        and not ends_sentence(sentences[item].text)
    )


def _whole_lines(source: str, outline: Outline, item: int) -> Span:
    """With the markers of its list or quotation."""
    held, blocks = outline.blocks_of(item), outline.document.blocks
    start = blocks[held.start].start
    line_start = max(source.rfind("\n", 0, start), source.rfind("\r", 0, start)) + 1
    return line_start or int(source.startswith("\ufeff")), blocks[held[-1]].end
