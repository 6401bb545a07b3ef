"""Many writers use no styles: they make headings bold, type their bullets and end each line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from segue.core.blocks import HARD_STOP, Block, Kind, Span
from segue.reading.documents.prose import CAPTION, could_be_heading, ends_sentence
from segue.reading.documents.word.paragraphs import Line
from segue.reading.documents.word.styles import Look
from segue.reading.line_breaks import runs_on

_MARKER = re.compile(
    r"([-*\u2013\u2022\u25aa\u25cf\u25e6\u00b7\uf0b7]|(?P<number>\(?(\d{1,3}|[a-z])[.)])) (?=\S)"
)
_LONGEST_HEADING_WORDS = 50
_LONGEST_LABEL_WORDS = 8
_TYPED_WIDTHS = range(30, 130)


def blocks_of(lines: list[Line], keep_lines: bool) -> Iterator[tuple[Block, list[Line]]]:
    """Each with the lines that it is made of."""
    looks: Counter[Look] = Counter()
    for line in lines:
        looks[line.look] += len(line.block.text) if line.block.is_prose else 0
    body = max(looks, key=looks.__getitem__, default=Look(False, False, 0))
    lines = list(_with_roles(lines, body))
    lines = lines if keep_lines else list(map(_without_marker, lines))
    for group, text in _joined(_within_items(lines), keep_lines):
        code = [] if body.is_monospace else [piece for line in group for piece in line.code]
        block = group[0].block
        yield replace(block, text=text, verbatim=tuple(_spans(code, text)) * block.is_prose), group


def _with_roles(lines: list[Line], body: Look) -> Iterator[Line]:
    places = {li.in_table for li in lines if li.block.is_prose and ends_sentence(li.block.text)}
    level = 0
    for line in lines:
        level = line.block.level or level
        block = _as_it_looks(line, body, level + 1)
        is_short = block.kind == Kind.PARAGRAPH and len(block.text.split()) <= _LONGEST_LABEL_WORDS
        if places == {True} and not line.in_table and is_short:
            block = Block(block.text, Kind.OMITTED, reason="a label on a form")
        yield line._replace(block=block)


def _as_it_looks(line: Line, body: Look, level: int) -> Block:
    block, look, text = line.block, line.look, line.block.text
    if block.kind == Kind.HEADING and len(text.split()) > _LONGEST_HEADING_WORDS:
        return Block(text)  # the style was only borrowed for its look
    if block.kind != Kind.PARAGRAPH:
        return block
    if look.is_monospace > body.is_monospace:
        return Block(text, Kind.CODE)
    if CAPTION.match(text):
        return Block(text, Kind.OMITTED, reason="a caption")
    is_large = look.size > 1.1 * body.size
    if (is_large or look.is_bold > body.is_bold) and could_be_heading(text):
        return Block(text, Kind.HEADING, level, reason="taken for a heading: it is bold or large")
    return block


def _without_marker(line: Line) -> Line:
    text = line.block.text
    if line.block.kind != Kind.PARAGRAPH or not (marker := _MARKER.match(text)):
        return line
    item = Block(text[marker.end() :], Kind.ITEM, depth=1, numbered=bool(marker["number"]))
    return line._replace(block=item, after_break=False)


def _within_items(lines: list[Line]) -> list[Line]:
    """An item's later paragraphs, and the code between them, are in its list."""
    numbered: dict[int, bool] = {}
    for at, line in enumerate(lines):
        block = line.block
        if block.kind == Kind.ITEM and not block.continues:
            numbered[block.depth] = block.numbered
        elif block.continues:
            block = replace(block, numbered=numbered.get(block.depth, False))
            lines[at] = line._replace(block=block)
            while at and (above := lines[at := at - 1]).block.is_opaque:
                lines[at] = above._replace(block=replace(above.block, depth=block.depth))
    return lines


def _joined(lines: list[Line], keep_lines: bool) -> Iterator[tuple[list[Line], str]]:
    width = _typed_width(lines)
    group: list[Line] = []
    texts: list[str] = []
    for line in lines:
        joint = _joint(group[0].block, group[-1], line, width, keep_lines) if group else None
        if joint is None and group:
            yield group, "".join(texts)
        if joint is None:
            group, texts = [], []
        group.append(line)
        texts += [joint or "", line.block.text]
    if group:
        yield group, "".join(texts)


def _typed_width(lines: list[Line]) -> float:
    """How long the lines are, if the writer ended each one with Enter, as on a typewriter."""
    plain = [line.block.text for line in lines if line.block.kind == Kind.PARAGRAPH]
    cut = [len(a) for a, b in pairwise(plain) if b[0].islower() and runs_on(a, b)]
    is_typed = 4 * len(cut) > len(plain) and int(median(cut)) in _TYPED_WIDTHS
    return median(cut) if is_typed else float("inf")


def _joint(first: Block, above: Line, below: Line, width: float, keep_lines: bool) -> str | None:
    """What stands between two lines of one block. None if the lower one starts another."""
    block, text = below.block, above.block.text
    if first.kind == block.kind == Kind.CODE:
        return "\n" * (1 + below.after_gap) + " " * below.indent
    is_same = replace(block, text="") == replace(first, text="")
    is_within = below.after_break and not below.after_gap and is_same
    if not first.is_prose or keep_lines:
        return ("\n" if first.is_prose else " ") if is_within else None
    if is_within or (is_same and first.kind != Kind.ITEM):
        is_full = len(text) + len(block.text.partition(" ")[0]) >= 0.9 * width
        if (is_full and not below.after_gap) or runs_on(text, block.text):
            return " "
    elif block.kind == Kind.PARAGRAPH and block.text[0].islower() and runs_on(text, block.text):
        return " "
    return (" " if ends_sentence(text) else HARD_STOP) if is_within else None


def _spans(pieces: list[str], text: str) -> Iterator[Span]:
    at = 0
    for piece in filter(None, pieces):
        if (start := text.find(piece, at)) >= 0:
            yield start, (at := start + len(piece))
