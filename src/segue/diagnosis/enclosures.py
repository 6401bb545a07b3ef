"""Where brackets, quotations and tags hold sentences together, so that no edit may part them.

The readers tell of the emphasis and links that they know. This looks at the characters themselves,
so it also holds for a markup's extensions, and for tags in a file of any kind.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

_CLOSERS = dict(zip("([{“„«»", ")]}”“»«", strict=True))
_IN_TEXT = re.compile(r'[][()"“”„«»]')
_IN_SOURCE = re.compile(
    r"""[][{}]
    | <(?P<end>/?) (?!(?:br|hr|img|wbr|input)\b) (?P<tag>[a-z][\w.-]*) (?:\s[^<>]*)? (?<!/)>
    | (?<![\w=~^]) (?:==|~~|\^\^) (?=[^\s=~^]) | (?<=[^\s=~^]) (?:==|~~|\^\^) (?![\w=~^])""",
    re.IGNORECASE | re.VERBOSE,
)
_Mark = tuple[int, str, str | None, bool]
"""Its sentence, what it is, what would close it, and whether it may stand alone."""


def enclosed(texts: Sequence[str], sources: Sequence[str]) -> set[int]:
    """Of one paragraph: each place, from 0 to its end, at which something is open."""
    layers = _in_text(texts), _in_source(texts, sources)
    return {place for marks in layers for place in _open_places(marks, len(texts))}


def _in_text(texts: Sequence[str]) -> Iterator[_Mark]:
    for index, text in enumerate(texts):
        for mark in _IN_TEXT.findall(text):
            closer = mark if mark == '"' else _CLOSERS.get(mark)
            yield index, mark, closer, closer is None  # as in "a) this, b) that"


def _in_source(texts: Sequence[str], sources: Sequence[str]) -> Iterator[_Mark]:
    for index, source in enumerate(sources):
        for found in _IN_SOURCE.finditer(source):
            is_shown = found[0] in texts[index]  # as the tag in `Vec<String>` is
            if tag := (found["tag"] or "").lower():
                yield index, found["end"] + tag, None if found["end"] else f"/{tag}", is_shown
            else:
                closer = found[0] if len(found[0]) > 1 else _CLOSERS.get(found[0])
                yield index, found[0], closer, is_shown


def _open_places(marks: Iterator[_Mark], count: int) -> Iterator[int]:
    waiting = defaultdict[str, list[tuple[int, bool]]](list)
    reach = [0] * (count + 1)  # a stretch of open places, by its first: the place after its last
    for index, mark, closer, may_stand_alone in marks:
        if waiting[mark]:
            first = waiting[mark].pop()[0] + 1
            reach[first] = max(reach[first], index + 1)
        elif closer:
            waiting[closer].append((index, may_stand_alone))
        elif not may_stand_alone:
            reach[0] = index + 1
    for index, may_stand_alone in (own for unclosed in waiting.values() for own in unclosed):
        if not may_stand_alone:
            reach[index + 1] = count + 1
    furthest = 0
    for place, stop in enumerate(reach):
        if place < (furthest := max(furthest, stop)):
            yield place
