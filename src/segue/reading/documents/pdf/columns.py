"""Columns of prose that a PDF draws row by row, put one after the other."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from segue.reading.documents.pdf.glyphs import Glyph

Row = list[Glyph]
_GUTTER = 1.4
"""From one glyph's start to the next one's, in font sizes."""
_FEWEST_ROWS = 3
_FEWEST_WORDS = 3


def in_columns(rows: list[Row], most: int = 4) -> list[Row]:
    starts = Counter(
        round(right.x)
        for row in rows
        for left, right in pairwise([row[0], *row])
        if left is right or _is_gutter(left, right)
    )
    margin = min((row[0].x for row in rows), default=0)
    for edge in sorted(x for x, count in starts.most_common(2 * most) if count >= _FEWEST_ROWS):
        if most > 1 and edge > margin + 8 * rows[0][0].face.size:
            parted = list(_parted_at(rows, edge - 1, most))
            if parted != rows:
                return parted
    return rows


def _is_gutter(left: Glyph, right: Glyph) -> bool:
    return abs(right.x - left.x) > _GUTTER * left.face.size


def _parted_at(rows: list[Row], edge: float, most: int) -> Iterator[Row]:
    """A title or a wide paragraph crosses the edge, and stays where it is."""

    def crosses(row: Row) -> bool:
        return any(a.x < edge <= b.x and not _is_gutter(a, b) for a, b in pairwise(row))

    for is_wide, group in groupby(rows, key=crosses):
        band = list(group)
        sides = [glyph.x >= edge for row in band for glyph in row]
        left = [own for row in band if (own := [glyph for glyph in row if glyph.x < edge])]
        right = [own for row in band if (own := [glyph for glyph in row if glyph.x >= edge])]
        turns = sum(before < after for before, after in pairwise(sides))
        is_by_row = not is_wide and turns >= max(_FEWEST_ROWS, min(len(left), len(right)) / 2)
        if is_by_row and _is_prose(left) and _is_prose(right):
            yield from (*left, *in_columns(right, most - 1))
        else:
            yield from band


def _is_prose(column: list[Row]) -> bool:
    """Unlike the cells of a table, its lines are about as long, and run on from one another."""
    widths = [row[-1].x - row[0].x for row in column]
    words = median(1 + sum(glyph.after_space for glyph in row[1:]) for row in column)
    runs_on = sum(row[0].text.islower() for row in column[1:]) >= 0.3 * len(column)
    has_stop = any(glyph.text in ".!?" for row in column for glyph in row)
    is_even = median(widths) > 0.7 * sorted(widths)[len(widths) * 4 // 5]
    return words >= _FEWEST_WORDS and runs_on and has_stop and is_even
