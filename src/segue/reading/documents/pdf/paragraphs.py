"""Lines of running text -> paragraphs and list items, told by spacing, indents and markers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from segue.core.blocks import Block, Kind
from segue.reading.documents.matter import heads_references, without_references
from segue.reading.documents.pdf.lines import Line
from segue.reading.documents.pdf.pages import MARKER, Placed, is_label, placed_lines
from segue.reading.documents.pdf.spelling import as_typed
from segue.reading.documents.prose import ends_sentence
from segue.reading.line_breaks import runs_on

_LINE_BREAK = "\u2028"
_LONGEST_LABEL_WORDS = 14
_LONGEST_ITEM_LINES = 6
_GUESSED = "taken for a heading: a short line with no stop"
_LOW_LEVEL = 4
_DEEPEST_LIST = 9
_RUN_IN_ABSTRACT = re.compile(r"(abstract|zusammenfassung) ?[.:\u2013\u2014] ?(?=\w)", re.I)
_KEYWORDS = re.compile(r"(key ?words|index terms|schlüsselwörter) ?[.:\u2013\u2014]", re.I)


@dataclass
class _Passage:
    lines: list[Placed]
    is_item: bool = False
    passed: list[Block] = field(default_factory=list)
    """The tables and footnotes that it runs on past, or that follow it."""


def page_blocks(pages: list[list[Line]], keep_lines: bool = False) -> list[Block]:
    blocks = list(_blocks(_passages(list(placed_lines(pages))), keep_lines))
    texts = as_typed([block.text for block in blocks])
    blocks = [
        replace(block, text=text.replace(_LINE_BREAK, "\n").strip())
        for block, text in zip(blocks, texts, strict=True)
    ]
    return list(without_references(blocks))


def _passages(items: list[Placed | Block]) -> list[_Passage]:
    passages = [_Passage([])]
    for at, item in enumerate(items, start=1):
        current = passages[-1]
        if isinstance(item, Block):
            current.passed.append(item)
            if item.kind == Kind.HEADING:
                passages.append(_Passage([]))
            continue
        ahead = [one for one in items[at : at + _LONGEST_ITEM_LINES] if isinstance(one, Placed)]
        following = ahead[0] if ahead and ahead[0] is items[at] else item
        if _opens_item(item, current, ahead):
            passages.append(_Passage([item], is_item=True))
        elif not current.lines or _opens_paragraph(item, current, following):
            passages.append(_Passage([item]))
        else:
            current.lines.append(item)
    return passages


def _opens_item(below: Placed, current: _Passage, ahead: list[Placed]) -> bool:
    """A wrap can put "- " or "12. " at the start of a line in mid-sentence."""
    if not MARKER.match(below.line.text):
        return False
    if not current.lines or current.is_item or below.line.text[0] not in "-\u2013(0123456789":
        return True
    above = current.lines[-1]
    if ends_sentence(above.line.text) or above.line.text.endswith(":"):
        return True
    is_set_off = above.room > below.line.face.size or _is_indented(above, below, below)
    has_sibling = any(MARKER.match(one.line.text) for one in ahead)
    return has_sibling and (is_set_off or below.group != above.group)


def _opens_paragraph(below: Placed, current: _Passage, after: Placed) -> bool:
    above, size = current.lines[-1], below.line.face.size
    text, is_ended = below.line.text, ends_sentence(above.line.text)
    is_short = above.room > size and not text[0].islower()
    if heads_references(above.line.text) and len(current.lines) == 1:
        return True
    if is_short and is_label(above.line.text) and not runs_on(above.line.text, text):
        return below.group != above.group or len(current.lines) == 1 or current.is_item
    if current.is_item and (below.group == above.group or below.follows_on):
        return is_ended and is_short and below.indent < current.lines[0].indent + 0.7 * size
    if below.group == above.group:
        is_alone = is_short and below.room > size and is_label(text)
        return is_ended and (is_alone or _is_indented(above, below, after))
    if below.follows_on:
        is_apart = is_short or _is_indented(above, below, after)
        return is_apart and (is_ended or above.line.text.endswith(":"))
    return is_ended or not text[0].islower()


def _is_indented(above: Placed, below: Placed, after: Placed) -> bool:
    return below.indent > min(max(0, above.indent), after.indent) + 0.7 * below.line.face.size


def _blocks(passages: list[_Passage], keep_lines: bool) -> Iterator[Block]:
    is_punctuated = any(ends_sentence(li.line.text) for p in passages for li in p.lines)
    labels = [False, *(is_punctuated and _is_bare_line(p) for p in passages), False]
    last = max((at for at, passage in enumerate(passages) if passage.lines), default=0)
    indents: list[float] = []
    above = Block("")
    for at, passage in enumerate(passages):
        if passage.lines:
            first = passage.lines[0]
            text = (_LINE_BREAK if keep_lines else "\n").join(li.line.text for li in passage.lines)
            # Browsers draw their bullets as shapes, which leaves only the indent.
            is_listed = labels[at] or labels[at + 2] or above.text.endswith(":")
            is_listed = is_listed and labels[at + 1] and first.indent > first.line.face.size
            if keep_lines:
                above = Block(text)
            elif _is_numbered_heading(passages, at):
                above = Block(text, Kind.HEADING, level=_LOW_LEVEL, reason=_GUESSED)
            elif passage.is_item or is_listed:
                above = _item(text, first, indents)
            elif labels[at + 1] and at < last and not above.text.endswith(":"):
                above = Block(
                    text,
                    Kind.HEADING,
                    level=_LOW_LEVEL,
                    reason=_GUESSED,
                )
            elif _KEYWORDS.match(text):
                above = Block(text, Kind.OMITTED, reason="keywords")
            elif label := _RUN_IN_ABSTRACT.match(text):
                yield Block(label[1], Kind.HEADING, level=_LOW_LEVEL)
                above = Block(text[label.end() :])
            else:
                above = Block(text)
            indents = indents if above.kind == Kind.ITEM else []
            yield above
        yield from _merged(passage.passed)


def _merged(blocks: list[Block]) -> Iterator[Block]:
    """A listing or a formula comes in many pieces."""
    for like, pieces in groupby(blocks, key=lambda block: replace(block, text="")):
        texts = [piece.text for piece in pieces]
        if like.kind == Kind.HEADING:
            yield from (replace(like, text=text) for text in texts)
        else:
            joint = "\n" if like.kind == Kind.OMITTED else _LINE_BREAK
            yield replace(like, text="\n".join(texts).replace("\n", joint))


def _is_bare_line(passage: _Passage) -> bool:
    if len(passage.lines) != 1 or passage.is_item:
        return False
    text = passage.lines[0].line.text
    is_short = len(text.split()) <= _LONGEST_LABEL_WORDS
    return is_short and is_label(text) and not text.endswith((",", ";", "-"))


def _is_numbered_heading(passages: list[_Passage], at: int) -> bool:
    """Alone, "1. Methods" is a heading, but next to "2. ..." it is an item."""
    lines = passages[at].lines
    marker = MARKER.match(text := lines[0].line.text)
    is_alone = sum(passage.is_item for passage in passages[at - 1 : at + 2]) == 1
    if not (marker and marker["number"] and is_alone and len(lines) == 1):
        return False
    return is_label(text[marker.end() :]) and len(text.split()) <= _LONGEST_LABEL_WORDS


def _item(text: str, first: Placed, indents: list[float]) -> Block:
    """`indents` holds those of the lists that are open, outermost first."""
    size = first.line.face.size
    indents[:] = [*(indent for indent in indents if indent < first.indent - size), first.indent]
    del indents[_DEEPEST_LIST:]
    marker = MARKER.match(text)
    typed = (marker["number"] or "").strip("().") if marker else ""
    text, number = (
        text[marker.end() :] if marker else text,
        int(typed) if typed.isdecimal() else None,
    )
    return Block(text, Kind.ITEM, 0, len(indents), bool(typed), number=number)
