"""Text -> sentences, by rule, so that every model sees the same ones and none needs a parser."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from segue.annotation.boundaries import VERBATIM_LETTER, sentence_spans
from segue.annotation.normalise import collapse_space, is_tidy
from segue.core.blocks import HARD_STOP, Block, Part, Span
from segue.core.document import Sentence
from segue.core.errors import LimitError
from segue.core.limits import MAX_SENTENCES
from segue.languages import Language
from segue.progress import steps
from segue.reading.documents.layout import find_lines, plain_blocks
from segue.reading.documents.offsets import LineCounter

_ALPHANUMERIC = re.compile(r"[^\W_]")
_BLANK_LINE = re.compile(rf"(?:\n\n|{HARD_STOP})\s*")


def split_text(text: str, language: Language) -> list[Sentence]:
    """Find the sentences of plain text. Offsets point into `text`."""
    return split_blocks(plain_blocks(text), text, language)


def split_blocks(
    blocks: Sequence[Block], source: str, language: Language, by_line: bool = False
) -> list[Sentence]:
    """The sentences of the blocks of prose, each with its place in the source."""
    sentences: list[Sentence] = []
    lines = LineCounter(source)
    paragraph, after_prose = -1, False
    for index, (block, spans) in enumerate(
        zip(steps(blocks), _spans(blocks, language, by_line), strict=True)
    ):
        if not block.is_prose:
            after_prose &= block.depth > 0
            continue
        if not spans:
            continue
        # A list belongs to the paragraph before it, however its items are spaced.
        paragraph += paragraph < 0 or not (by_line or (block.depth and after_prose))
        after_prose = True
        sentences += _placed(block, spans, index, paragraph, lines)
    return sentences


def _placed(
    block: Block, spans: Sequence[Span], index: int, paragraph: int, lines: LineCounter
) -> Iterator[Sentence]:
    tidied = str if is_tidy(block.text) else collapse_space
    for first, stop in spans:
        if block.runs:
            start, end = block.source_of(first)[0], block.source_of(stop - 1)[1]
            markup = _margins(block, first, stop), _is_inside(block.styled, first)
        else:
            start, end, markup = block.start + first, block.start + stop, ((0, 0), False)
        text, place = tidied(block.text[first:stop]), lines.place_of(start)
        yield Sentence(text, start, end, paragraph, (), (), (), index, *place, *markup)


def in_parts(sentences: list[Sentence], parts: Sequence[Part]) -> Iterator[Sentence]:
    """Each with the name of its file or cell, and its line in that file."""
    for sentence in sentences:
        if at := bisect_right(parts, sentence.start, key=itemgetter(0)):
            part = parts[at - 1]
            sentence = replace(sentence, part=part.name, line=sentence.line - part.shift)
        yield sentence


def has_words(text: str) -> bool:
    return bool(_ALPHANUMERIC.search(text))


def check_sentence_count(count: int) -> None:
    if count > MAX_SENTENCES:
        raise LimitError(f"the text is over the limit of {MAX_SENTENCES:,} sentences")


def _spans(blocks: Sequence[Block], language: Language, by_line: bool) -> list[list[Span]]:
    found, count = [], 0
    for block in steps(blocks):
        spans: list[Span] = []
        if block.is_prose:
            spans = find_lines(block.text) if by_line else _spans_in(block, language)
        check_sentence_count(count := count + len(spans))
        found.append(spans)
    return found


def _margins(block: Block, first: int, stop: int) -> Span:
    before = block.source_of(first - 1)[1] if first else block.start
    after = block.source_of(stop)[0] if stop < len(block.text) else block.end
    touches_next = stop < len(block.text) and not block.text[stop].isspace()
    return (
        max(block.source_of(first)[0] - before, 0),
        0 if touches_next else max(after - block.source_of(stop - 1)[1], 0),
    )


def _is_inside(spans: Sequence[Span], index: int) -> bool:
    """Whether the index lies in one of the spans, which are in order, and past its start."""
    before = bisect_left(spans, (index,)) - 1
    return before >= 0 and index < spans[before][1]


def _masked(block: Block) -> str:
    """Inline code as one word, which may open a sentence and holds no stop."""
    pieces, cursor = [], 0
    for start, end in block.verbatim:
        word = block.text[start:end].strip()
        start = block.text.index(word, start)
        pieces += [block.text[cursor:start], VERBATIM_LETTER * len(word)]
        cursor = start + len(word)
    return "".join(pieces) + block.text[cursor:]


def _spans_in(block: Block, language: Language) -> list[Span]:
    text, spans = _masked(block) if block.verbatim else block.text, []
    gaps = _BLANK_LINE.finditer(text) if "\n\n" in text or HARD_STOP in text else ()
    edges = [0, *(edge for gap in gaps for edge in gap.span()), len(text)]
    for offset, stop in zip(edges[::2], edges[1::2], strict=True):
        prose = text[offset:stop].strip()
        offset = text.index(prose[:1], offset)
        for start, end in sentence_spans(prose, language):
            if _ALPHANUMERIC.search(prose, start, end):
                spans.append((offset + start, offset + end))
                if len(spans) > MAX_SENTENCES:
                    return spans
    return spans


def given_sentences(texts: Sequence[str]) -> list[Sentence]:
    """Keep sentences as they came. Offsets point into the sentences joined by one space."""
    sentences, start = [], 0
    for text in texts:
        sentences.append(Sentence(text, start, start + len(text)))
        start += len(text) + 1
    return sentences
