"""Makes a suggested move in the writer's own text, leaving headings and layout where they are."""

import re
from itertools import pairwise

from segue.batch.rows import Row
from segue.core.results import Move

_WRAP = re.compile(r"[^\S\r\n]*[\r\n]\s*")
_BULLET = re.compile(r"^ *[-*+\u2022][ \t]+\Z", re.MULTILINE)


def after_move(text: str, explained: Row, move: Row) -> str:
    """`explained` is the text's row from `explain`, and `move` one of its moves."""
    edges = [0, *(edge for span in explained["offsets"] for edge in span), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    gaps, sentences = pieces[::2], pieces[1::2]  # gaps[i] stands before sentences[i]
    paragraphs, n = explained["paragraphs"], len(sentences)
    first, stop, to = move["sentence"], move["sentence"] + move["length"], move["to"]
    place = to if to < first else to + move["length"]  # the gap that the sentences go into
    is_edge = [i in (0, n) or paragraphs[i - 1] != paragraphs[i] for i in range(n + 1)]

    # Lines that were wrapped to a width would come out ragged, and short ones pass for headings.
    touched = {*paragraphs[first:stop], paragraphs[max(place - 1, 0)]}
    wrapped = {p for p, s in zip(paragraphs, sentences, strict=True) if _WRAP.search(s)} & touched
    for index in (index for index in range(n) if paragraphs[index] in wrapped):
        sentences[index] = _WRAP.sub(" ", sentences[index])
        if not is_edge[index] and gaps[index].isspace():
            gaps[index] = " "

    if len(touched) == 1:  # the gaps stay, so a list keeps its markers
        moved = [sentences[index] for index in Move(**move).apply(n)]
        return "".join(gap + sentence for gap, sentence in zip(gaps, [*moved, ""], strict=True))

    block = sentences[first] + "".join(gaps[i] + sentences[i] for i in range(first + 1, stop))
    if is_edge[first] and is_edge[stop] and is_edge[place]:
        joint = "\n\n"
    else:
        bullet = _BULLET.search(gaps[max(place - 1, 0)])
        joint = f"\n{bullet[0]}" if bullet else " "
    gaps[place] = joint + block + gaps[place] if place else gaps[0] + block + joint
    closed = _closed_gap(gaps[first], gaps[stop], is_edge[first], is_edge[stop])
    gaps[first : stop + 1], sentences[first:stop] = [closed], []
    return "".join(gap + sentence for gap, sentence in zip(gaps, [*sentences, ""], strict=True))


def _closed_gap(before: str, after: str, opens: bool, closes: bool) -> str:
    """What remains of the gaps on both sides of sentences that were taken out."""
    if opens and closes:  # a whole paragraph went, and either gap may hold a heading
        return before.rstrip() + after if before else after.lstrip()
    return after if closes else before
