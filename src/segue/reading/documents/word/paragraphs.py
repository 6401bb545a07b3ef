"""A paragraph's text as Word shows it: tracked changes accepted, and fields by their results."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from segue.core.blocks import Block, Kind, Mark
from segue.reading.documents.marks import Marked
from segue.reading.documents.prose import CLOSING_MARKS
from segue.reading.documents.word.equations import spelled_out
from segue.reading.documents.word.styles import Look, Properties, Styles, properties_of
from segue.reading.ooxml import Element, attribute, is_on, local_name

_UNSHOWN = frozenset({"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "sdtEndPr", "fldData"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PICTURES = ("drawing", "pict", "object")
_SYMBOL_FONT = dict(
    zip(
        "abcdefghiklmnopqrstuwxyzDFGLPQSW\xb1\xb4\xb0\xa3\xb3\xae\xbb\xb9<>=+-",
        "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩ±×°≤≥→≈≠<>=+−",
        strict=True,
    )
)
_LISTINGS = {
    re.compile(r"\s*(TOC|INDEX|TOA)\b"): "a table of contents",
    re.compile(r"\s*(BIBLIOGRAPHY|ADDIN .{0,30}?(BIBL|REFLIST))", re.I): "a reference",
}
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?')
_LONGEST_INSTRUCTION = 2000
_NO_LOOK = Look(False, False, 0)


class Line(NamedTuple):
    """A paragraph, or its part between two line breaks."""

    block: Block
    look: Look = _NO_LOOK
    """What all of its text has in common."""
    code: tuple[str, ...] = ()
    """Its pieces of inline code, and its equations."""
    after_break: bool = False
    after_gap: bool = False
    """Whether an empty line stands above it."""
    indent: int = 0
    """In typed spaces, which matter in code."""
    in_table: bool = False
    holds: "Sequence[Line]" = ()
    """If it is a table or a text box."""
    sources: tuple[tuple[str, Element], ...] = ()
    """If it is traced: each piece of its text, with the element that gave it."""


class _Piece(NamedTuple):
    text: str
    look: Look
    is_equation: bool = False
    element: Element = None


class _Field(NamedTuple):
    instruction: str
    shows_result: bool
    first_piece: int = 0


def shown_children(element: Element) -> Iterator[Element]:
    """Of content that is saved in several forms, only one."""
    if local_name(element) == "AlternateContent":
        with_text = (form for form in element if form.find(".//{*}t") is not None)
        yield from next(with_text, element[-1] if len(element) else ())
    else:
        yield from (child for child in element if local_name(child) not in _UNSHOWN)


def is_placeholder(element: Element) -> bool:
    sign = element.find("{*}sdtPr/{*}showingPlcHdr")
    return sign is not None and is_on(attribute(sign))


class ParagraphReader:
    """Reads paragraphs in order, since fields and deleted marks run from one to the next."""

    def __init__(
        self, styles: Styles, addresses: Mapping[str, str], marked: list[Marked], traces: bool
    ) -> None:
        """`addresses` are those of the part's links, by id. `marked` gets the links and notes."""
        self._styles, self._traces = styles, traces
        self._addresses, self._marked = addresses, marked
        self._marks: list[Mark] = []
        """Their offsets count pieces."""
        self._fields: list[_Field] = []
        self._instructing = 0
        self._pieces: list[_Piece] = []
        self._role = Block("")
        self._listing = ""
        self._after_gap = False
        self._pictures: list[Element] = []

    def read(self, paragraph: Element) -> Iterator[Line | Element]:
        """Its lines, and then its pictures."""
        if not len(paragraph) and not self._pieces:
            self._after_gap = True
            return
        holder = paragraph.find("{*}pPr")
        own = properties_of(holder)
        mark = properties_of(None if holder is None else holder.find("{*}rPr"))
        self._role, self._pictures = self._styles.role(own), []
        self._gather(paragraph, own, _NO_LOOK)
        is_joined = (
            "del" in mark
            or "moveFrom" in mark
            or own.get("framePr", "none") != "none"  # a drop cap
            or (self._styles.run(own, mark).is_hidden and self._role.kind != Kind.HEADING)
        )
        # A field that is never closed must not hide the rest of the document.
        while self._instructing and self._fields and not is_joined:
            self._instructing -= not self._fields.pop().shows_result
        if not is_joined:
            has_text = any(piece.text.strip() for piece in self._pieces)
            yield from self.finish()
            yield from (p for p in self._pictures if not has_text or p.find(".//{*}t") is not None)

    def finish(self) -> Iterator[Line]:
        """The lines that are still waiting for their paragraph's end."""
        pieces, role, self._pieces = self._pieces, self._role, []
        self._pass_marks_on(pieces)
        if self._listing:
            role, self._listing = Block("", Kind.OMITTED, reason=self._listing), ""
        after_break = False
        for line in _between_breaks(pieces):
            if not (visible := [piece for piece in line if piece.text.strip()]):
                self._after_gap = True
                continue
            is_displayed = (
                all(piece.is_equation for piece in visible) and role.kind == Kind.PARAGRAPH
            )
            block = Block("", Kind.MATH) if is_displayed else role
            looks = [piece.look for piece in visible if not piece.is_equation] or [_NO_LOOK]
            code = groupby(line, key=lambda piece: piece.is_equation or piece.look.is_monospace)
            yield Line(
                replace(block, text=_text_of(line)),
                Look(*map(min, zip(*looks, strict=True))),
                tuple(_text_of(list(group)) for is_code, group in code if is_code),
                after_break,
                self._after_gap,
                len(typed := "".join(piece.text for piece in line)) - len(typed.lstrip()),
                sources=tuple((p.text, p.element) for p in line if p.element is not None),
            )
            after_break, self._after_gap = True, False

    def _pass_marks_on(self, pieces: list[_Piece]) -> None:
        if self._marks:
            line, last = "".join(piece.text for piece in pieces), len(pieces)
            at = [0, *accumulate(len(piece.text) for piece in pieces)]
            for start, end, kind, target in self._marks:
                mark = Mark(at[min(start, last)], at[min(end, last)], kind, target)
                self._marked.append(Marked(line, mark))
            self._marks = []

    def _gather(self, element: Element, paragraph: Properties, look: Look) -> None:
        for child in shown_children(element):
            name = local_name(child)
            if name == "r":
                self._gather_run(child, paragraph)
            elif name == "t":
                self._add((child.text or "").replace("\n", " ").replace("\r", " "), look, child)
            elif name in _CHARACTERS:
                self._add(_CHARACTERS[name], look, child)
            elif name == "sym":
                self._add(_symbol(child), look, child)
            elif name in ("oMath", "oMathPara"):
                text = " ".join(spelled_out(child).split())
                self._add(text if name == "oMath" else f"\n{text}\n", look, child, is_equation=True)
            elif name in _PICTURES:
                self._pictures.append(child)
            elif name in ("fldChar", "instrText"):
                self._follow_field(child)
            elif name in ("footnoteReference", "endnoteReference"):
                self._note(f"{name.removesuffix('Reference')}:{attribute(child, 'id')}")
            elif name != "sdt" or not is_placeholder(child):
                first = len(self._pieces)
                self._gather(child, paragraph, look)
                if name == "hyperlink":
                    address = self._addresses.get(attribute(child, "id") or "")
                    self._link(first, address, attribute(child, "anchor"))
                elif name == "fldSimple":
                    self._link_field(first, attribute(child, "instr") or "")

    def _note(self, name: str) -> None:
        self._marks.append(Mark(len(self._pieces), len(self._pieces), "note", name))

    def _link(self, first: int, address: str | None, anchor: str | None) -> None:
        if address and first < len(self._pieces):
            target = f"{address}#{anchor}" if anchor else address
            self._marks.append(Mark(first, len(self._pieces), "link", target))

    def _link_field(self, first: int, instruction: str) -> None:
        if link := _LINK_FIELD.match(instruction):
            self._link(first, link[1], link[2])

    def _gather_run(self, run: Element, paragraph: Properties) -> None:
        style = self._styles.run(paragraph, properties_of(run.find("{*}rPr")))
        before, marks_before = len(self._pieces), len(self._marks)
        is_note_mark = style.is_raised and before and self._pieces[-1].text.endswith(CLOSING_MARKS)
        self._gather(run, paragraph, style.look)
        if style.is_hidden or is_note_mark:
            typed = "".join(piece.text for piece in self._pieces[before:])
            del self._pieces[before:]
            if style.is_hidden:
                del self._marks[marks_before:]
            elif typed.strip() and len(self._marks) == marks_before:
                self._note(f":{typed.strip()}")
            if is_note_mark and typed[-1:].isspace():
                self._pieces.append(_Piece(" ", style.look))

    def _add(self, text: str, look: Look, element: Element, is_equation: bool = False) -> None:
        if text and not self._instructing:
            self._pieces.append(_Piece(text, look, is_equation, element if self._traces else None))
            for pattern, reason in _LISTINGS.items() if self._fields else ():
                if pattern.match(self._fields[0].instruction):
                    self._listing = reason

    def _follow_field(self, sign: Element) -> None:
        """A field is its instruction, which may hold other fields, and then its result."""
        stage = attribute(sign, "fldCharType")
        if stage == "begin":
            self._fields.append(_Field("", shows_result=False))
            self._instructing += 1
        elif self._fields and stage is None:
            instruction = (self._fields[-1].instruction + (sign.text or ""))[:_LONGEST_INSTRUCTION]
            self._fields[-1] = self._fields[-1]._replace(instruction=instruction)
        elif self._fields:
            field = self._fields.pop()
            self._instructing -= not field.shows_result
            if stage == "separate":
                self._fields.append(_Field(field.instruction, True, len(self._pieces)))
            elif field.shows_result:
                self._link_field(field.first_piece, field.instruction)


def _between_breaks(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    line: list[_Piece] = []
    for piece in pieces:
        first, *others = piece.text.split("\n")
        line.append(piece._replace(text=first))
        for text in others:
            yield line
            line = [piece._replace(text=text)]
    yield line


def _text_of(pieces: list[_Piece]) -> str:
    return " ".join("".join(piece.text for piece in pieces).replace("\u00ad", "").split())


def _symbol(sign: Element) -> str:
    """Letters and signs of the Symbol font. Other such fonts hold ornaments."""
    code = attribute(sign, "char") or ""
    if attribute(sign, "font") == "Symbol" and re.fullmatch("[0-9A-Fa-f]{2,4}", code):
        return _SYMBOL_FONT.get(chr(int(code[-2:], 16)), "")
    return ""
