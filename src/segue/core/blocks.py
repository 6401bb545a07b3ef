"""A text as its writer structured it. Every reader gives a sequence of these blocks."""

from bisect import bisect_right
from dataclasses import dataclass
from enum import StrEnum
from operator import itemgetter
from typing import Literal, NamedTuple

Span = tuple[int, int]
HARD_STOP = "\u2029"


class Kind(StrEnum):
    PARAGRAPH = "paragraph"
    ITEM = "item"
    QUOTE = "quote"
    HEADING = "heading"
    CODE = "code"
    TABLE = "table"
    FIGURE = "figure"
    MATH = "math"
    RULE = "rule"
    OMITTED = "omitted"
    """No part of the running text: a menu, a footnote, a comment."""


_PROSE = frozenset({Kind.PARAGRAPH, Kind.ITEM, Kind.QUOTE})
_OPAQUE = frozenset({Kind.CODE, Kind.TABLE, Kind.FIGURE, Kind.MATH})
_REASONS = {
    Kind.HEADING: "a heading",
    Kind.CODE: "code",
    Kind.TABLE: "a table",
    Kind.FIGURE: "a figure",
    Kind.MATH: "a formula",
}


class Guess(str):
    """A reason for leaving text out that a reader only inferred. What the writer marked as a note
    or a comment is no loss, but this may be."""


class Run(NamedTuple):
    """From `at` on, a block's text stands for the source from `start` to `end`."""

    at: int
    start: int
    end: int


class Mark(NamedTuple):
    """What a Word or PDF file shows beside a block's words. Only a link spans any of them."""

    start: int
    end: int
    kind: Literal["link", "note", "text"]
    """A link, the mark of a note, or the start of that note's text."""
    target: str
    """The link's address, or the note's name, which ends in a colon and the mark as it is set."""


class Part(NamedTuple):
    """From `start` on, a text comes from this included file, or from this cell of a notebook."""

    start: int
    name: str
    shift: int
    """By how much the lines of the whole text run ahead of the file's own."""


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    """As a reader sees it, without markup. No sentence runs over a blank line or `HARD_STOP`."""
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    """Of a heading, from 1."""
    depth: int = 0
    """How many lists it lies in."""
    numbered: bool = False
    """Whether the innermost of those lists is numbered."""
    continues: bool = False
    """A later paragraph of the list item before it at this depth, and no new item."""
    reason: str = ""
    """Why it gives no sentences, where its kind does not say."""
    start: int = 0
    end: int = 0
    """Character offsets into the source. Those of prose leave out the marker of a list."""
    runs: tuple[Run, ...] = ()
    """Where the text came from. Without them, it is the source from `start` on."""
    verbatim: tuple[Span, ...] = ()
    """Inline code and formulas, as spans of the text. No sentence ends inside one."""
    styled: tuple[Span, ...] = ()
    """Emphasis and links, as spans of the text."""
    box: int = 0
    """Prose of one admonition, tab or branch of a template shares a number. The body has 0."""
    number: int | None = None
    """Of an item of a numbered list: as the writer typed it, or else as the list counts."""
    fixable: bool = True
    """Whether its sentences can be cut from the source, or others put beside them, unharmed."""
    marks: tuple[Mark, ...] = ()

    @property
    def is_prose(self) -> bool:
        return self.kind in _PROSE

    @property
    def is_opaque(self) -> bool:
        """It holds no sentences, but those around it may refer to it."""
        return self.kind in _OPAQUE

    @property
    def why_left_out(self) -> str:
        return self.reason or _REASONS.get(self.kind, "")

    def source_of(self, index: int) -> Span:
        """What the character at `index` of the text stands for in the source."""
        if not self.runs:
            return self.start + index, self.start + index + 1
        after = bisect_right(self.runs, index, key=itemgetter(0))
        at, start, end = self.runs[after - 1]
        length = (self.runs[after].at if after < len(self.runs) else len(self.text)) - at
        if length != end - start:  # an entity or a macro, whose characters have no places
            return start, end
        return start + index - at, start + index - at + 1
