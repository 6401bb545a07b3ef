"""The parts that a document has: its headings, lists, steps, tables and figures."""

import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from segue.consistency.statements import Statements
from segue.consistency.units import Unit
from segue.core.blocks import Kind
from segue.core.findings import Span
from segue.languages.english import pointers

_NUMBERED_HEADING = re.compile(r"(\d+(?:\.\d+)*|[A-H](?=[.:]))[.:)]? ")
_COLUMNS = re.compile(r"\S(?: {2,}|\t| ?\| ?)\S")
_DRAWN = re.compile(r"-->|->>|[-=_+]{3}|[\u2190-\u21ff\u2500-\u25ff]|\|.*\n.*\||^\s*(?:di)?graph")
_LONGEST_HEADING = 8  # words
_KINDS = {Kind.TABLE: "table", Kind.FIGURE: "figure", Kind.CODE: "code", Kind.QUOTE: "quote"}


class Heading(NamedTuple):
    unit: Unit
    text: str


class Parts:
    def __init__(self, statements: Statements) -> None:
        self.headings: list[Heading] = []
        """Bold lead-ins and lines with a colon count too."""
        self.places: defaultdict[str, list[int]] = defaultdict(list)
        """For each kind of part, the offsets at which one starts."""
        self.labels: defaultdict[str, dict[str, Unit]] = defaultdict(dict)
        """By kind and number: `labels["step"]["4"]`."""
        self._run = 0
        for own in statements.paragraphs.values():
            self._add(own[0], len(own))
            for unit in own:
                self._add_label(unit)
        for block in statements.document.omitted:  # tables' captions, and figures that have none
            if re.search("figure|image|picture", block.reason):
                self.places["figure"].append(block.start)
            span = Span(block.start, block.end)
            index = bisect_left(statements.units, span, key=lambda unit: unit.span)
            self._add_label(Unit(index, block.text, block, -1, 0, 0, span, ""))

    def _add(self, unit: Unit, length: int) -> None:
        block = unit.block
        if heading := _heading_of(unit, length):
            self.headings.append(Heading(unit, heading))
        if block.kind in _KINDS or block.depth:
            self.places[_KINDS.get(block.kind, "list")].append(block.start)
        if block.kind == Kind.CODE and (not block.text.strip(". ") or _DRAWN.search(block.text)):
            self.places["drawing"].append(block.start)
        source = unit.source[block.start : block.end]
        if "![" in source or "<img" in source:
            self.places["figure"].append(block.start)
        if block.kind != Kind.TABLE and len(_COLUMNS.findall(source)) > 2 and "\n" in source:
            self.places["table"].append(block.start)
        if block.verbatim and len(block.text) < 2 * sum(b - a for a, b in block.verbatim):
            self.places["code"].append(block.start)
        if block.numbered and not block.continues:
            self._run += 1  # Markdown lets every item be typed as "1."
            for number in (self._run, block.number or 1):
                self.labels["item"].setdefault(str(number), unit)
        elif block.kind == Kind.HEADING:
            self._run = 0

    def _add_label(self, unit: Unit) -> None:
        text = unit.text.lstrip("[(")
        if found := pointers.CAPTION.match(text) or (
            not unit.block.is_prose and pointers.LABEL.match(text)
        ):
            kind = kind_of(found["kind"])
            self.labels[kind].setdefault(found["number"].upper(), unit)
            self.places["list" if kind == "step" else kind].append(unit.span.start)
        elif (found := _NUMBERED_HEADING.match(text)) and not unit.block.depth:
            self.labels["heading"].setdefault(found[1], unit)


def kind_of(label: str) -> str:
    return pointers.SAME_LABEL.get(label.lower(), label.lower())


def _heading_of(unit: Unit, length: int) -> str:
    block = unit.block
    if block.kind == Kind.HEADING:
        return unit.text
    if block.is_prose and block.styled and block.styled[0][0] == 0:
        return block.text[: block.styled[0][1]]
    lead, colon, _ = unit.text.partition(":")
    is_line = colon or not unit.text.endswith((".", "?", "!", '"')) or length > 1
    longest = _LONGEST_HEADING if colon or unit.text[-1:].isalnum() else 3
    return lead if block.is_prose and is_line and len(lead.split()) <= longest else ""
