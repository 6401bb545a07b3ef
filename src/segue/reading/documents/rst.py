"""reStructuredText, by docutils. No directive is run, so nothing is included or passed through."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from segue.core.blocks import Block, Guess, Kind
from segue.core.errors import LimitError
from segue.core.limits import MAX_NESTING, MAX_RST_MARKS, MAX_RST_PARAGRAPH
from segue.progress import step, steps
from segue.reading.documents.boxes import whole_if_conditional
from segue.reading.documents.layout import ends_sentence
from segue.reading.documents.lines import by_lines
from segue.reading.documents.nesting import Nesting, check_size, too_deep
from segue.reading.documents.offsets import Text, with_words_mended


def _kinds(kind: Kind, names: str) -> dict[str, Kind]:
    return dict.fromkeys(names.split(), kind)


_DIRECTIVES = (
    _kinds(
        Kind.CODE,
        "code code-block sourcecode literalinclude parsed-literal doctest testcode testoutput "
        "ipython jupyter-execute productionlist prompt console",
    )
    | _kinds(Kind.TABLE, "table csv-table list-table flat-table autosummary")
    | _kinds(Kind.FIGURE, "image figure plot graphviz digraph mermaid uml youtube")
    | _kinds(Kind.MATH, "math")
    | _kinds(
        Kind.OMITTED,
        "raw include toctree contents meta index role testsetup testcleanup header footer todo",
    )
)
_OPEN_WITH_PROSE = frozenset(
    "note tip hint warning caution danger important attention error seealso".split()  # noqa: SIM905
)
_CODE_ROLES = re.compile(
    r"(.*:)?(code|literal|math|samp|file|command|kbd|option|envvar|func|meth|class|mod|attr|obj"
    r"|exc|data|const)"
)
_LINE = re.compile(r"([ \t]*)([^\r\n]*)(?:\r\n?|\n|\Z)")
_ODD_SPACE = re.compile("[\0\v\f\x1c-\x1e\x85\u2028\u2029\ufeff]")
_EXPLICIT = re.compile(r"((?:(?:[-*+]|\d+\.|#\.) +)*)\.\. +(\|[^|]+\| +)?([\w.:+-]+?) ?::(?: +|$)")
_STAND_IN = re.compile(r"\ue000(\d+)")
_OPTION = re.compile(r":[\w -]+:( |$)")
_TEMPLATE = re.compile(r"\{%[^{}]*%\}|\{#[^{}]*#\}")
_TARGET = re.compile(r"(?<=\S)\s*<[^<>]*>$")
_PIECE = re.compile(r"\0[ \n]?|(\s+)|([^\s\0]+)")
_MARK = re.compile(r"[*`|]|_\b")
_BORDER = re.compile(r"\+[-=+]+\+$|=+( +=+)+$")


class _Line(NamedTuple):
    indent: int
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def rst_blocks(source: str) -> list[Block]:
    check_size(source)
    first = int(source.startswith("\ufeff"))
    lines = [
        _Line(len(m[1].expandtabs()), m[2].replace("\t", " ").rstrip(), m.start(2))
        for m in steps(_LINE.finditer(_ODD_SPACE.sub(" ", source), first))
    ]
    substitutions = {
        match[2].strip("| "): line.text[match.end() :]
        for line in steps(lines)
        if (match := _EXPLICIT.match(line.text)) and match[2] and match[3] == "replace"
    }
    try:
        return with_words_mended(list(_Reading(source, lines, Nesting(), substitutions).blocks()))
    except RecursionError:
        raise too_deep() from None


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = 10**9
    return settings


def _parse(text: str) -> nodes.document:
    inliner: Any = states.Inliner()
    parse_inline = inliner.parse

    def any_role(rawsource: str, text: str, role: str, lineno: int) -> tuple[list[Any], list[Any]]:
        shown = _TARGET.sub("", text).lstrip("!")
        shown = shown.rpartition(".")[2].lstrip("~") if shown.startswith("~") else shown
        kind = nodes.literal if _CODE_ROLES.fullmatch(role) else nodes.inline
        return [kind(rawsource, "" if role.startswith(("cite", "footcite")) else shown)], []

    def bounded(text: str, *arguments: Any) -> Any:
        """docutils searches the rest of the paragraph for the end of each mark."""
        step()
        if (marks := len(_MARK.findall(text))) > MAX_RST_MARKS or len(text) > MAX_RST_PARAGRAPH:
            raise LimitError(
                f"the text has a paragraph over the limit of {MAX_RST_PARAGRAPH:,} characters "
                f"or {MAX_RST_MARKS:,} marks"
            )
        return parse_inline(text, *arguments) if marks or "\\" in text else ([nodes.Text(text)], [])

    inliner.interpreted, inliner.parse, inliner.implicit_inline = any_role, bounded, _as_text
    document = utils.new_document("text", _settings())
    Parser(inliner=inliner).parse(text, document)
    return document


def _as_text(text: str, lineno: int) -> list[nodes.Text]:
    return [nodes.Text(text)] if text else []


class _Reading:
    """docutils keeps no columns, so each node's source is found again among the lines."""

    def __init__(
        self, source: str, lines: Sequence[_Line], nesting: Nesting, substitutions: dict[str, str]
    ) -> None:
        self.source, self.lines, self.nesting = source, lines, nesting
        self.substitutions, self.cursor = substitutions, 0

    def blocks(self) -> Iterator[Block]:
        margin = min((line.indent for line in self.lines if line.text), default=0)
        # A directive becomes a comment that says where it stood.
        text = "\n".join(
            " " * (line.indent - margin)
            + (f"{m[1]}.. \ue000{number}" if (m := _EXPLICIT.match(line.text)) else line.text)
            for number, line in enumerate(steps(self.lines))
        )
        yield from self._children(_parse(text), 0)

    def _children(self, parent: nodes.Element, level: int) -> Iterator[Block]:
        for node in steps(parent.children):
            if isinstance(node, nodes.Element):
                yield from self._node(node, level)

    def _node(self, node: nodes.Element, level: int) -> Iterator[Block]:
        nesting = self.nesting
        match node.tagname:
            case "paragraph" | "line" | "attribution":
                yield from self._paragraph(node)
            case "title" | "term":
                lines = self._find(node.rawsource)
                own = nesting.heading(level).level if node.tagname == "title" else nesting.level + 1
                yield replace(self._whole(lines, Kind.HEADING, node.astext()), level=own)
                self.cursor += node.tagname == "title"
            case "bullet_list" | "enumerated_list":
                nesting.open_list(node.tagname == "enumerated_list", node.get("start", 1))
                if nesting.depth >= MAX_NESTING:
                    raise too_deep()
                yield from self._children(node, level)
                nesting.close_list()
            case "block_quote":
                nesting.quotes += 1
                yield from self._children(node, level)
                nesting.quotes -= 1
            case "literal_block" | "doctest_block":
                lines = self._find(node.rawsource)
                yield self._whole(lines, Kind.CODE, _dedented(lines))
            case "table":
                rows = (row.findall(nodes.entry) for row in node.findall(nodes.row))
                text = "\n".join(" | ".join(cell.astext() for cell in row) for row in rows)
                yield self._whole(self._table_lines(), Kind.TABLE, text)
            case "transition":
                yield self._whole(self._find(node.rawsource), Kind.RULE, "")
            case "comment" if stand_in := _STAND_IN.match(node.astext()):
                yield from self._directive(int(stand_in[1]))
            case "comment":
                yield from self._omitted(node.rawsource, "a comment")
            case "footnote" | "citation":
                yield from self._omitted(node.rawsource, "a footnote")
            case "field":
                yield from self._omitted(f":{node[0].astext()}: {node[1].astext()}", "a field")
            case "system_message":
                for inner in node.findall(nodes.literal_block) if node["level"] > 2 else ():
                    yield from self._omitted(inner.rawsource, Guess("not valid reStructuredText"))
            case _:
                if node.tagname == "list_item":
                    nesting.open_item()
                yield from self._children(node, level + (node.tagname == "section"))

    def _find(self, raw: str, reach: int | None = None) -> list[_Line]:
        """The next lines that end as those of `raw` do, cut to them."""
        wanted = [line.strip() for line in raw.strip().split("\n")]
        stop = min(self.cursor + reach, len(self.lines)) if reach else len(self.lines)
        for first in range(self.cursor, stop if wanted[0] else 0):
            text = self.lines[first].text
            if text.endswith(wanted[0]) or _STAND_IN.search(wanted[0]):
                self.cursor = first + len(wanted)
                return [
                    _Line(line.indent, own, line.end - len(own))
                    if line.text.endswith(own)
                    else line
                    for line, own in zip(self.lines[first : self.cursor], wanted, strict=False)
                ]
        return []

    def _whole(self, lines: Sequence[_Line], kind: Kind, text: str, reason: str = "") -> Block:
        here = self.lines[min(self.cursor, len(self.lines) - 1)].start
        start, end = (lines[0].start, lines[-1].end) if lines else (here, here)
        return Block(text, kind, depth=self.nesting.depth, reason=reason, start=start, end=end)

    def _omitted(self, raw: str, reason: str) -> Iterator[Block]:
        if raw.strip():
            yield self._whole(self._find(raw, reach=20), Kind.OMITTED, raw, reason)

    def _table_lines(self) -> Sequence[_Line]:
        lines = self.lines
        borders = (n for n in range(self.cursor, len(lines)) if _BORDER.search(lines[n].text))
        first = next(borders, self.cursor)
        last = next((n for n in borders if n + 1 == len(lines) or not lines[n + 1].text), first)
        self.cursor = last + 1
        return lines[first : last + 1]

    def _directive(self, number: int) -> Iterator[Block]:
        head = self.lines[min(number, len(self.lines) - 1)]
        if not (match := _EXPLICIT.match(head.text)):
            return
        indent, stop = head.indent + len(match[1]), number + 1
        for later in range(number + 1, len(self.lines)):
            if self.lines[later].text and self.lines[later].indent <= indent:
                break
            stop = later + 1 if self.lines[later].text else stop
        self.cursor, name = stop, match[3].lower()
        whole, body = self.lines[number:stop], list(self.lines[number + 1 : stop])
        argument = _Line(0, head.text[match.end() :], head.start + match.end())
        if name in _OPEN_WITH_PROSE and argument.text:
            margin = min((line.indent for line in body if line.text), default=0)
            body.insert(0, argument._replace(indent=margin))
        elif name not in _OPEN_WITH_PROSE or (body and _OPTION.match(body[0].text)):
            blank = next((n for n, line in enumerate(body) if not line.text), len(body))
            is_head = bool(body) and not ends_sentence(body[blank - 1].text)
            body = body[blank:] if is_head or (body and _OPTION.match(body[0].text)) else body
        has_prose = name in _OPEN_WITH_PROSE or any(
            ends_sentence(line.text) or line.text.count(" ") > 3 for line in body
        )
        kind = Kind.OMITTED if match[2] else _DIRECTIVES.get(name)
        if name == "rubric":
            heading = self._whole(whole, Kind.HEADING, argument.text)
            yield replace(heading, level=self.nesting.level + 1)
        elif kind is None and has_prose:
            self.nesting.open_box(name)
            yield from _Reading(self.source, body, self.nesting, self.substitutions).blocks()
            self.nesting.close_box(name)
        else:
            reason = Guess(f"the directive {name}") if kind in (None, Kind.OMITTED) else ""
            yield self._whole(whole, kind or Kind.OMITTED, _dedented(body) or argument.text, reason)

    def _paragraph(self, node: nodes.Element) -> Iterator[Block]:
        if not (lines := self._find(node.rawsource)):
            yield from self._omitted(node.astext(), Guess("not valid reStructuredText"))
            return
        start, end = lines[0].start, lines[-1].end
        source = "".join(
            "\n".ljust(line.start - lines[number - 1].end) * bool(number) + line.text
            for number, line in enumerate(lines)
        )
        text, bold, at = Text(), [], 0
        for child in node.children:
            size, shown = text.size, child.astext()
            if isinstance(child, nodes.Text):
                at = _add(text, _TEMPLATE.sub("", str(child)), source, at, start)
                continue
            assert isinstance(child, nodes.Element)
            if isinstance(child, nodes.footnote_reference | nodes.citation_reference):
                shown = ""
            if isinstance(child, nodes.substitution_reference) and shown in self.substitutions:
                found = max(source.find(shown, at), at)
                text.add(self.substitutions[shown], start + found, start + found + len(shown))
                shown = ""
            if isinstance(child, nodes.target) and not shown:
                continue
            opens = source.find("`", at, at + 40) + 1 if child.rawsource.startswith(":") else at
            _add(text, shown, source, max(opens, at), start)
            at = _add(Text(), child.rawsource, source, at, start)
            text.styled.append((size, text.size))
            if isinstance(child, nodes.literal):
                text.verbatim.append((size, text.size))
            bold += [(size, text.size)] * isinstance(child, nodes.strong)
        if str(text).strip():
            block = text.block(self.nesting.prose(), (start, end))
            block = whole_if_conditional(block, source, self.nesting)
            yield from by_lines(block, bold, self.nesting.level + 1)


def _add(text: Text, shown: str, source: str, at: int, offset: int) -> int:
    """Adds each word where it next stands in the source. A null stands for a backslash."""
    for piece in _PIECE.finditer(shown):
        if word := piece[2]:
            if (found := source.find(word, at, at + len(word) + 2000)) >= 0:
                text.add(word, offset + found)
                at = found + len(word)
            else:
                text.add(word, offset + at, offset + at)
        elif piece[1]:
            first = at
            while source[at : at + 1].isspace():
                at += 1
            text.add("\n" if "\n" in piece[1] else " ", offset + first, offset + at)
    return at


def _dedented(lines: Sequence[_Line]) -> str:
    margin = min((line.indent for line in lines if line.text), default=0)
    return "\n".join(" " * (line.indent - margin) + line.text for line in lines).strip("\n")
