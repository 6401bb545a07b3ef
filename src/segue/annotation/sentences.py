"""Text -> sentences, by rule, so that every model sees the same ones and none needs a parser."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from segue.annotation.normalise import collapse_space
from segue.core.blocks import HARD_STOP, Block, Span
from segue.core.document import Sentence
from segue.core.errors import SegueError
from segue.core.limits import MAX_SENTENCES
from segue.languages import Language
from segue.reading.documents.layout import find_lines, plain_blocks
from segue.reading.documents.offsets import LineCounter

# It opens with a plain set of characters, since only then does the engine skip ahead quickly.
# The closers are an atomic group: Python 3.11.2, Debian 12's, mismatches a possessive one.
_STOP = re.compile(
    r"""[.!?\u2026\u3002\uff01\uff1f]
        (?: (?<=[.!?\u2026])(?<![.!?\u2026].)(?P<more_marks>[.!?\u2026]*+)
            (?P<closers>(?>(?:["')\]*_\u2019\u201d\u201c\u00bb\u00ab]|\[\d+\]|\s+(?:''|\))(?=\s))*))
            [\s\u200b]++(?=\S)
          | (?<=[\u3002\uff01\uff1f])[\u3002\uff01\uff1f]*+(?P<wide>[\u300d\u201d]?)\s*+(?=\S)
        )""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[^\w,;:.]{0,8}(\w*)(\.?)")
_LAST_WORD = re.compile(r"[\w.&\u0300-\u036f]*+$")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_BLANK_LINE = re.compile(rf"(?:\n\n|{HARD_STOP})\s*")
_LONGEST_ABBREVIATION = 16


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
        zip(blocks, _spans(blocks, language, by_line), strict=True)
    ):
        if not block.is_prose:
            after_prose &= block.depth > 0
            continue
        text = block.text
        if not spans:
            continue
        # A list belongs to the paragraph before it, however its items are spaced.
        paragraph += paragraph < 0 or not (by_line or (block.depth and after_prose))
        after_prose = True
        inside_markup = _covered(block.styled)
        for first, stop in spans:
            start, end = block.source_of(first)[0], block.source_of(stop - 1)[1]
            line, column = lines.place_of(start)
            sentences.append(
                Sentence(
                    collapse_space(text[first:stop]),
                    start,
                    end,
                    paragraph,
                    block=index,
                    line=line,
                    column=column,
                    margins=_margins(block, first, stop) if block.runs else (0, 0),
                    tied=bool(block.styled) and inside_markup(first),
                )
            )
    return sentences


def has_words(text: str) -> bool:
    return bool(_ALPHANUMERIC.search(text))


def check_sentence_count(count: int) -> None:
    if count > MAX_SENTENCES:
        raise SegueError(f"the text is over the limit of {MAX_SENTENCES:,} sentences")


def _spans(blocks: Sequence[Block], language: Language, by_line: bool) -> list[list[Span]]:
    found, count = [], 0
    for block in blocks:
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


def _covered(spans: Sequence[Span]) -> Callable[[int], bool]:
    """Tells whether an index lies in one of the spans, which are in order, and past its start."""

    def is_covered(index: int) -> bool:
        before = bisect_left(spans, (index,)) - 1
        return before >= 0 and index < spans[before][1]

    return is_covered


def _spans_in(block: Block, language: Language) -> list[Span]:
    text, spans = block.text, []
    is_verbatim = _covered(block.verbatim)
    gaps = _BLANK_LINE.finditer(text) if "\n\n" in text or HARD_STOP in text else ()
    edges = [0, *(edge for gap in gaps for edge in gap.span()), len(text)]
    for offset, stop in zip(edges[::2], edges[1::2], strict=True):
        prose = text[offset:stop].strip()
        offset = text.index(prose[:1], offset)
        for start, end in _sentence_spans(prose, language):
            if block.verbatim and spans and is_verbatim(offset + start):
                spans[-1] = (spans[-1][0], offset + end)
            elif _ALPHANUMERIC.search(prose, start, end):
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


def _sentence_spans(prose: str, language: Language) -> Iterator[tuple[int, int]]:
    uncased = prose.islower()
    start = 0
    for stop in _STOP.finditer(prose):
        if stop["closers"] is None:
            yield start, stop.end("wide")
            start = stop.end()
        elif _ends_sentence(prose, start, stop, language, uncased):
            yield start, stop.end("closers")
            start = stop.end()
    yield start, len(prose)


def _ends_sentence(
    prose: str, start: int, stop: re.Match[str], language: Language, uncased: bool
) -> bool:
    next_word = _NEXT_WORD.match(prose, stop.end())
    last_word = _LAST_WORD.search(
        prose, max(start, stop.start() - _LONGEST_ABBREVIATION), stop.start()
    )
    assert next_word and last_word  # both patterns match the empty string
    following, word = next_word[1], last_word[0].lower()
    if prose[stop.end()] in ",;:.":
        return False
    is_lower = following[:1].islower()
    if stop[0][0] != "." or stop["more_marks"]:
        trails_off = stop[0][0] in ".\u2026"
        return not is_lower or (uncased and not stop["closers"] and not trails_off)
    if word in language.titles:
        return False
    if word in language.number_abbreviations and following[:1].isdigit():
        return False
    is_initial = len(word) == 1 and word.isalpha()
    is_ordinal = (
        word.isdigit()
        and len(word) <= 2
        and (language.dotted_ordinals or last_word.start() == start)
    )
    if is_initial or is_ordinal or word in language.abbreviations or _DOTTED.fullmatch(word):
        next_is_initial = len(following) == 1 and bool(next_word[2])
        opens = following.lower() in language.sentence_openers and not next_is_initial
        return opens and not is_lower and last_word.start() > start
    if is_lower and not uncased:
        # Careless typing drops capitals, but so does the text after an unlisted abbreviation.
        return not stop["closers"] and (
            len(word) > 4 or not word or following in language.sentence_openers
        )
    return True
