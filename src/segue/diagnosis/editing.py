"""Moves, deletions and breaks as edits of the source. Where one could harm markup, it is None."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from segue.core.blocks import Kind
from segue.core.document import Document
from segue.core.findings import Edit, Fix
from segue.core.lazy import cached_property
from segue.diagnosis.enclosures import enclosed
from segue.reading.record import Record

_SPACE = re.compile(r"[\s>]*")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_ITEM_MARKER = re.compile(r"\s*[\r\n][ \t]*(?:[-*+•]|\d+[.)])[ \t]+")
_FULL_STOP = re.compile(r"[.!?…。][\"')\]’”“»«]*(?:\[\d+\])*$")
_WORD = re.compile(r"\[\^[^][]*\]|[^\W_]+")
_WRAP = re.compile(r"[ \t]*[\r\n][\s>]*")
# At the start of a line, anything else could open a list, a heading or code in some markup.
_OPENS_PROSE = re.compile(
    r"(?!\(?(?:\d+|[A-Za-z]|[ivxIVX]+)[.)](?!\S)|\[[^]]*\]:|```)[*_`\"'“‘„«(\[\\]*[^\W_]"
)


class Editor:
    def __init__(self, document: Document, record: Record) -> None:
        self._document, self._sentences = document, document.sentences
        self.source = record.written
        self._is_split = record.text is None or record.split == "lines"
        self._is_html = record.markup == "html"
        self._enclosed: dict[range, set[int]] = {}

    def deletion(self, title: str, start: int, stop: int, *, safe: bool = False) -> Fix | None:
        cut = self._cut(start, stop)
        return Fix(title, (cut,), safe) if cut else None

    def move(self, title: str, start: int, stop: int, place: int, joins_next: bool) -> Fix | None:
        """Put the sentences in the gap before `place`: at the start of the paragraph that follows
        it, or at the end of the one before. A whole paragraph stays one."""
        cut, neighbour = self._cut(start, stop), place if joins_next else place - 1
        if cut is None:
            return None
        if self._is_edge(start) and self._is_edge(stop) and self._is_edge(place):
            joint = self._paragraph_gap(start, stop)
        elif self.has_stop(stop - 1) and (joins_next or self.has_stop(neighbour)):
            joint = self._sentence_gap(neighbour)
        else:
            return None
        if joint is None or self._is_open(neighbour, after=not joins_next):
            return None
        starts_line = joins_next or "\n" in joint
        if starts_line and not self._opens_prose(start) and not self._starts_line(start):
            return None
        text = self.source[self._start(start) : self._end(stop - 1)]
        at = self._start(neighbour) if joins_next else self._end(neighbour)
        pasted = Edit(at, at, text + joint if joins_next else joint + text)
        return Fix(title, tuple(sorted((cut, pasted))))

    def reordering(self, title: str, order: Sequence[int]) -> Fix | None:
        """The sentences change places, and all that stands between them stays."""
        moved = [(place, index) for place, index in enumerate(order) if place != index]
        if not moved or not all(self._is_free(i, i + 1) and self.has_stop(i) for _, i in moved):
            return None
        if any(self._starts_line(place) and not self._opens_prose(i) for place, i in moved):
            return None
        texts = (self._source_of(index) for _, index in moved)
        spans = ((self._start(place), self._end(place)) for place, _ in moved)
        return Fix(title, tuple(Edit(*span, text) for span, text in zip(spans, texts, strict=True)))

    def paragraph_break(self, title: str, place: int) -> Fix | None:
        is_plain = self._document.block_of(place).kind == Kind.PARAGRAPH and not self._is_html
        if self._is_split or not is_plain or self._document.block_of(place).depth:
            return None
        if self._is_edge(place) or self._is_open(place) or self._gap(place).strip():
            return None
        indent = self._before_in_line(self._paragraph_of(place).start)
        if indent.strip() or not self._opens_prose(place):  # as after `.. note::`
            return None
        blank = 2 * self._line_break() + indent
        return Fix(title, (Edit(self._end(place - 1), self._start(place), blank),), safe=True)

    def is_copy(self, sentence: int, other: int) -> bool:
        """The same to the last character, markup and all, however the lines are wrapped."""
        return _WRAP.sub(" ", self._source_of(sentence)) == _WRAP.sub(" ", self._source_of(other))

    def has_stop(self, index: int) -> bool:
        return self._is_split or bool(_FULL_STOP.search(self._sentences[index].text))

    def hidden_words(self, sentence: int) -> set[str]:
        """Those of its link targets, images, footnote marks and comments."""
        source, text = self._source_of(sentence), self._sentences[sentence].text
        return set(_WORD.findall(source)) - set(_WORD.findall(text))

    def _cut(self, start: int, stop: int) -> Edit | None:
        """The sentences, with one of the gaps beside them."""
        if not self._is_free(start, stop):
            return None
        before, after = self._gap(start), self._gap(stop)
        opens, closes = self._is_edge(start), self._is_edge(stop)
        if opens and closes:
            takes_before = self._takes_gap_before(start, stop)
        else:  # of two gaps in a paragraph, a line break is the one to keep
            takes_before = closes or (not opens and "\n" in after)
            if not _SPACE.fullmatch(before if takes_before else after):
                return None
            if not takes_before and self._starts_line(start) and not self._opens_prose(stop):
                return None
        first, last = self._start(start), self._end(stop - 1)
        if takes_before is None:
            return None
        if takes_before:
            return Edit(first - len(self._removable(before, start)), last)
        return Edit(first, last + len(self._removable(after, stop)))

    def _takes_gap_before(self, start: int, stop: int) -> bool | None:
        """Which gap goes with a whole paragraph or item; None if neither can."""
        before, after = self._gap(start), self._gap(stop)
        if self._document.block_of(start).depth:
            has_parts = stop < len(self._sentences) and (
                self._document.block_of(stop).depth > self._document.block_of(start).depth
                or self._document.block_of(stop).continues
            )
            is_item = start > 0 and bool(_ITEM_MARKER.fullmatch(before)) and not has_parts
            return True if is_item and self._document.block_of(start - 1).depth else None
        if start and self._is_separator(start):
            return True
        if stop < len(self._sentences) and self._is_separator(stop):
            return False
        if self._document.block_of(start).box:  # it would be left empty, or take in what follows
            return None
        is_bare = not self._is_html and before[-1:] in "\r\n\ufeff" and after[:1] in "\r\n"
        return (start > 0 or len(before) > 1) if is_bare else None

    def _removable(self, gap: str, place: int) -> str:
        """All of a gap, unless it holds a heading or the like: then only its white space."""
        if place == len(self._sentences):
            return ""
        is_inner = place > 0 and (not self._is_edge(place) or self._is_separator(place))
        return gap if is_inner or _ITEM_MARKER.fullmatch(gap) else gap[len(gap.rstrip()) :]

    def _is_separator(self, place: int) -> bool:
        """Whether the gap does nothing but part two paragraphs of one kind."""
        before, after = self._document.block_of(place - 1), self._document.block_of(place)
        gap = self._gap(place)
        is_bare = re.fullmatch(r"\s*</p>\s*<p>\s*", gap) if self._is_html else _SPACE.fullmatch(gap)
        is_alike = (before.kind, before.depth, before.box) == (after.kind, after.depth, after.box)
        return bool(is_bare) and is_alike

    def _paragraph_gap(self, start: int, stop: int) -> str | None:
        places = (place for place in (start, stop) if 0 < place < len(self._sentences))
        return next((self._gap(place) for place in places if self._is_separator(place)), None)

    def _sentence_gap(self, neighbour: int) -> str:
        """A space, or a new line where the writer gives each sentence its own."""
        near = range(max(neighbour - 1, 1), min(neighbour + 3, len(self._sentences)))
        gaps = [self._gap(place) for place in near if not self._is_edge(place)]
        is_by_line = gaps and all("\n" in gap and _SPACE.fullmatch(gap) for gap in gaps)
        return gaps[0] if is_by_line else " "

    def _is_free(self, start: int, stop: int) -> bool:
        """No emphasis, link, bracket or quotation runs into the sentences or out of them."""
        return bool(self.source) and not (
            self._is_open(start) or self._is_open(stop - 1, after=True)
        )

    def _is_open(self, sentence: int, after: bool = False) -> bool:
        """Whether any of them is open where the sentence starts, or where it ends."""
        paragraph, place = self._paragraph_of(sentence), sentence + after
        if paragraph not in self._enclosed:
            texts = [self._sentences[index].text for index in paragraph]
            self._enclosed[paragraph] = enclosed(texts, list(map(self._source_of, paragraph)))
        is_tied = place in paragraph and self._sentences[place].tied
        is_tied |= not self._document.block_of(sentence).fixable
        return is_tied or place - paragraph.start in self._enclosed[paragraph]

    def _opens_prose(self, sentence: int) -> bool:
        return (
            self._is_html or self._is_split or bool(_OPENS_PROSE.match(self._source_of(sentence)))
        )

    def _starts_line(self, sentence: int) -> bool:
        return self._is_edge(sentence) or bool(_LINE_BREAK.search(self._gap(sentence)))

    def _before_in_line(self, sentence: int) -> str:
        """Of a sentence that opens its paragraph."""
        return _LINE_BREAK.split(self._gap(sentence))[-1].lstrip("\ufeff")

    def _paragraph_of(self, sentence: int) -> range:
        return self._paragraphs[bisect_right(self._paragraphs, sentence, key=lambda own: own.stop)]

    @cached_property
    def _paragraphs(self) -> list[range]:
        edges = filter(self._is_edge, range(len(self._sentences) + 1))
        return [range(*pair) for pair in pairwise(edges)]

    def _is_edge(self, place: int) -> bool:
        if place in (0, len(self._sentences)):
            return True
        before, after = self._sentences[place - 1 : place + 1]
        return (before.block, before.paragraph) != (after.block, after.paragraph)

    def _gap(self, place: int) -> str:
        start = self._end(place - 1) if place else 0
        return self.source[start : self._start(place) if place < len(self._sentences) else None]

    def _source_of(self, index: int) -> str:
        return self.source[self._start(index) : self._end(index)]

    def _start(self, index: int) -> int:
        return self._sentences[index].extent[0]

    def _end(self, index: int) -> int:
        return self._sentences[index].extent[1]

    def _line_break(self) -> str:
        return found[0] if (found := _LINE_BREAK.search(self.source)) else "\n"
