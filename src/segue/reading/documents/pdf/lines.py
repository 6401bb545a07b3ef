"""Glyphs -> lines, without the numbers in their margin and with their drop caps in place."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from segue.core.blocks import Mark
from segue.reading.documents.marks import Marked
from segue.reading.documents.pdf.columns import in_columns
from segue.reading.documents.pdf.glyphs import Face, Glyph

AFTER_INITIAL = "\u2060"
"""Follows a drop cap, which may be a word or only the start of one."""
_COLUMN_GAP = 2.4
"""From one glyph's start to the next one's, in font sizes. No space between words is so wide."""
_INITIAL_SIZE = 1.6
_MOST_INITIALS = 20
_MOST_DIGITS = 5
_Row = list[Glyph]
T = TypeVar("T")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """The baseline, which falls down the page."""
    face: Face
    has_gap: bool
    """Whether it is set in columns, as a table's row is."""
    marked: tuple[Marked, ...] = ()


class _Number(NamedTuple):
    value: int
    glyphs: _Row


def page_lines(pages: Iterable[list[Glyph]]) -> Iterator[list[Line]]:
    numbers: list[_Number] = []
    for glyphs in pages:
        size = _most_common(glyph.face.size for glyph in glyphs) if glyphs else 0
        rows = list(_rows(glyphs, size))
        numbers = _line_numbers(rows, numbers)
        marginal = {glyph for number in numbers for glyph in number.glyphs}
        if marginal:
            rows = [[glyph for glyph in row if glyph not in marginal] for row in rows]
        yield _with_initials(list(map(_line, in_columns([row for row in rows if row]))), size)


def _most_common(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def _rows(glyphs: list[Glyph], usual_size: float) -> Iterator[_Row]:
    """A large initial is a row of its own."""
    row: _Row = []
    for glyph in glyphs:
        if row:
            small, large = sorted((glyph.face.size, row[-1].face.size))
            is_initial = large > _INITIAL_SIZE * max(small, usual_size) and (
                glyph.face.size == large or _is_initial("".join(g.text for g in row[:3]))
            )
            is_raised = glyph.face.size == large and abs(glyph.y - row[-1].y) < 0.65 * small
            if (is_initial and not is_raised) or abs(glyph.y - row[-1].y) > 0.65 * large:
                yield row
                row = []
        row.append(glyph)
    if row:
        yield row


def _line_numbers(rows: list[_Row], before: list[_Number]) -> list[_Number]:
    """Numbers that count on, and stand where no text does. `before` has the last page's."""
    found, lefts, rights = [], [], []
    for row in rows:
        ends = _numbers_at_ends(row)
        found += ends
        digits = {glyph.x for number in ends for glyph in number.glyphs}
        if text := [glyph.x for glyph in row if glyph.x not in digits]:
            lefts.append(min(text))
            rights.append(max(text))
    lefts, rights = sorted(lefts), sorted(rights)

    def is_clear(glyph: Glyph) -> bool:
        room = glyph.face.size / 2
        across = bisect_right(lefts, glyph.x + room) - bisect_left(rights, glyph.x - room)
        return across <= len(lefts) / 10  # a running head may reach into the margin

    clear = [number for number in found if all(map(is_clear, number.glyphs))]
    values = Counter(number.value for number in clear)
    for step in (1, 5, 10, 2):
        starts = [v for v in values if values[v] == values[v + step] == values[v + 2 * step] == 1]
        counted = {start + index * step for start in starts for index in range(3)}
        if counted and len(counted) >= 0.7 * len(clear):
            return [number for number in clear if number.value in counted]
    # A page may be too short to show a count of its own.
    places = {round(number.glyphs[-1].x / 10) for number in before}
    baselines = {round(glyph.y) for row in rows for glyph in row if glyph.text.isalpha()}
    beside = [
        n for n in clear if not baselines.isdisjoint(round(n.glyphs[0].y) + d for d in (-1, 0, 1))
    ]
    fifths = [number for number in beside if number.value and not number.value % 5]
    if len(lefts) >= 5 and 2 * len(fifths) >= len(beside) and len(fifths) <= len(lefts) / 5 + 1:
        places |= {round(number.glyphs[-1].x / 10) for number in fifths}
    return [number for number in clear if round(number.glyphs[-1].x / 10) in places]


def _numbers_at_ends(row: _Row) -> list[_Number]:
    starts = [0, *(at for at in range(1, len(row)) if _is_parted(row[at - 1], row[at]))]
    words = [row[: starts[1]], row[starts[-1] :]] if len(starts) > 1 else [row]
    texts = ("".join(glyph.text for glyph in word) for word in words)
    return [
        _Number(int(text), word)
        for text, word in zip(texts, words, strict=True)
        if text.isdecimal() and len(text) <= _MOST_DIGITS
    ]


def _is_parted(left: Glyph, right: Glyph) -> bool:
    return right.after_space or abs(right.x - left.x) > 1.2 * left.face.size


def _with_initials(lines: list[Line], usual_size: float) -> list[Line]:
    """A drop cap joins the highest of the lines that were moved aside for it."""
    initials = [
        line
        for line in lines
        if line.face.size > _INITIAL_SIZE * usual_size and _is_initial(line.text)
    ]
    for initial in initials[:_MOST_INITIALS]:
        size = initial.face.size
        beside = [
            at
            for at, line in enumerate(lines)
            if -0.8 * usual_size < line.y - initial.y < 0.8 * size
            and 0.15 * size < line.left - initial.left < (0.7 + 0.6 * len(initial.text)) * size
            and line.face.size < size / 1.3
        ]
        if not beside or initial not in lines:
            continue
        top, *others = sorted(beside, key=lambda at: -lines[at].y)
        is_word = others and lines[top].left > lines[others[0]].left + 0.15 * usual_size
        joint = " " if is_word and initial.text[-1] in "AIO" else AFTER_INITIAL
        lines[top] = lines[top]._replace(text=initial.text + joint + lines[top].text)
        for at in beside:
            lines[at] = lines[at]._replace(left=initial.left)
        lines.remove(initial)
    return lines


def _is_initial(text: str) -> bool:
    letter = text.lstrip("\"'\u2018\u201c\u201e\u00ab\u00bb")
    return len(letter) == 1 and letter.isupper()


def _line(glyphs: _Row) -> Line:
    # Inline code is often set smaller, and may fill most of a line of prose.
    faces = [glyph.face for glyph in glyphs]
    face = _most_common([face for face in faces if not face.is_monospace] or faces)
    baseline = next(glyph.y for glyph in glyphs if glyph.face == face)
    pieces: list[str] = []
    marks: list[Mark] = []
    has_gap, last, size = False, glyphs[0], 0
    for glyph in glyphs:
        is_raised = glyph.face.size < 0.9 * face.size and glyph.y > baseline + 0.15 * face.size
        # A footnote's mark, unless it is the power in "m2" or "10-3".
        if is_raised and not glyph.text.isalpha() and not _takes_power("".join(pieces[-6:])):
            goes_on = marks and marks[-1][1:3] == (size, "note")
            marks.append(
                Mark(size, size, "note", (marks.pop().target if goes_on else "") + glyph.text)
            )
        else:
            is_far = glyph.x - last.x > _COLUMN_GAP * face.size
            has_gap = has_gap or (is_far and len(pieces) > 4)  # less is a list's marker
            pieces.append(" " * (glyph.after_space or is_far) + glyph.text)
            start, size = size, size + len(pieces[-1])
            if glyph.link:
                goes_on = marks and marks[-1][1:] == (start, "link", glyph.link)
                marks.append(
                    Mark(marks.pop().start if goes_on else start, size, "link", glyph.link)
                )
        last = glyph

    share = sum(glyph.face.is_bold for glyph in glyphs) / len(glyphs)
    face = Face(face.size, share > 0.9, all(glyph.face.is_monospace for glyph in glyphs))
    text = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    marked = tuple(Marked(text, mark) for mark in marks)
    return Line(text.strip(), glyphs[0].x, last.x + face.size / 2, baseline, face, has_gap, marked)


def _takes_power(text: str) -> bool:
    word = text[-6:].rpartition(" ")[2]
    return word in ("m", "km", "cm", "mm") or (word.startswith("10") and word[-1] not in ".,;")
