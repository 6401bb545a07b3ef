"""DOCX, with its macro-enabled and template forms: the body's paragraphs, tables and notes."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from segue.core.blocks import Block, Guess, Kind, Mark
from segue.core.errors import SegueWarning
from segue.core.limits import MAX_DOCUMENT_XML_BYTES, MAX_WORD_ELEMENTS
from segue.reading.binary import reading_as
from segue.reading.documents.marks import Marked, with_marks
from segue.reading.documents.matter import without_references
from segue.reading.documents.prose import ends_sentence, record_of_blocks
from segue.reading.documents.word.by_hand import blocks_of
from segue.reading.documents.word.paragraphs import (
    Line,
    ParagraphReader,
    is_placeholder,
    shown_children,
)
from segue.reading.documents.word.styles import Styles
from segue.reading.ooxml import Element, Package, attribute, is_on, local_name, relationships_of
from segue.reading.record import ReadOptions, Record

_NEXT_SENTENCE = re.compile(r"[a-z][.!?][\"')\u2019\u201d]? \W?[A-Z]")
_PASSAGE_WORDS = 30
_FRAMED_WORDS = 8
_Cell = list[Line]


class Traced(NamedTuple):
    """A document held whole, so that it can be marked up and saved again."""

    package: Package
    main: str
    root: Element
    record: Record
    lines: dict[int, list[Line]]
    """Those of each block with text, by where it starts in the record."""


def read_docx(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    with reading_as("DOCX", name):
        package, main = _opened(stream, name)
        body = _Body(Styles(package, main), name)
        body.addresses = _addresses(package, main)
        lines = body.whole(package.children(main, "body"))
        for notes in ("footnotes", "endnotes"):
            if part := package.related(main, notes):
                body.addresses = _addresses(package, part)
                for note in package.children(part, notes):
                    mark = Mark(0, 0, "text", f"{local_name(note)}:{attribute(note, 'id')}")
                    lines += _omitted(body.story(note), "a footnote", mark)
    blocks = [block for block, _ in blocks_of(lines, keep_lines=options.split == "lines")]
    yield record_of_blocks(with_marks(without_references(blocks), body.marked), name, options)


def trace_docx(data: bytes, name: str, options: ReadOptions) -> Traced:
    """The record's text is the one that `read_docx` gives."""
    with reading_as("DOCX", name):
        package, main = _opened(io.BytesIO(data), name)
        root = package.tree(main)
        lines = _Body(Styles(package, main), name, traces=True).whole(root.find("{*}body"))
    grouped = list(blocks_of(lines, keep_lines=options.split == "lines"))
    blocks = list(without_references([block for block, _ in grouped]))
    record = record_of_blocks(blocks, name, options)
    starts = (block.start for block in record.blocks or () if block.end > block.start)
    shown = (
        group
        for block, (_, group) in zip(blocks, grouped, strict=True)
        if block.text and block.kind != Kind.OMITTED
    )
    return Traced(package, main, root, record, dict(zip(starts, shown, strict=True)))


def _opened(stream: BinaryIO, name: str) -> tuple[Package, str]:
    package = Package(stream, name, MAX_WORD_ELEMENTS, MAX_DOCUMENT_XML_BYTES)
    return package, package.main_part("word/document.xml")


def _addresses(package: Package, part: str) -> dict[str, str]:
    listing = relationships_of(part)
    links = package.children(listing, "Relationships") if listing in package else ()
    return {
        link.get("Id"): link.get("Target", "")
        for link in links
        if link.get("Type", "").endswith("/hyperlink")
    }


class _Body:
    def __init__(self, styles: Styles, name: str, traces: bool = False) -> None:
        self._styles, self._name, self._traces = styles, name, traces
        self.addresses: dict[str, str] = {}
        """Of the links in the part that is being read."""
        self.marked: list[Marked] = []

    def whole(self, elements: Iterable[Element]) -> list[Line]:
        """Some forms and leaflets put the whole text in a table's cells or in text boxes."""
        lines = self.story(elements)
        if any(map(_is_sentence, lines)):
            return lines
        return [inner for line in lines for inner in _unpacked(line)]

    def story(self, elements: Iterable[Element]) -> list[Line]:
        """The body, a cell, a text box or a note."""
        paragraphs = ParagraphReader(self._styles, self.addresses, self.marked, self._traces)
        return [*self._lines(elements, paragraphs), *paragraphs.finish()]

    def _lines(self, elements: Iterable[Element], paragraphs: ParagraphReader) -> Iterator[Line]:
        for element in elements:
            name = local_name(element)
            if name == "p":
                for part in paragraphs.read(element):
                    yield from [part] if isinstance(part, Line) else self._picture(part)
            elif name == "tbl":
                yield from paragraphs.finish()
                yield from self._table(element)
            elif name == "altChunk":
                message = "left out an embedded file; open and save the document in Word first"
                warnings.warn(f"{self._name}: {message}", SegueWarning, stacklevel=1)
            elif name == "sdt" and (reason := _why_generated(element)):
                lines = self.story(shown_children(element))
                for entry in [[line] for line in lines] if reason == "a reference" else [lines]:
                    yield from _omitted(entry, reason)
            elif name not in ("del", "moveFrom"):
                yield from self._lines(shown_children(element), paragraphs)

    def _picture(self, picture: Element) -> Iterator[Line]:
        boxed = [line for box in _inner(picture, "txbxContent") for line in self.story(box)]
        yield from (line._replace(holds=boxed) for line in _omitted(boxed, Guess("a text box")))
        if not boxed:
            is_rule = any(attribute(shape, "hr") for shape in picture)
            yield Line(Block("", Kind.RULE if is_rule else Kind.FIGURE))

    def _table(self, table: Element) -> list[Line]:
        shown = [row for row in _inner(table, "tr") if row.find("{*}trPr/{*}del") is None]
        rows = [[self.story(cell) for cell in _inner(row, "tc")] for row in shown]
        header = shown[0].find("{*}trPr/{*}tblHeader") if shown else None
        cells = (cell for row in rows for cell in _without_labels(row))
        lines = [line._replace(in_table=True) for cell in cells for line in cell]
        if not (header is not None and is_on(attribute(header))) and _is_layout(rows):
            return lines
        text = "\n".join(" | ".join(map(_text_of, row)) for row in rows)
        return [Line(Block(text, Kind.TABLE), holds=lines)]


def _unpacked(line: Line) -> list[Line]:
    """The prose in a table or a text box, if it holds any."""
    inner = [one for held in line.holds for one in _unpacked(held)]
    return inner if any(map(_is_sentence, inner)) else [line]


def _inner(element: Element, name: str) -> Iterator[Element]:
    """The nearest descendants of that name, through content controls and other wrappers."""
    for child in shown_children(element):
        yield from [child] if local_name(child) == name else _inner(child, name)


def _why_generated(control: Element) -> str:
    if is_placeholder(control):
        return "a prompt that was not filled in"
    gallery = attribute(control.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")) or ""
    reasons = {"Table of Contents": "a table of contents", "Bibliographies": "a reference"}
    return (reasons | {"Cover Pages": "a cover page"}).get(gallery, "")


def _is_layout(rows: list[list[_Cell]]) -> bool:
    """Whether a table only places passages on the page, and holds no grid of facts."""
    filled = [[cell for cell in row if _text_of(cell)] for row in rows]
    cells = [cell for row in filled for cell in row]
    words = sum(len(_text_of(cell).split()) for cell in cells)
    if all(len(row) < 2 for row in filled):
        is_code = any(line.look.is_monospace for cell in cells for line in cell)
        return is_code or (words >= _FRAMED_WORDS and any(any(map(_is_sentence, c)) for c in cells))
    is_grid = sum(len(row) > 1 for row in filled) > 2
    passages = [cell for cell in cells if sum(map(_is_sentence, cell)) > 1] if is_grid else cells
    return 2 * sum(len(_text_of(cell).split()) for cell in passages if _is_passage(cell)) > words


def _is_passage(cell: _Cell) -> bool:
    text = _text_of(cell)
    is_long = len(text.split()) >= _PASSAGE_WORDS or _NEXT_SENTENCE.search(text)
    return bool(is_long) and any(map(_is_sentence, cell))


def _without_labels(row: list[_Cell]) -> Iterator[_Cell]:
    for cell in row:
        is_label = len(row) > 1 and all(
            line.block.kind == Kind.PARAGRAPH and not _is_sentence(line) for line in cell
        )
        yield _omitted(cell, "a label in a table") if is_label else cell


def _is_sentence(line: Line) -> bool:
    return line.block.is_prose and ends_sentence(line.block.text)


def _text_of(lines: list[Line]) -> str:
    return " ".join(line.block.text.replace("\n", " ") for line in lines).strip()


def _omitted(lines: list[Line], reason: str, *marks: Mark) -> list[Line]:
    text = _text_of(lines)
    return [Line(Block(text, Kind.OMITTED, reason=reason, marks=marks))] if text else []
