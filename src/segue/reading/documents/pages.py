"""Typeset lines -> paragraphs, without what only the page needs: headers, notes and tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from segue.reading.documents.prose import (
    CAPTION,
    Block,
    could_be_heading,
    ends_sentence,
    join_broken_words,
)

_PAGE_NUMBER = re.compile(r"\W*((page|seite|p\.) )?(\d+|[ivx]+)( ?(of|von|/) ?\d+)?\W*", re.I)
_MARKER = re.compile(r"[-*\u2013\u2022\u25aa\u25cf\u25e6\uf0b7]\s|\(?\d{1,2}[.)]\s")
_CONTENTS = re.compile(r"(\. ?){5}\s*(\d+|[ivx]+)$")
_DIGITS = re.compile(r"\d+")
_PARAGRAPH_GAP = 1.18
"""In units of the usual distance between lines."""
_HARD_BREAK = "\u2028"


class Face(NamedTuple):
    size: float
    is_bold: bool
    is_monospace: bool


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """The baseline, which falls down the page."""
    face: Face
    has_gap: bool
    """Whether it is set in columns, as a table's row is."""


class _Body(NamedTuple):
    """How the running text is set."""

    face: Face
    leading: float


class _Placed(NamedTuple):
    line: Line
    group: tuple[int, int]
    """The page, and the run of evenly spaced lines on it."""
    follows_on: bool
    """Whether its run starts a page or column, or comes after a table: space tells nothing then."""
    indent: float
    room: float
    """What is left at the line's end, beyond the raggedness that wrapping explains."""


def page_blocks(pages: list[list[Line]]) -> list[Block]:
    pages = [[li for li in page if li.text and not _CONTENTS.search(li.text)] for page in pages]
    if not any(pages):
        return []
    body = _body_of(pages)
    placed = [
        line
        for number, page in enumerate(_without_running_heads(pages, body))
        for line in _prose_lines(page, number, body)
    ]
    texts = join_broken_words(list(_paragraphs(placed, body)))
    return [Block(text.replace("\n", " ").replace(_HARD_BREAK, "\n")) for text in texts]


def _body_of(pages: list[list[Line]]) -> _Body:
    faces: Counter[Face] = Counter()
    for line in (line for page in pages for line in page):
        faces[line.face] += len(line.text)
    face = faces.most_common(1)[0][0]
    steps = [
        (above.y - below.y, ends_sentence(above.text))
        for page in pages
        for above, below in pairwise(page)
        if _alike(above.face, face) and _alike(below.face, face)
        if 0 < above.y - below.y < 3.5 * face.size
    ]
    within = [step for step, ends in steps if not ends]
    closest = min([step for step, _ in steps] or [1.2 * face.size])
    return _Body(face, median_low(within) if len(within) > 2 else min(closest, 2.5 * face.size))


def _alike(one: Face, other: Face) -> bool:
    return abs(one.size - other.size) < 0.06 * other.size and one[1:] == other[1:]


def _without_running_heads(pages: list[list[Line]], body: _Body) -> Iterator[list[Line]]:
    """Lines set apart at the top or foot that recur, number the page, or hold no sentence."""
    edges = [_edge_lines(page, body) for page in pages]
    seen = Counter(
        key for edge in edges for key in {(_DIGITS.sub("#", li.text), round(li.y)) for li in edge}
    )
    for page, edge in zip(pages, edges, strict=True):
        width = max((line.right - line.left for line in page), default=0)
        heads = {
            line
            for line in edge
            if seen[_DIGITS.sub("#", line.text), round(line.y)] > 1
            or _PAGE_NUMBER.fullmatch(line.text)
            or line.has_gap
            or (line.right - line.left < 0.7 * width and _is_label(line.text))
            or line.y > page[0].y + 2 * body.leading  # above the text, yet set after it
        }
        yield [line for line in page if line not in heads]


def _is_label(text: str) -> bool:
    return not (ends_sentence(text) or text.endswith(":") or _MARKER.match(text))


def _edge_lines(page: list[Line], body: _Body) -> set[Line]:
    edge = set()
    for lines in (sorted(page, key=lambda li: li.y), sorted(page, key=lambda li: -li.y)):
        if lines and _PAGE_NUMBER.fullmatch(lines[0].text):
            edge.add(lines[0])
        for count, (outer, inner) in enumerate(pairwise(lines[:4]), start=1):
            if abs(outer.y - inner.y) > min(1.4 * body.leading, 2.6 * body.face.size):
                edge.update(lines[:count])
                break
    return edge


def _prose_lines(page: list[Line], number: int, body: _Body) -> Iterator[_Placed]:
    running = [line for line in page if _alike(line.face, body.face) and not line.has_gap]
    columns: defaultdict[int, list[Line]] = defaultdict(list)
    above: Line | None = None
    for index, run in enumerate(_runs(page, body)):
        if not _is_prose(run, running, body):
            # A paragraph may run on past a table or a footnote, but not past a heading.
            above = run[-1] if _is_heading(run, body) else None
            continue
        follows_on = above is None or (run[0].y > above.y and _alike(above.face, run[0].face))
        if not columns[key := round(run[0].left)]:
            columns[key] = [li for li in running if abs(li.left - key) < 5 * body.face.size]
        column = columns[key] or run
        margin = min(line.left for line in column)
        wrapped = [a.right for a, b in pairwise(column) if b.text[0].islower()]
        edge = min(wrapped) if wrapped else 0.8 * max(line.right for line in column)
        for line in run:
            room = edge - line.right
            yield _Placed(line, (number, index), follows_on, line.left - margin, room)
        above = run[-1]


def _runs(page: list[Line], body: _Body) -> Iterator[list[Line]]:
    """Lines of one face that follow each other at the usual distance."""
    run: list[Line] = []
    for line, in_table in zip(page, _table_rows(page), strict=True):
        line = line._replace(has_gap=in_table)
        if run:
            usual = body.leading * max(1, line.face.size / body.face.size)
            is_next = 0 < run[-1].y - line.y < _PARAGRAPH_GAP * usual
            if not (is_next and _alike(line.face, run[-1].face) and in_table == run[-1].has_gap):
                yield run
                run = []
        run.append(line)
    if run:
        yield run


def _table_rows(page: list[Line]) -> Iterator[bool]:
    """One loose line of justified text is no table."""
    for has_gap, lines in groupby(page, key=lambda line: line.has_gap):
        count = len(list(lines))
        yield from [has_gap and count > 1] * count


def _is_heading(run: list[Line], body: _Body) -> bool:
    face = run[0].face
    stands_out = face.size > 1.06 * body.face.size or face.is_bold > body.face.is_bold
    text = " ".join(line.text for line in run)
    return stands_out and not run[0].has_gap and could_be_heading(text)


def _is_prose(run: list[Line], running: list[Line], body: _Body) -> bool:
    first, last = run[0], run[-1]
    if first.has_gap or CAPTION.match(first.text) or _is_heading(run, body):
        return False
    if first.face.is_monospace > body.face.is_monospace:
        return False
    if first.face.size > 0.94 * body.face.size:
        return True
    # Small type is a footnote, unless the text goes on beneath it, as after a quotation.
    goes_on = any(
        li.y < last.y and li.left < first.right and li.right > first.left for li in running
    )
    return goes_on and len(run) > 1 and ends_sentence(last.text)


def _paragraphs(lines: list[_Placed], body: _Body) -> Iterator[str]:
    """In each, a newline stands where the text was wrapped."""
    pieces = [lines[0].line.text] if lines else []
    for index, (above, below) in enumerate(pairwise(lines), start=1):
        after = lines[min(index + 1, len(lines) - 1)]
        text, size = below.line.text, body.face.size
        is_ended = ends_sentence(above.line.text)
        is_short = above.room > size and not text[0].islower()
        is_indented = below.indent > max(0, above.indent) + 0.7 * size or (
            below.indent > after.indent + 0.7 * size
        )
        if below.group == above.group:
            is_new = is_indented and is_ended and not _MARKER.match(text)
        elif below.follows_on:
            is_new = is_ended and (is_short or is_indented)
        else:
            is_new = is_ended or not text[0].islower()
        if is_new:
            yield "".join(pieces)
            pieces = [text]
        else:
            is_hard = is_short or (_MARKER.match(text) and (is_ended or is_indented))
            pieces += [_HARD_BREAK if is_hard else "\n", text]
    yield "".join(pieces)
