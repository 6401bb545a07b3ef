"""LaTeX, by pylatexenc. Nothing is run or included; only macros without arguments are expanded."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import MacroSpec

from segue.core.blocks import Block, Kind
from segue.progress import step, steps
from segue.reading.documents import latex_names as names
from segue.reading.documents.lines import by_lines
from segue.reading.documents.nesting import Nesting, check_size, too_deep
from segue.reading.documents.offsets import Text, with_words_mended
from segue.reading.documents.prose import names_a_work

Node = Any

_VERBATIM = "|".join(map(re.escape, names.VERBATIM))
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,99}\}){0,99}\}){0,200}\}"
# Where TeX changes how it reads characters. Comments are matched only to be passed over.
_RAW = re.compile(
    rf"""\\begin\{{({_VERBATIM})\}}(?P<body>.*?)(?=\\end\{{\1\}}|\Z)
       | \\begin\{{(?!document)[\w*]+\}}
         (?P<options>(?:\s?\[(?:[^\[\]{{}}]|{_GROUP}){{0,500}}\]|{_GROUP})+)
       | \\(?:url|href|path|lstinline)\{{(?P<address>[^{{}}\n]*)
       | (?P<skipped>\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z) | \\input[ ]+[\w/.-]+)
       | \\verb\*?([^\w\s])[^\n]{{0,300}}?\6 | \\. | %[^\n]*""",
    re.VERBOSE | re.DOTALL,
)
_DOCUMENT = re.compile(r"^[^%\n]*?\\begin\{document\}", re.MULTILINE)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand\*?|providecommand|def)\s*\{?\\([a-zA-Z]+)\}?\s*"
    r"\{((?:[^{}#]|\{[^{}#]{0,200}\}){0,200})\}"
)
_PIECE = re.compile(r"(?P<gap>[ \t]*\r?\n[ \t]*\r?\n\s*)|(?P<space>\s+)|\S+(?: \S+)*")
_MACRO = re.compile(r"\\([a-zA-Z]+) *")
_CODE_OPTIONS = re.compile(r"\A(?:\[[^\]]*\])?(?:\{\w+\})?[ \t]*\r?\n")
_TO_TEXT = LatexNodes2Text(math_mode="text", strict_latex_spaces=True)
_NODES_AT_ONCE = 500

logging.getLogger("pylatexenc").setLevel(logging.ERROR)  # it logs each fault that it mends


def latex_blocks(source: str) -> list[Block]:
    check_size(source)
    try:
        return with_words_mended(list(_Reading(source).blocks()))
    except RecursionError:
        raise too_deep() from None


@cache
def _context() -> Any:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "segue",
        macros=[MacroSpec(name, arguments) for name, arguments in names.ARGUMENTS.items()],
        prepend=True,
    )
    return context


class _Walker(latexwalker.LatexWalker):  # type: ignore[misc]
    def get_token(self, *arguments: Any, **options: Any) -> Any:
        step()
        return super().get_token(*arguments, **options)


def _parse(text: str, start: int = 0) -> Iterator[Node]:
    """A few nodes at a time: with a book's in memory, each garbage collection stops all threads."""
    walker = _Walker(text, latex_context=_context(), tolerant_parsing=True)
    while start < len(text):
        nodes, _, length = walker.get_latex_nodes(start, read_max_nodes=_NODES_AT_ONCE)
        yield from nodes
        start += length or len(text)


def _masked(match: re.Match[str]) -> str:
    if match["skipped"]:
        return "{".ljust(len(match[0]) - 1) + "}"
    if options := match["options"]:  # only a length is kept, so that offsets hold
        return match[0].removesuffix(options) + "{".ljust(len(options) - 1) + "}"
    raw = match["body"] or match["address"] or ""
    return match[0][: len(match[0]) - len(raw)] + "x" * len(raw)


def _plain(nodes: Sequence[Node]) -> str:
    try:
        return " ".join(_TO_TEXT.nodelist_to_text(nodes).split())
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):  # arguments are missing
        return ""


def _arguments(node: Node) -> list[Node]:
    return [own for own in getattr(node.nodeargd, "argnlist", None) or () if own is not None]


def _caption(node: Node) -> str:
    captions = (own for own in node.nodelist or () if getattr(own, "macroname", "") == "caption")
    return " ".join(_plain(_arguments(caption)[-1:]) for caption in captions)


def _quantity(name: str, arguments: list[str]) -> str:
    """As siunitx sets it, such as "2.4 kg" or "5 to 9 m/s"."""
    has_unit = not name.startswith(("num", "ang"))
    unit = arguments.pop() if has_unit and arguments else "\u00b0" * (name == "ang")
    unit = _MACRO.sub(lambda macro: names.UNITS.get(macro[1], macro[1]), unit)
    unit = re.sub(r"[.~]", " ", unit.strip())
    numbers = (
        " to ".join(arguments).replace(";", ", ").replace("\\pm", "\u00b1").replace("+-", "\u00b1")
    )
    return re.sub(r"[{}\\]", "", f"{numbers}{' ' * has_unit}{unit}").strip()


class _Reading:
    def __init__(self, source: str) -> None:
        self.source, self.nesting = source, Nesting()
        self.masked = _RAW.sub(_masked, source.replace("\ufeff", " "))
        if "\n" not in source:
            self.masked = self.masked.replace("\r", "\n")
        self.definitions = dict(_DEFINITION.findall(self.masked))
        used = [name for name in names.SECTIONS[:2] if re.search(rf"\\{name}\b", self.masked)]
        self.sections = [*used, *names.SECTIONS[2:]]
        self.text, self.bold = Text(), list[tuple[int, int]]()
        self.tail = ""
        """The end of the paragraph so far."""

    def blocks(self) -> Iterator[Block]:
        start = 0
        if document := _DOCUMENT.search(self.masked):
            start = document.end()
            yield self._whole(0, start, Kind.OMITTED, reason="the preamble")
        end = self.masked.find("\\end{document}", start)
        yield from self._nodes(_parse(self.masked[:end] if end >= 0 else self.masked, start))
        yield from self._flush()

    def _whole(self, start: int, end: int, kind: Kind, text: str = "", reason: str = "") -> Block:
        text = text or self.source[start:end]
        return Block(text, kind, depth=self.nesting.depth, reason=reason, start=start, end=end)

    def _flush(self) -> Iterator[Block]:
        text, bold = self.text, self.bold
        self.text, self.bold, self.tail = Text(), [], ""
        if any(map(str.isalnum, str(text))):
            yield from by_lines(text.block(self.nesting.prose()), bold, self.nesting.level + 1)

    def _add(self, shown: str, start: int, end: int | None = None, verbatim: bool = False) -> None:
        if shown.strip() or self.tail.strip():
            (self.text.add_verbatim if verbatim else self.text.add)(shown, start, end)
            self.tail = (
                (self.tail + shown)[-12:] if shown.strip() else self.tail[-11:].rstrip() + " "
            )

    def _nodes(self, nodes: Iterable[Node]) -> Iterator[Block]:
        for node, following in steps(pairwise(chain(nodes, [None]))):
            if node is None:
                continue
            start, end = node.pos, node.pos + node.len
            if isinstance(node, latexwalker.LatexCharsNode):
                yield from self._characters(start, end)
            elif isinstance(node, latexwalker.LatexGroupNode):
                yield from self._nodes(node.nodelist)
            elif isinstance(node, latexwalker.LatexCommentNode):
                if any(map(str.isalpha, node.comment)):
                    yield self._whole(start, end, Kind.OMITTED, reason="a comment")
                if node.comment_post_space.count("\n") > 1:
                    yield from self._flush()
            elif isinstance(node, latexwalker.LatexSpecialsNode):
                shown = " " if node.specials_chars == "~" else _plain([node])
                self._add(shown or node.specials_chars, start, end)
            elif isinstance(node, latexwalker.LatexMathNode):
                yield from self._math(node, start, end)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                yield from self._environment(node, start, end)
            else:
                yield from self._macro(node, following, start, end)

    def _characters(self, start: int, end: int) -> Iterator[Block]:
        for piece in steps(_PIECE.finditer(self.masked, start, end)):
            if piece["gap"]:
                yield from self._flush()
            else:
                self._add(" " if piece["space"] else piece[0], *piece.span())

    def _math(self, node: Node, start: int, end: int) -> Iterator[Block]:
        opens, closes = map(len, node.delimiters)
        formula = self.source[start + opens : end - closes]
        if any(piece["gap"] for piece in _PIECE.finditer(formula)):  # its end was forgotten
            yield from self._nodes(node.nodelist)
        elif node.displaytype == "inline":
            self._add(formula, start + opens, verbatim=True)
        else:
            yield from self._flush()
            yield self._whole(start, end, Kind.MATH)

    def _environment(self, node: Node, start: int, end: int) -> Iterator[Block]:
        name, nesting = node.environmentname.rstrip("*"), self.nesting
        yield from self._flush()
        if kind := names.ENVIRONMENTS.get(name):
            if kind == Kind.TABLE and (caption := _caption(node)):
                yield self._whole(start, start, Kind.OMITTED, caption, "a caption")
            reason = f"the environment {name}" if kind == Kind.OMITTED else ""
            yield self._whole(start, end, kind, self._opaque_text(node, kind, start, end), reason)
            return
        if is_list := name in names.LISTS:
            nesting.open_list(numbered="enum" in name)
        elif name not in names.QUOTATIONS:
            nesting.open_box(name)
        nesting.quotes += name in names.QUOTATIONS
        yield from self._nodes(node.nodelist or ())
        yield from self._flush()
        nesting.close_box(name)
        nesting.quotes -= name in names.QUOTATIONS
        if is_list:
            nesting.close_list()

    def _opaque_text(self, node: Node, kind: Kind, start: int, end: int) -> str:
        if kind == Kind.CODE:
            body = self.source[start:end].partition("}")[2].rpartition("\\end")[0]
            return _CODE_OPTIONS.sub("", body).rstrip()
        inner = [own for own in node.nodelist or () if own is not None]
        if kind == Kind.FIGURE:
            return _caption(node)
        if kind != Kind.TABLE:
            return ""
        for own in inner:
            if isinstance(own, latexwalker.LatexEnvironmentNode):
                return self._opaque_text(own, kind, start, end)
        rows: list[list[list[Node]]] = [[[]]]
        for own in inner:
            if getattr(own, "macroname", "") == "\\":
                rows.append([[]])
            elif getattr(own, "specials_chars", "") == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(own)
        return "\n".join(filter(None, (" | ".join(map(_plain, row)) for row in rows)))

    def _macro(self, node: Node, following: Node, start: int, end: int) -> Iterator[Block]:
        name, arguments = node.macroname, _arguments(node)
        last = arguments[-1:]
        if name in self.sections:
            yield from self._flush()
            level = self.nesting.heading(self.sections.index(name) + 1).level
            yield replace(self._whole(start, end, Kind.HEADING, _plain(last)), level=level)
        elif name in ("item", "par"):
            yield from self._flush()
            if name == "item":
                self.nesting.open_item()
            if len(label := _plain(last).strip("[]")) > 3:  # a term, and no bullet or number
                yield from self._nodes(last)
                self._add(" " if label.endswith((":", ".")) else ": ", end - 1, end)
        elif kind := names.OPAQUE_MACROS.get(name):
            yield from self._flush()
            yield self._whole(start, end, kind)
        elif reason := names.OMITTED_MACROS.get(name):
            yield self._whole(start, end, Kind.OMITTED, reason=reason)
        elif name in names.STYLES:
            text, size = self.text, self.text.size
            yield from self._nodes(last)
            if text is self.text:
                text.styled.append((size, text.size))
                self.bold += [(size, text.size)] * (name == "textbf")
                if name == "texttt" and not text.is_verbatim_after(size):
                    text.verbatim.append((size, text.size))
        elif name in names.CITATIONS and not names_a_work(self.tail):
            self.text.drop_final_space()
        elif last and (name in names.CITATIONS or name in names.LITERALS):
            opens = last[0].pos + (name != "verb")
            self._add(self.source[opens : end - 1], opens, verbatim=True)
        elif name in names.QUANTITIES:
            groups = (self.source[own.pos : own.pos + own.len] for own in arguments)
            self._add(_quantity(name, [own[1:-1] for own in groups if own[0] == "{"]), start, end)
        elif name in ("\\", "newline"):
            self._add("\n", start, end)
        elif name not in names.SILENT:
            self._word(node, following, start, end)

    def _word(self, node: Node, following: Node, start: int, end: int) -> None:
        name, space = node.macroname, len(node.macro_post_space) * (not _arguments(node))
        if name in self.definitions:
            shown = _plain(list(_parse(self.definitions[name])))
        elif name in (" ", ",", ";", "\n", "quad", "qquad", "space"):
            shown = " "
        else:
            shown = names.WORDS.get(name) or _plain([node])
        takes_group = isinstance(following, latexwalker.LatexGroupNode) and following.nodelist
        if not shown and self.tail and name.isalpha() and not takes_group and not _arguments(node):
            shown = name  # defined elsewhere, and most likely a name
        self._add(shown, start, end - space)
        if space and len(name) > 2:
            self._add(" ", end - space, end)
