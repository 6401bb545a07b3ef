"""A span of the source -> where a reader sees it: words of a sentence, a heading or a table."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from segue.core.blocks import Span
from segue.core.results import Explanation

_BEFORE, _AFTER, _LONGEST_QUOTE = 40, 60, 200


class Place(NamedTuple):
    anchor: str
    """`s3` for the sentence with that index, or `b3` for that block of `left_out`."""
    name: str
    """Such as "sentence 4" or "a table"."""
    sentences: range
    words: Span | None
    """Within the sentence, if it is about less than all of it."""
    quote: tuple[str, str, str]
    """The words, between those that stand before and after them."""


class Locator:
    def __init__(self, result: Explanation, source: str) -> None:
        self._result, self._source = result, source
        self._blocks = [
            (*block.offsets, index)
            for index, block in enumerate(result.left_out)
            if block.offsets[0] < block.offsets[1]
        ]

    def place(self, span: Span) -> Place:
        (start, end), offsets = span, self._result.offsets
        first = bisect_right(offsets, start, key=itemgetter(1))
        stop = bisect_left(offsets, end, key=itemgetter(0))
        block = bisect_right(self._blocks, start, key=itemgetter(0)) - 1
        if first >= stop and block >= 0 and start < self._blocks[block][1]:
            return self._in_block(self._blocks[block][2], start, end)
        first = min(first, len(offsets) - 1)
        own, (low, high) = range(first, max(stop, first + 1)), offsets[first]
        text = " ".join(self._result.sentences[own.start : own.stop])
        is_part = len(own) == 1 and low <= start < end <= high and end - start < high - low
        words = (
            same_words(self._source[low:high], (start - low, end - low), text) if is_part else None
        )
        name = f"sentences {first + 1}–{own.stop}" if len(own) > 1 else f"sentence {first + 1}"
        return Place(f"s{first}", name, own, words, _quote(text, *words or (0, len(text))))

    def in_source(self, sentence: int, words: Span) -> Span | None:
        low, high = self._result.offsets[sentence]
        found = same_words(self._result.sentences[sentence], words, self._source[low:high])
        return found and (low + found[0], low + found[1])

    def _in_block(self, index: int, start: int, end: int) -> Place:
        block = self._result.left_out[index]
        low, high = block.offsets
        before = self._source[low:start].rpartition("\n")[2].lstrip("#| ")
        after = self._source[end:high].partition("\n")[0].rstrip("#| \r")
        line = before + self._source[start:end] + after
        quote = _quote(line, len(before), len(line) - len(after))
        name = "a heading" if block.kind == "heading" else block.reason
        return Place(f"b{index}", name, range(0), None, quote)


def same_words(text: str, span: Span, other: str) -> Span | None:
    """Where the span's words are in another form of the text, with more or less markup."""
    words, at = text[span[0] : span[1]], -1
    for _ in range(text.count(words, 0, span[0]) + 1):
        if (at := other.find(words, at + 1)) < 0:
            return None
    return at, at + len(words)


def cut(text: str, marks: Sequence[tuple[Span, str]]) -> Iterator[tuple[str, str]]:
    """The text in pieces, each with the classes of all the marks that cover it."""
    edges = sorted({0, len(text), *(edge for span, _ in marks for edge in span)})
    for start, end in pairwise(edges):
        names = (name for (low, high), name in marks if low <= start and end <= high)
        yield text[start:end], " ".join(dict.fromkeys(names))


def _quote(text: str, start: int, end: int) -> tuple[str, str, str]:
    before, words, after = text[:start], text[start:end], text[end:]
    if len(before) > _BEFORE:
        before = "…" + before[-_BEFORE:].split(" ", 1)[-1]
    if len(words) > _LONGEST_QUOTE:
        return before, words[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + "…", ""
    return before, words, after[:_AFTER].rsplit(" ", 1)[0] + "…" if after[_AFTER:] else after
