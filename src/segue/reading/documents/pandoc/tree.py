"""pandoc's syntax tree -> blocks, which have no places yet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from segue.core.blocks import Block, Kind, Span
from segue.core.limits import MAX_NESTING
from segue.progress import steps
from segue.reading.documents.layout import ends_sentence
from segue.reading.documents.lines import by_lines
from segue.reading.documents.nesting import Nesting, too_deep
from segue.reading.documents.offsets import Text
from segue.reading.documents.prose import CAPTION, names_a_work

Node = dict[str, Any]
"""Its type is under `t`, and what it holds under `c`."""

_NO_TEXT = re.compile(
    r"title|(foot|end)?notes|footnote.*|endnote.*|toc|nav(header|footer)|bibliography|titlepage"
    r"|copyright(-page)?|colophon|drawer|todo|done|tag|noteref|page-?(num|break).*|comment"
)
_NO_BOX = re.compile(r"(sub)*sect.*|level\d|chapter|part|preamble|.*-?list|para(graph)?")
_TICKS = ("\u2610", "\u2612")


def tree_blocks(tree: Node) -> list[Block]:
    walk, meta = _Walk(), tree["meta"]
    title = _words([meta["title"]]) if "title" in meta else ""
    blocks = list(walk.blocks(tree["blocks"]))
    is_repeated = any(block.text == title for block in blocks[:5])
    return [Block(title, Kind.HEADING, 1)] * bool(title and not is_repeated) + blocks


def _words(nodes: Any) -> str:
    """All the text below some nodes, on one line."""

    def pieces(node: Any) -> Iterator[str]:
        if isinstance(node, list):
            yield from (piece for inner in node for piece in pieces(inner))
        elif isinstance(node, dict) and node["t"] in ("Str", "MetaString"):
            yield node["c"]
        elif isinstance(node, dict) and node["t"] in ("Code", "CodeBlock", "Math"):
            yield node["c"][1]
        elif isinstance(node, dict) and node["t"] != "Note":
            yield from pieces(node.get("c"))
            yield " " * (node["t"] in ("Space", "SoftBreak", "LineBreak", "Para", "Plain"))

    return " ".join("".join(pieces(nodes)).split())


def _why_no_text(attributes: list[Any]) -> str:
    _, classes, pairs = attributes
    names = [*classes, *(value for key, value in pairs if key in ("epub:type", "type"))]
    return next((f"marked as {name}" for name in names if _NO_TEXT.fullmatch(name.lower())), "")


class _Walk:
    def __init__(self) -> None:
        self.nesting, self.in_navigation = Nesting(), False
        self._start_paragraph()

    def _start_paragraph(self) -> None:
        self.text, self.bold, self.images = Text(), list[Span](), list[str]()
        self.tail, self.linked = "", 0

    def _block(self, text: str, kind: Kind, reason: str = "") -> Block:
        return Block(text, kind, depth=self.nesting.depth, reason=reason)

    def blocks(self, nodes: Iterable[Node]) -> Iterator[Block]:
        nesting = self.nesting
        for node in steps(nodes):
            match node["t"], node.get("c", []):
                case "RawBlock", ["html", raw] if raw.startswith(("<nav", "</nav")):
                    self.in_navigation = raw.startswith("<nav")
                case _ if self.in_navigation:
                    pass
                case "Para" | "Plain", inlines:
                    yield from self._paragraph(inlines)
                case "LineBlock", lines:
                    yield from self._paragraph(
                        inline for line in lines for inline in (*line, {"t": "LineBreak"})
                    )
                case "Header", [level, _, inlines]:
                    yield from self._heading(inlines, nesting.heading(level))
                case "CodeBlock", [[_, classes, _], code]:
                    yield self._block(code.rstrip(), Kind.MATH if "math" in classes else Kind.CODE)
                case "RawBlock", [_, raw] if not raw.startswith(("<", "#+")):
                    yield self._block(raw, Kind.OMITTED, "markup")
                case "BlockQuote", inner:
                    nesting.quotes += 1
                    yield from self.blocks(inner)
                    nesting.quotes -= 1
                case "BulletList", items:
                    yield from self._list(items, None)
                case "OrderedList", [[first, *_], items]:
                    yield from self._list(items, first)
                case "DefinitionList", entries:
                    for term, definitions in entries:
                        yield from self._heading(term, Block("", Kind.HEADING, nesting.level + 1))
                        yield from self.blocks(inner for own in definitions for inner in own)
                case "HorizontalRule", _:
                    yield self._block("", Kind.RULE)
                case "Table", [_, caption, _, head, bodies, foot]:
                    rows = [*head[1], *(r for b in bodies for r in (*b[2], *b[3])), *foot[1]]
                    lines = (" | ".join(_words(cell[4]) for cell in row[1]) for row in steps(rows))
                    if words := _words(caption):
                        yield self._block(words, Kind.OMITTED, "a caption")
                    yield self._block("\n".join(lines), Kind.TABLE)
                case "Figure", [_, caption, inner]:
                    yield self._block(_words(caption) or _words(inner), Kind.FIGURE)
                case "Div", [attributes, inner]:
                    yield from self._division(attributes, inner)

    def _division(self, attributes: list[Any], inner: list[Node]) -> Iterator[Block]:
        if reason := _why_no_text(attributes):
            yield self._block(_words(inner), Kind.OMITTED, reason)
        elif not attributes[1] or any(map(_NO_BOX.fullmatch, attributes[1])):
            yield from self.blocks(inner)
        else:
            self.nesting.open_box("division")
            yield from self.blocks(inner)
            self.nesting.close_box("division")

    def _list(self, items: list[list[Node]], first: int | None) -> Iterator[Block]:
        self.nesting.open_list(first is not None, first or 0)
        if self.nesting.depth > MAX_NESTING:
            raise too_deep()
        for item in items:
            self.nesting.open_item()
            yield from self.blocks(item)
        self.nesting.close_list()

    def _heading(self, inlines: list[Node], like: Block) -> Iterator[Block]:
        yield from self._inlines(inlines)
        if text := " ".join(str(self.text).split()):
            yield replace(like, text=text)
        self._start_paragraph()

    def _paragraph(self, inlines: Iterable[Node]) -> Iterator[Block]:
        yield from self._inlines(inlines)
        yield from self._flush()

    def _flush(self) -> Iterator[Block]:
        text, bold, images, linked = self.text, self.bold, self.images, self.linked
        self._start_paragraph()
        shown = str(text).strip()
        if not any(map(str.isalnum, shown)):
            yield from [self._block(" ".join(images), Kind.FIGURE)] if images else []
        elif shown.startswith("|==="):  # AsciiDoc's, where pandoc could not count the cells
            yield self._block(shown.strip("|= "), Kind.TABLE)
        elif CAPTION.match(shown) or (self.nesting.quotes and shown.startswith("\u2014")):
            yield self._block(shown, Kind.OMITTED, "a caption")
        elif linked >= sum(map(str.isalnum, shown)) and not ends_sentence(shown):
            yield self._block(shown, Kind.OMITTED, "nothing but links")
        else:
            for block in by_lines(text.block(self.nesting.prose()), bold, self.nesting.level + 1):
                yield replace(block, runs=(), start=0, end=0)

    def _add(self, shown: str, verbatim: bool = False) -> None:
        if shown.strip() or self.tail[-1:].strip():
            if shown[:1] in ".,;":  # a citation or a note stood before it
                self.text.drop_final_space()
            (self.text.add_verbatim if verbatim else self.text.add)(shown, self.text.size)
            self.tail = (self.tail + shown)[-12:]

    def _inlines(self, nodes: Iterable[Node]) -> Iterator[Block]:
        """Adds to the paragraph, and gives what is no part of it."""
        for node in steps(nodes):
            text, size, was_spaced = self.text, self.text.size, self.tail.endswith(" ")
            match node["t"], node.get("c", []):
                case "Str", word:
                    self._add("" if word in _TICKS and not size else word)
                case "Space" | "SoftBreak", _:
                    self._add(" ")
                case "LineBreak", _:
                    text.drop_final_space()
                    self.tail = self.tail.rstrip(" ")
                    self._add("\n")
                case "Math", [{"t": "DisplayMath"}, formula]:
                    yield from self._flush()
                    yield self._block(formula.strip(), Kind.MATH)
                case "Code" | "Math", [_, code]:
                    self._add(code.strip(), verbatim=True)
                    if text.verbatim[1:] and text.verbatim[-2][1] + 1 == size and was_spaced:
                        text.verbatim[-2:] = [
                            (text.verbatim[-2][0], text.size)
                        ]  # one, cut in words
                case "Link", [[_, classes, _], label, [target, _]]:
                    words = _words(label)
                    if words == target.lstrip("#") and "wikilink" not in classes:
                        self._add(words, verbatim=True)  # an address, or a cross-reference's label
                    elif not re.fullmatch(r"\[\w{1,3}\]|[*\u2020]", words):
                        yield from self._inlines(label)
                    self.linked += sum(map(str.isalnum, words))
                case "Cite", [citations, _] if names_a_work(self.tail):
                    self._add(", ".join(own["citationId"] for own in citations), verbatim=True)
                case "Image", [_, label, _]:
                    self.images.append(_words(label))
                case "Note", inner:
                    yield self._block(_words(inner), Kind.OMITTED, "a footnote")
                case "Quoted", [{"t": marks}, inner]:
                    self._add("\u201c" if marks == "DoubleQuote" else "\u2018")
                    yield from self._inlines(inner)
                    self._add("\u201d" if marks == "DoubleQuote" else "\u2019")
                case "Span", [attributes, inner] if not _why_no_text(attributes):
                    yield from self._inlines(inner)
                case "Superscript", inner if not self.tail.endswith((".", ",", "!", "?")):
                    yield from self._inlines(inner)
                case "Emph" | "Strong" | "Underline" | "Subscript" | "SmallCaps", inner:
                    yield from self._inlines(inner)
                    if text is self.text:
                        text.styled.append((size, text.size))
                        self.bold += [(size, text.size)] * (node["t"] == "Strong")
