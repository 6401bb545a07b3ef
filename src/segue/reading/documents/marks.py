"""Links and the marks of notes, which a reader sees in lines, placed in the blocks made of them.

Between a line and its block, spaces, hyphens and typed bullets change. So each mark is found
again by the other characters around it.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from segue.core.blocks import Block, Kind, Mark
from segue.progress import steps

_LOOSE = r"\s\-\u2010\u00ad"
_FIRM = re.compile(f"[^{_LOOSE}]")
_RESPELLED = re.compile("[\n\u2060\ufb00-\ufb06\U0010ff00-\U0010ffff]")  # ligatures, drop caps
_CONTEXT, _LONGEST_BULLET = 80, 4
_MOST_MISSES = 2000  # each costs a pass over the text


class Marked(NamedTuple):
    line: str
    mark: Mark


def with_marks(blocks: Iterable[Block], marked: list[Marked]) -> list[Block]:
    """`marked` is roughly in the blocks' order. A link that is not found gets a block."""
    blocks = list(blocks)
    if not marked:
        return blocks
    texts = [_firm(block.text) for block in steps(blocks)]
    whole, starts = "".join(texts), [0, *accumulate(map(len, texts))]
    found: defaultdict[int, list[Mark]] = defaultdict(list)
    missed: list[Mark] = []
    cursor = misses = 0
    for line, mark in steps(marked):
        before, words, after = _context(line, mark)
        sought, at = before + words + after, -1
        may_seek = sought and misses < _MOST_MISSES
        if may_seek and (at := whole.find(sought, max(cursor - len(before), 0))) < 0:
            misses, at = misses + 1, whole.rfind(sought)
        if at < 0:
            missed.append(mark)
            continue
        start, cursor = at + len(before), at + len(before + words)
        index = bisect_right(starts, start - (bool(before) and not words)) - 1
        found[index].append(mark._replace(start=start - starts[index], end=cursor - starts[index]))
    for index, marks in steps(found.items()):
        blocks[index] = _with_own(blocks[index], marks)
    addresses = dict.fromkeys(mark.target for mark in missed if mark.kind == "link")
    return blocks + [Block(address, Kind.OMITTED, reason="a link") for address in addresses]


def _firm(text: str) -> str:
    return re.sub(f"[{_LOOSE}]+", "", text)


def _context(line: str, mark: Mark) -> tuple[str, str, str]:
    before = _RESPELLED.split(line[max(mark.start - _CONTEXT, 0) : mark.start])[-1]
    if len(before) > _LONGEST_BULLET or mark.kind == "link":
        before = before[_LONGEST_BULLET:]
    after = _RESPELLED.split(line[mark.end : mark.end + _CONTEXT])[0]
    return _firm(before), _firm(line[mark.start : mark.end]), _firm(after)


def _with_own(block: Block, marks: list[Mark]) -> Block:
    """The marks' offsets count only the block's firm characters."""
    places = [match.start() for match in _FIRM.finditer(block.text)]
    placed = []
    for mark in marks:
        start = places[min(mark.start, len(places) - 1)]
        end = places[min(mark.end, len(places)) - 1] + 1 if mark.end else start
        start, end = {"link": (start, end), "note": (end, end), "text": (start, start)}[mark.kind]
        placed.append(mark._replace(start=start, end=end))
    return replace(block, marks=(*block.marks, *sorted(placed, key=lambda mark: mark.start)))
