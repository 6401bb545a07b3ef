"""Findings as comments in a copy of a Word file (ECMA-376, part 1, section 17.13.4)."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count
from textwrap import shorten
from typing import NamedTuple

from lxml import etree

from segue.core.errors import SegueError
from segue.core.findings import Finding, Span
from segue.reading.binary import reading_as
from segue.reading.documents.word.paragraphs import Line
from segue.reading.documents.word.reader import Traced, trace_docx
from segue.reading.ooxml import Element, local_name, relationships_of
from segue.reading.record import ReadOptions
from segue.reporting.escaping import printable

_CONTENT_TYPES = "[content_types].xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_LONGEST_QUOTE = 200


class _Place(NamedTuple):
    """Before the character at `offset` of what an element shows."""

    element: Element
    offset: int


def with_comments(
    data: bytes,
    findings: Sequence[Finding],
    name: str = "the file",
    options: ReadOptions = ReadOptions(),  # noqa: B008
) -> bytes:
    """A DOCX file, with each finding as a comment on its words, and all else as it was.

    The findings are those of the record that `read_stream` gives for `data` under `options`.
    """
    document = trace_docx(data, name, options)
    if not findings:
        return data
    ranges = list(_ranges(document, [finding.span for finding in findings], name))
    with reading_as("DOCX", name):
        parts = _parts_with_comments(document)
        marker = _Marker(document.root, comments := next(iter(parts.values())))
        marks, references = [], []
        for finding, (start, end) in zip(findings, ranges, strict=True):
            number = marker.new_id()
            is_exact = next(start.element.iterancestors("{*}txbxContent"), None) is None
            lines = _comment_lines(finding, document.record.text or "", is_exact)
            comments.append(marker.comment(number, lines))
            marks.append((start, marker.new("commentRangeStart", id=number), False))
            marks.append((end, closing := marker.new("commentRangeEnd", id=number), True))
            references.append((closing, marker.new("commentReference", id=number)))
        # From the back, since cutting an element leaves its earlier offsets as they were.
        for place, mark, is_end in sorted(marks, key=lambda own: -own[0].offset):
            marker.put(mark, place, is_end)
        for closing, reference in references:
            # Outside any link or tracked insertion, which it must not become part of.
            wrappers = (closing, *closing.iterancestors())
            outermost = next(own for own in wrappers if local_name(own.getparent()) == "p")
            outermost.addnext(marker.new("r", reference))
        return document.package.saved_with(parts | {document.main: document.root})


def _comment_lines(finding: Finding, text: str, is_exact: bool) -> Iterator[str]:
    def quote(span: Span) -> str:
        return f"“{shorten(text[span.start : span.end], _LONGEST_QUOTE, placeholder='…')}”"

    if not is_exact:
        yield f"On {quote(finding.span)}"
    yield f"{finding.message} ({finding.rule})"
    if finding.related:
        yield f"The other passage: {quote(finding.related)}"
    if finding.fix:
        yield f"Suggestion: {finding.fix.title}"


def _ranges(document: Traced, spans: Sequence[Span], name: str) -> Iterator[tuple[_Place, _Place]]:
    """Reading changes white space and drops typed bullets, but keeps every other character."""
    text, starts = document.record.text or "", list(document.lines)
    placed: dict[int, dict[int, _Place]] = {}

    def place_of(offset: int) -> _Place:
        index = bisect_left(starts, offset + 1) - 1
        if (start := starts[index]) not in placed:
            stop = starts[index + 1] if index + 1 < len(starts) else len(text)
            shown = (at for at in range(start, stop) if not text[at].isspace())
            places = (place for line in document.lines[start] for place in _places(line))
            placed[start] = dict(zip(shown, places, strict=False))
        return placed[start][offset]

    for start, end in spans:
        words = text[start:end]
        try:
            first = place_of(end - len(words.lstrip()) if words.strip() else -1)
            last = place_of(start + len(words.rstrip()) - 1)
        except LookupError:
            raise SegueError(f"a finding does not point at the prose of {name}") from None
        yield first, _Place(last.element, last.offset + 1)


def _places(line: Line) -> list[_Place]:
    places = [
        _Place(element, offset)
        for text, element in line.sources
        for offset, character in enumerate(text)
        if not character.isspace() and character != "\u00ad"
    ]
    return places[-len("".join(line.block.text.split())) :]


def _parts_with_comments(document: Traced) -> dict[str, Element]:
    """The part that holds the comments; and, if it is new, those that must now name it."""
    package, listing = document.package, relationships_of(document.main)
    if part := package.related(document.main, "comments"):
        return {part: package.tree(part)}

    def tree(part: str, root: str, namespace: str) -> Element:
        empty = etree.Element(f"{{{namespace}}}{root}", nsmap={None: namespace})
        return package.tree(part) if part in package else empty

    folder, word = posixpath.dirname(document.main), etree.QName(document.root).namespace
    names = (posixpath.join(folder, f"comments{number or ''}.xml") for number in count())
    part = next(name for name in names if name not in package)
    links = tree(listing, "Relationships", f"{_PACKAGE}/relationships")
    types = package.tree(_CONTENT_TYPES)
    kinds = (
        "http://purl.oclc.org/ooxml/officeDocument/relationships"
        if word.startswith("http://purl.oclc.org/")
        else "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    )
    # Tools that strip comments may leave their mentions behind.
    links[:] = [link for link in links if link.get("Type") != f"{kinds}/comments"]
    types[:] = [own for own in types if own.get("PartName", "").lower() != f"/{part}"]
    taken = {link.get("Id") for link in links}
    free = next(f"rId{number}" for number in count(1) if f"rId{number}" not in taken)
    link = {"Id": free, "Type": f"{kinds}/comments", "Target": posixpath.basename(part)}
    etree.SubElement(links, f"{{{_PACKAGE}/relationships}}Relationship", link)
    override = {"PartName": f"/{part}", "ContentType": _COMMENTS_TYPE}
    etree.SubElement(types, f"{{{_PACKAGE}/content-types}}Override", override)
    comments = etree.Element(f"{{{word}}}comments", nsmap={"w": word})
    return {part: comments, listing: links, _CONTENT_TYPES: types}


class _Marker:
    """Makes elements in the document's own namespace, and puts them between its characters."""

    def __init__(self, *roots: Element) -> None:
        self._w = f"{{{etree.QName(roots[0]).namespace}}}"
        # Comments, bookmarks and tracked changes share their ids. Those of controls are apart.
        ids = (element.get(f"{self._w}id", "") for root in roots for element in root.iter("*"))
        taken = set(ids)
        self._ids = (number for number in map(str, count()) if number not in taken)

    def new_id(self) -> str:
        return next(self._ids)

    def new(self, name: str, *children: Element, **attributes: str) -> Element:
        element = etree.Element(self._w + name, {self._w + k: v for k, v in attributes.items()})
        element.extend(children)
        return element

    def comment(self, number: str, lines: Iterator[str]) -> Element:
        paragraphs = [self.new("p", self.new("r", self._text(printable(line)))) for line in lines]
        paragraphs[0].insert(0, self.new("r", self.new("annotationRef")))
        return self.new("comment", *paragraphs, id=number, author="Segue", initials="S")

    def put(self, mark: Element, place: _Place, is_end: bool) -> None:
        """An equation or a text box is not cut: the mark goes before or after all of it."""
        element, offset = place
        chain = [element, *element.iterancestors()]
        runs = [own for own in chain if own.tag == f"{self._w}r"]
        if not runs:
            (element.addnext if is_end else element.addprevious)(mark)
            return
        run, child = runs[-1], chain[chain.index(runs[-1]) - 1]
        is_after = is_end
        if child is element and local_name(element) == "t":
            is_after = offset > 0
            if 0 < offset < len(element.text):
                element.addnext(self._text(element.text[offset:]))
                element.text = element.text[:offset]
                element.attrib.update(_KEEP_SPACE)
        content = [own for own in run if local_name(own) != "rPr"]
        cut = content.index(child) + is_after
        if 0 < cut < len(content):
            run.addnext(self._run_like(run, content[cut:]))
        (run.addnext if cut else run.addprevious)(mark)

    def _run_like(self, run: Element, content: list[Element]) -> Element:
        other = etree.Element(run.tag, run.attrib)
        other.extend(map(deepcopy, run.iterchildren("{*}rPr")))
        for change in other.iter("*"):
            if change.get(f"{self._w}id") is not None:
                change.set(f"{self._w}id", self.new_id())
        other.extend(content)
        return other

    def _text(self, text: str) -> Element:
        element = etree.Element(f"{self._w}t", _KEEP_SPACE)
        element.text = text
        return element
