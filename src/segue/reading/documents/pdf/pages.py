"""Tells a page's running text from its headings, running heads, notes and tables."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from segue.core.blocks import Block, Guess, Kind
from segue.progress import steps
from segue.reading.documents.matter import is_byline, opens_abstract
from segue.reading.documents.pdf.glyphs import Face
from segue.reading.documents.pdf.lines import Line
from segue.reading.documents.prose import CAPTION, could_be_heading, ends_sentence
from segue.reading.line_breaks import runs_on

MARKER = re.compile(
    r"([-*\u2013\u2022\u25aa\u25cf\u25cb\u25e6\uf0b7\uf0a7]|(?P<number>\(?\d{1,2}[.)]|\(?[a-h]\)))\s"
)
_PAGE_NUMBER = re.compile(r"\W*+((page|seite|p\.) )?(\d+|[ivx]+)( ?(of|von|/) ?\d+)?\W*", re.I)
_CONTENTS = re.compile(r"(\. ?){5}\s*(\d+|[ivx]+)$")
_DIGITS = re.compile(r"\d+")
_PLAIN_WORD = re.compile(
    r"[^\W\d_]{3,}|\b(?:o[fnr]|to|i[nst]|[bhw]e|a[nst]|[bm]y|[dgns]o|u[ps])\b", re.I
)
_PARAGRAPH_GAP = 1.18
"""In units of the usual distance between lines."""
_DEEPEST_HEADING = 6
_MOST_COMPARED = 200
"""Lines of one column. A page has fewer, and a sample of more tells as much."""


class Placed(NamedTuple):
    """A line of running text."""

    line: Line
    group: tuple[int, int]
    """The page, and the run of evenly spaced lines on it."""
    follows_on: bool
    """Whether its run starts a page or column, or comes after a table: space tells nothing then."""
    indent: float
    room: float
    """What is left at the line's end, beyond the raggedness that wrapping explains."""


class _Body(NamedTuple):
    """How the running text is set."""

    face: Face
    leading: float


def placed_lines(pages: list[list[Line]]) -> Iterator[Placed | Block]:
    """The running text line by line, and all else as blocks."""
    contents = [line for page in pages for line in page if _CONTENTS.search(line.text[-40:])]
    if contents:
        yield _block(contents, Kind.OMITTED, "a table of contents")
    listed = set(contents)
    pages = [[line for line in page if line.text and line not in listed] for page in pages]
    if not any(pages):
        return
    body = _body_of(pages)
    heads = list(_running_heads(pages, body))
    runs = [
        list(_runs([line for line in page if line not in own], body))
        for page, own in zip(pages, heads, strict=True)
    ]
    sizes = {round(run[0].face.size) for page in runs for run in page if _is_heading(run, body)}
    levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), start=1)}
    for number, page in enumerate(steps(runs)):
        bylines = _bylines(page, body) if number == 0 else set()
        for item in _placed_on_page(page, number, body, bylines):
            if isinstance(item, Block) and item.kind == Kind.HEADING:
                item = replace(item, level=min(levels[item.level], _DEEPEST_HEADING))
            yield item
    once = {_DIGITS.sub("", line.text).strip(): line for own in heads for line in sorted(own)}
    if worded := [line for line in once.values() if not _PAGE_NUMBER.fullmatch(line.text)]:
        yield _block(worded, Kind.OMITTED, "a running head")


def is_label(text: str) -> bool:
    return not (ends_sentence(text) or text.endswith(":") or MARKER.match(text))


def _block(lines: list[Line], kind: Kind, reason: str = "") -> Block:
    return Block("\n".join(line.text for line in lines), kind, reason=reason)


def _body_of(pages: list[list[Line]]) -> _Body:
    faces: Counter[Face] = Counter()
    for line in (line for page in pages for line in page):
        faces[line.face] += len(line.text)
    face = faces.most_common(1)[0][0]
    gaps = [
        (above.y - below.y, ends_sentence(above.text))
        for page in pages
        for above, below in pairwise(page)
        if _alike(above.face, face) and _alike(below.face, face)
        if 0 < above.y - below.y < 3.5 * face.size
    ]
    within = [step for step, ends in gaps if not ends]
    closest = min([step for step, _ in gaps] or [1.2 * face.size])
    return _Body(face, median_low(within) if len(within) > 2 else min(closest, 2.5 * face.size))


def _alike(one: Face, other: Face) -> bool:
    return abs(one.size - other.size) < 0.06 * other.size and one[1:] == other[1:]


def _running_heads(pages: list[list[Line]], body: _Body) -> Iterator[set[Line]]:
    """Lines set apart at the top or foot that recur, number the page, or hold no sentence."""
    edges = [_edge_lines(page, body) for page in pages]
    seen = Counter(
        key for edge in edges for key in {(_DIGITS.sub("#", li.text), round(li.y)) for li in edge}
    )
    for page, edge in zip(pages, edges, strict=True):
        width = max((line.right - line.left for line in page), default=0)
        yield {
            line
            for line in edge
            if seen[_DIGITS.sub("#", line.text), round(line.y)] > 1
            or _PAGE_NUMBER.fullmatch(line.text)
            or line.has_gap
            or (line.right - line.left < 0.7 * width and _is_plain_label(line, body))
            or line.y > page[0].y + 2 * body.leading  # above the text, yet set after it
        }


def _is_plain_label(line: Line, body: _Body) -> bool:
    return is_label(line.text) and not _is_heading([line], body)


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


def _bylines(runs: list[list[Line]], body: _Body) -> set[Line]:
    """What stands above the first page's first prose, besides headings."""
    lines = [(line, run) for run in runs for line in run]
    abstract = next((at for at, (line, _) in enumerate(lines) if opens_abstract(line.text)), 0)
    found = set()
    for at, ((line, run), (below, _)) in enumerate(pairwise(lines[:_MOST_COMPARED])):
        if abstract and at == abstract:
            break
        if _is_heading(run[:5], body) or line.face.is_monospace > body.face.is_monospace:
            continue
        is_fragment = at < abstract and not ends_sentence(run[-1].text)
        is_cut = line is not run[-1] and runs_on(line.text, below.text)
        if not is_fragment and (not is_byline(line.text) or (is_cut and not is_byline(below.text))):
            break
        found.add(line)
    return found


def _placed_on_page(
    runs: list[list[Line]], number: int, body: _Body, bylines: set[Line]
) -> Iterator[Placed | Block]:
    running = [li for run in runs for li in run if _alike(li.face, body.face) and not li.has_gap]
    running = [line for line in running if line not in bylines]
    by_left = sorted(enumerate(running), key=lambda item: item[1].left)
    sample = running[:: len(running) // _MOST_COMPARED + 1]
    above: Line | None = None
    for index, whole in enumerate(runs):
        if named := [line for line in whole if line in bylines]:
            yield _block(named, Kind.OMITTED, "a byline")
        if not (run := [line for line in whole if line not in bylines]):
            continue
        if other := _other_than_prose(run, sample, body):
            yield other
            # A paragraph may run on past a table or a footnote, but seldom past a formula.
            above = run[-1] if other.kind in (Kind.HEADING, Kind.CODE, Kind.MATH) else None
            continue
        follows_on = above is None or (run[0].y > above.y and _alike(above.face, run[0].face))
        first, last = (
            bisect_left(by_left, run[0].left + reach * body.face.size, key=lambda i: i[1].left)
            for reach in (-5, 5)
        )
        near = by_left[first : min(last, first + _MOST_COMPARED)]
        column = [line for _, line in sorted(near)] or run
        margin = min(line.left for line in column)
        wrapped = [a.right for a, b in pairwise(column) if b.text[0].islower()]
        edge = min(wrapped) if wrapped else 0.8 * max(line.right for line in column)
        for line in run:
            yield Placed(line, (number, index), follows_on, line.left - margin, edge - line.right)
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


def _is_formula(text: str) -> bool:
    in_words = sum(map(len, _PLAIN_WORD.findall(text)))
    has_signs = not ends_sentence(text) or any(sign in text for sign in "=\u2212\u2264\u2265\u2208")
    return has_signs and in_words < 0.35 * len(text.replace(" ", "")) and not MARKER.match(text)


def _other_than_prose(run: list[Line], running: list[Line], body: _Body) -> Block | None:
    """A heading's level is its size as yet."""
    first, last = run[0], run[-1]
    if CAPTION.match(first.text):
        return _block(run, Kind.OMITTED, "a caption")
    if _is_heading(run, body):
        return Block(" ".join(line.text for line in run), Kind.HEADING, round(first.face.size))
    if first.face.is_monospace > body.face.is_monospace:
        return _block(run, Kind.CODE)
    if first.has_gap:
        return _block(run, Kind.TABLE)
    if _is_formula(" ".join(line.text for line in run)):
        return _block(run, Kind.MATH)
    if first.face.size > 0.94 * body.face.size:
        return None
    # Small type is a footnote, unless the text goes on beneath it, as after a quotation.
    goes_on = any(
        li.y < last.y and li.left < first.right and li.right > first.left for li in running
    )
    if goes_on and len(run) > 1 and ends_sentence(last.text):
        return None
    return _block(run, Kind.OMITTED, Guess("small print") if goes_on else "a footnote")
