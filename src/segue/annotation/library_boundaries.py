"""Where sentences end in a language that has no rules of its own: as sentencex finds, mostly."""

import re
from collections.abc import Iterator

import sentencex

from segue.core.blocks import Span
from segue.languages.world import TITLES

_LINE_BREAK_OR_SURROGATE = re.compile("[\n\r\ud800-\udfff]")
_NUMBERING = re.compile(r"\d{1,2}|[IVX]+")
_JAPANESE_QUOTATIVE = ("と", "って")
_AT_ONCE = 5_000  # the library's time grows with the square of the quotation marks


def library_spans(prose: str, code: str) -> Iterator[Span]:
    cased, pending = not prose.islower(), None
    for start, end in _proposed(_LINE_BREAK_OR_SURROGATE.sub(" ", prose), code):
        if pending is None:
            pending = start, end
        elif _runs_on(
            prose[max(pending[0], pending[1] - 20) : pending[1]], prose[start:end], cased
        ):
            pending = pending[0], end
        else:
            yield pending
            pending = start, end
    if pending:
        yield pending


def _proposed(prose: str, code: str) -> Iterator[Span]:
    offset = 0
    while part := prose[offset : offset + _AT_ONCE]:
        ends = [found["end_index"] for found in sentencex.get_sentence_boundaries(code, part)]
        if offset + len(part) < len(prose):
            ends = ends[:-1]  # the last one may go on in the next part
        start = 0
        for end in ends or [len(part)]:
            if sentence := part[start:end].strip():
                first = offset + part.index(sentence, start)
                yield first, first + len(sentence)
            start = end
        offset += start


def _runs_on(before: str, after: str, cased: bool) -> bool:
    """The library's lists of abbreviations have gaps, and in some languages it has none."""
    if before.endswith("」"):
        return after.startswith(_JAPANESE_QUOTATIVE)
    if not before.endswith("."):
        return False
    word = before.split()[-1].lstrip("([«“\"'")[:-1]
    return (
        (cased and after[0].islower())
        or (len(word) == 1 and word.isupper())
        or word.lower() in TITLES
        or (after[0].isdigit() and word.islower() and len(word) <= 3)
        or bool(_NUMBERING.fullmatch(before[:-1]))
    )
