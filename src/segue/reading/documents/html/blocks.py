"""A page's tree -> blocks."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from segue.core.blocks import Block, Kind, Span
from segue.progress import steps
from segue.reading.documents.html.content import BLOCK_TAGS, Content
from segue.reading.documents.html.tree import Element, Page
from segue.reading.documents.layout import plain_blocks
from segue.reading.documents.lines import by_lines
from segue.reading.documents.nesting import Nesting, as_number
from segue.reading.documents.offsets import Text, slices, with_words_mended

_LISTS = ("ul", "ol")
_CODE_TAGS = ("code", "kbd", "samp", "tt")
_BOLD_TAGS = ("b", "strong")
_BOX = "an element"
_BOX_NAMES = re.compile(r"\b(?:admonition|alert|callout|note|tip|warning|tab|tabbed|tabpanel)\b")
_BOLD_CLASS = re.compile(r"\.(c\d+)\{[^{}]*font-weight:700")  # as Google Docs writes it
_DISPLAYED = re.compile(r"(?i)display|block|true")
_DELIMITERS = re.compile(r"\\[()\[\]]|^\$+|\$+$|[\u2061-\u2064]")
_BREAK = "\u2028"
_TWO_BREAKS = re.compile(rf"{_BREAK}[^\S{_BREAK}]*{_BREAK}\s*")
_LOOSE_BREAK = re.compile(r"(?<![-\u2010\u00ad])\n")


def html_blocks(source: str) -> list[Block]:
    page = Page(source)
    return with_words_mended(list(_Walk(page, Content(page), Nesting(), 0).blocks()))


def fragment_blocks(source: str, offset: int, nesting: Nesting) -> list[Block]:
    """HTML inside other markup, at `offset`. All of it is content."""
    page = Page(source)
    return list(_Walk(page, Content(page, is_fragment=True), nesting, offset).blocks())


class _Walk:
    def __init__(self, page: Page, content: Content, nesting: Nesting, offset: int) -> None:
        self.page, self.content, self.nesting, self.offset = page, content, nesting, offset
        self.holders, self.bold_classes = [page.root], set(_BOLD_CLASS.findall(page.source))
        self.cursor = offset
        """The end of the last text that was met."""
        self._start_block()

    def _start_block(self) -> None:
        self.text, self.bold, self.images = Text(), list[Span](), list[str]()
        self.opened: dict[Element, int] = {}
        self.has_own_words, self.formulas = False, 0

    def blocks(self) -> Iterator[Block]:
        links, skipped = 0, None
        walker = etree.iterwalk(self.page.root, events=("start", "end"))
        for event, element in steps(walker):
            tag, is_start = element.tag, event == "start"
            if tag in BLOCK_TAGS or element is self.content.main:
                yield from self._flush()
                if is_start:
                    self.holders.append(element)
                else:
                    self.holders.pop()
            if is_start and (whole := self.content.taken_whole(element)):
                walker.skip_subtree()
                skipped = element
                yield from self._whole(element, *whole)
                continue
            if element is not skipped:
                links += (1 if is_start else -1) * (tag == "a" and "href" in element.attrib)
                (self._open if is_start else self._close)(element)
            self._add(element.text if is_start else element.tail, in_link=links > 0)
        yield from self._flush()

    def _open(self, element: Element) -> None:
        tag = element.tag
        if _is_box(element):
            self.nesting.open_box(_BOX)
        if tag in _LISTS:
            self.nesting.open_list(tag == "ol", as_number(element.get("start", ""), 1))
        elif tag == "li":
            self.nesting.open_item(element.get("value", ""))
        elif tag == "blockquote":
            self.nesting.quotes += 1
        elif tag == "br":
            self.text.add(_BREAK, self.cursor, self.cursor)
        elif tag == "img":
            self.images.append(element.get("alt", ""))
        elif tag not in BLOCK_TAGS:
            self.opened[element] = self.text.size

    def _close(self, element: Element) -> None:
        tag = element.tag
        if _is_box(element):
            self.nesting.close_box(_BOX)
        if tag in _LISTS:
            self.nesting.close_list()
        elif tag == "blockquote":
            self.nesting.quotes -= 1
        elif (start := self.opened.pop(element, None)) is not None:
            span = start, self.text.size
            self.text.styled.append(span)
            if tag in _BOLD_TAGS or not self.bold_classes.isdisjoint(
                element.get("class", "").split()
            ):
                self.bold.append(span)
            elif tag in _CODE_TAGS and not self.text.is_verbatim_after(start):
                self.text.verbatim.append(span)

    def _add(self, tokens: str | None, in_link: bool) -> None:
        for span in self.page.spans(tokens) if tokens else ():
            if span is None:
                self.text.add(" " * bool(self.text.size), self.cursor, self.cursor)
                continue
            self.text.add_html(self.page.source, *span, self.offset)
            self.cursor = self.offset + span[1]
            if not (in_link or self.has_own_words):
                words = html.unescape(self.page.source[span[0] : span[1]])
                self.has_own_words = any(map(str.isalnum, words))

    def _flush(self) -> Iterator[Block]:
        text, bold, images, has_own_words = self.text, self.bold, self.images, self.has_own_words
        formulas = self.formulas
        if text.size or images:
            self._start_block()
        shown = str(text)
        if not any(map(str.isalnum, shown)):
            if images:
                yield self._empty(" ".join(images), Kind.FIGURE)
        elif formulas and formulas == sum(map(str.isalnum, shown)):
            yield replace(text.block(Block("", Kind.MATH, depth=self.nesting.depth)), runs=())
        elif reason := self.content.why_no_prose(shown, self.holders[-1], not has_own_words):
            block = text.block(Block("", Kind.OMITTED, reason=reason))
            yield replace(block, text=" ".join(shown.split()), runs=(), styled=(), verbatim=())
        else:
            yield from self._paragraphs(text.block(self.nesting.prose()), shown, bold)

    def _paragraphs(self, block: Block, shown: str, bold: list[Span]) -> Iterator[Block]:
        """Only `<br>` breaks a line, and two of them a paragraph."""
        indent = len(shown) - len(shown.lstrip())
        bold_ends = {_trimmed(shown, *span)[0] - indent: span[1] - indent for span in bold}
        gaps = [edge for gap in _TWO_BREAKS.finditer(block.text) for edge in gap.span()]
        edges = [0, *gaps, len(block.text)]
        spans = [_trimmed(block.text, *s) for s in zip(edges[::2], edges[1::2], strict=True)]
        block = replace(block, text=_LOOSE_BREAK.sub(" ", block.text).replace(_BREAK, "\n"))
        parts = slices(block, spans) if gaps else [block]
        starts = iter(sorted(bold_ends))
        start = next(starts, None)
        for (first, stop), part in zip(spans, parts, strict=True):
            own = []
            while start is not None and start < stop:
                own.append((start - first, bold_ends[start] - first))
                start = next(starts, None)
            part = replace(part, continues=part.continues or (part.depth > 0 and first > 0))
            yield from by_lines(part, own, self.nesting.level + 1)

    def _empty(self, text: str, kind: Kind) -> Block:
        return Block(text, kind, depth=self.nesting.depth, start=self.cursor, end=self.cursor)

    def _whole(self, element: Element, kind: Kind, reason: str) -> Iterator[Block]:
        """An element that gives one block, whatever it holds."""
        spans = [span for part in element.itertext() for span in self.page.spans(part) if span]
        if kind == Kind.PARAGRAPH:
            yield from self._preformatted(spans)
            return
        if kind == Kind.MATH:
            yield from self._formula(element, spans)
            return
        if kind == Kind.TABLE:
            rows = (row.iterchildren("td", "th") for row in element.iter("tr"))
            text = "\n".join(" | ".join(map(self._words, cells)) for cells in rows)
        elif kind == Kind.CODE:
            text = html.unescape(self.page.spelled("".join(element.itertext()))).strip("\r\n")
        else:
            text = self._words(element).rstrip(" \u00b6#" if kind == Kind.HEADING else "")
        block = replace(self._empty(text, kind), reason=reason)
        if kind == Kind.HEADING and element.tag[1:].isdigit():
            block = replace(block, level=self.nesting.heading(int(element.tag[1:])).level)
        elif kind == Kind.HEADING:
            block = replace(block, level=self.nesting.level + 1)
        if spans:
            block = replace(block, start=self.offset + spans[0][0], end=self.offset + spans[-1][1])
        if element.tag in BLOCK_TAGS:
            self.cursor = block.end
        if kind == Kind.OMITTED or element.tag in BLOCK_TAGS:
            yield from [block] if text or kind not in (Kind.OMITTED, Kind.HEADING) else []

    def _formula(self, element: Element, spans: list[Span]) -> Iterator[Block]:
        """A page may hold it as MathML, as TeX, as styled letters and as a picture. One is read."""
        math = next(element.iter("math"), element)
        pictures = (picture.get("alt", "") for picture in element.iter("img"))
        text = self._words(math) or element.get("aria-label") or next(pictures, "")
        text = _DELIMITERS.sub("", text).strip() or "(formula)"
        start, end = (spans[0][0], spans[-1][1]) if spans else (self.cursor - self.offset,) * 2
        start, self.cursor = self.offset + start, self.offset + end
        marks = (element.get("class", ""), element.get("display", ""), math.get("display", ""))
        if element.tag in BLOCK_TAGS or _DISPLAYED.search(" ".join(marks)):
            yield from self._flush()
            yield replace(self._empty(text, Kind.MATH), start=start)
        else:
            self.text.add_verbatim(text, start, self.cursor)
            self.formulas += sum(map(str.isalnum, text))

    def _words(self, element: Element) -> str:
        parts = []
        walker = etree.iterwalk(element, events=("start", "end"))
        for event, inner in steps(walker):
            if event == "start" and inner is not element and _is_second_form(inner):
                walker.skip_subtree()
                continue
            parts.append(" " * (inner.tag in BLOCK_TAGS or inner.tag == "br"))
            if event == "start" or inner is not element:
                parts.append(self.page.spelled(inner.text if event == "start" else inner.tail))
        return " ".join(html.unescape("".join(parts)).split())

    def _preformatted(self, spans: list[Span]) -> Iterator[Block]:
        """Prose in `<pre>` is laid out as plain text is."""
        text = Text()
        for span in spans:
            text.add_html(self.page.source, *span, self.offset)
        whole = text.block(Block(""))
        found = plain_blocks(whole.text)
        parts = slices(whole, [(block.start, block.end) for block in found])
        for like, part in zip(found, parts, strict=True):
            yield replace(like, runs=part.runs, start=part.start, end=part.end)


def _is_second_form(element: Element) -> bool:
    return element.tag.startswith("annotation") or element.get("class") == "katex-html"


def _is_box(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('role', '')}"
    is_named = element.tag in BLOCK_TAGS and bool(_BOX_NAMES.search(names))
    return is_named or element.tag in ("details", "aside")


def _trimmed(text: str, start: int, end: int) -> Span:
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end
