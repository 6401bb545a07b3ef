"""Finds the sentences of a Markdown or HTML file in its markup, so that offsets point there."""

import html
import re
from collections.abc import Iterable, Iterator

import numpy as np

_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|</?[a-zA-Z][\w:-]*(?:\s[^<>]*)?/?>"
    r"|\]\([^()\n]*(?:\([^()\n]*\)[^()\n]*)?\)|\]\[[^\]\[\n]*\]|\[\^[^\]\[\s]+\]",
    re.DOTALL,
)
_ENTITY = re.compile(r"&#?\w{1,32};")
_ANCHOR = 24
_MOST_LEFT_OUT = 2000


def locate(sentences: Iterable[str], markup: str) -> Iterator[tuple[int, int]]:
    """Each sentence's span. Markup inside a sentence lies within its span."""
    shown = _ENTITY.sub(lambda m: html.unescape(m[0])[:1].ljust(len(m[0]), "\0"), markup)
    shown = _HIDDEN.sub(lambda m: " " * len(m[0]), shown)
    # Wrapping, emphasis and hyphens all differ between the two, so they are left out of both.
    kept = np.fromiter(map(_is_kept, shown), dtype=bool, count=len(shown))
    places, letters = np.flatnonzero(kept), "".join(filter(_is_kept, shown))
    cursor = end = 0
    for sentence in sentences:
        first, last = _find("".join(filter(_is_kept, sentence)), letters, cursor)
        start = end
        if first < last:
            start, end, cursor = int(places[first]), int(places[last - 1]) + 1, last
            while shown[end : end + 1] == "\0":
                end += 1
        yield start, end


def _is_kept(character: str) -> bool:
    return character.isalnum() or character in ".,;:?\"'()\u2018\u2019\u201c\u201d\u2026$!"


def _find(wanted: str, letters: str, cursor: int) -> tuple[int, int]:
    """The whole sentence, or else its two ends around what was left out, such as a note's mark."""
    reach = len(wanted) + _MOST_LEFT_OUT
    for size in (_ANCHOR, _ANCHOR // 4):
        if (head := letters.find(wanted[:size], cursor)) < 0:
            continue
        if (whole := letters.find(wanted, head, head + reach)) >= 0:
            return whole, whole + len(wanted)
        for tail in (wanted[-_ANCHOR:], wanted[-_ANCHOR // 4 :], wanted[-1:]):
            if (found := letters.find(tail, head + len(wanted) - len(tail), head + reach)) >= 0:
                return head, found + len(tail)
    return cursor, cursor
