"""markdown-it's tokens -> blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from segue.core.blocks import Block, Kind, Span
from segue.core.limits import MAX_NESTING
from segue.progress import step, steps
from segue.reading.documents.boxes import Tags, kept_whole, whole_if_conditional
from segue.reading.documents.html.blocks import fragment_blocks
from segue.reading.documents.lines import by_lines
from segue.reading.documents.markdown.dialects import MARKERS, dialects_plugin
from segue.reading.documents.markdown.inline import read_inline
from segue.reading.documents.nesting import Nesting, too_deep
from segue.reading.documents.offsets import LINE_END, with_words_mended

_TASK_BOX = re.compile(r"\[[ xX]\] +(?=\S)|\[![\w-]+\][+-]? +")
_CALLOUT = re.compile(r"[> \t]+\[!")
_CLOSER = re.compile(r"</([\w.-]+)>(?!`)")
_ALPHANUMERIC = re.compile(r"[^\W_]")


def markdown_blocks(source: str) -> list[Block]:
    return with_words_mended(list(_Reading(source, mdx=False).blocks()))


def mdx_blocks(source: str) -> list[Block]:
    return with_words_mended(list(_Reading(source, mdx=True).blocks()))


@cache
def _parser(mdx: bool) -> MarkdownIt:
    """Finds blocks only. Their insides are parsed where they stand in the source."""
    parser = (
        MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 2})
        .enable("table")
        .disable(["inline", "text_join"])
        .use(footnote_plugin, inline=False, move_to_end=False)
        .use(dialects_plugin, mdx)
    )
    parser.block.ruler.before("table", "step", _step, {"alt": ["paragraph", "blockquote"]})
    return parser.disable("code") if mdx else parser


def _step(*_: object) -> bool:
    """A rule that matches nothing: markdown-it has no other hook between two lines."""
    step()
    return False


class _Reading:
    def __init__(self, source: str, mdx: bool) -> None:
        self.source, self.mdx = source.replace("\0", " "), mdx
        first = int(source.startswith("\ufeff"))
        line_ends = [line_end.span() for line_end in steps(LINE_END.finditer(source))]
        self.starts = [first, *(end for _, end in line_ends)]
        self.ends = [*(start for start, _ in line_ends), len(source)]
        self.env: dict[str, Any] = {"closers": set(map(str.lower, _CLOSER.findall(source)))}
        self.nesting = Nesting()
        self.tags = Tags(source, self.nesting)

    def blocks(self) -> Iterator[Block]:
        tokens, nesting = steps(self._tokens()), self.nesting
        for token in tokens:
            match token.type:
                case "bullet_list_open" | "ordered_list_open":
                    nesting.open_list(numbered=token.type == "ordered_list_open")
                case "bullet_list_close" | "ordered_list_close":
                    nesting.close_list()
                case "list_item_open":
                    nesting.open_item(token.info)
                case "blockquote_open" | "blockquote_close":
                    nesting.quotes += token.nesting
                    self._callout(token)
                case "box_open":
                    nesting.open_box(token.markup)
                case "box_close":
                    nesting.close_box(token.markup)
                case "heading_open":
                    yield from self._inline(next(tokens), nesting.heading(int(token.tag[1])))
                case "inline":
                    yield from self._inline(token, None)
                case "fence" | "code_block":
                    kind = Kind.MATH if token.info.strip() == "math" else Kind.CODE
                    yield self._whole(token, kind, token.content.rstrip("\n"))
                case "table_open":
                    yield self._whole(token, Kind.TABLE, self._table(_within(token, tokens)))
                case "pandoc_table":
                    yield self._whole(token, Kind.TABLE, token.content)
                case "hr":
                    yield self._whole(token, Kind.RULE, "")
                case "footnote_reference_open":
                    text = " ".join(inner.content for inner in _within(token, tokens)).strip()
                    yield replace(self._whole(token, Kind.OMITTED, text), reason="a footnote")
                case "left_out" if not self.source.startswith("<table", self._span(token)[0]):
                    block = self._whole(token, token.meta["kind"], None)
                    if block.kind == Kind.OMITTED and token.meta["reason"] in MARKERS:
                        self.tags.follow(block.text)
                    yield replace(block, reason=token.meta["reason"])
                case "left_out":
                    start, end = self._span(token)
                    yield from fragment_blocks(self.source[start:end], start, nesting)
                case "html_block":
                    yield from fragment_blocks(*self._in_place(token), nesting)
                    self.tags.follow(token.content)

    def _callout(self, quotation: Token) -> None:
        name = ">" * (quotation.level + 1)
        if quotation.nesting < 0:
            self.nesting.close_box(name)
        elif _CALLOUT.match(self.source, self.starts[(quotation.map or [0])[0]]):
            self.nesting.open_box(name)

    def _tokens(self) -> list[Token]:
        try:
            tokens = _parser(self.mdx).parse(self.source[self.starts[0] :], self.env)
            # The parser drops what lies deeper than its limit, and says nothing.
            if all(token.level < MAX_NESTING for token in tokens):
                return tokens
        except RecursionError:
            pass
        raise too_deep()

    def _span(self, token: Token) -> Span:
        first, stop = token.map or (0, 1)
        start = self.starts[first]
        text = self.source[start : self.ends[min(max(stop, first + 1), len(self.ends)) - 1]]
        end = start + len(text.rstrip())
        return end - len(text.strip()), end

    def _whole(self, token: Token, kind: Kind, text: str | None) -> Block:
        start, end = self._span(token)
        text = self.source[start:end] if text is None else text
        return Block(text, kind, depth=self.nesting.depth, start=start, end=end)

    def _in_place(self, token: Token) -> tuple[str, int]:
        """A token's content at its own offsets: the markers of lists and quotations are spaces."""
        pieces: list[str] = []
        first = cursor = -1
        for number, line in enumerate(token.content.split("\n"), (token.map or [0])[0]):
            if not (line := line.strip(" \t")):
                continue
            at = self.source.rfind(line, self.starts[number], self.ends[number])
            at = max(at, self.starts[number])
            if first < 0:
                first = at
            else:
                pieces.append("\n".ljust(at - cursor))
            pieces.append(line)
            cursor = at + len(line)
        return "".join(pieces), first if pieces else self._span(token)[0]

    def _inline(self, token: Token, heading: Block | None) -> Iterator[Block]:
        source, start = self._in_place(token)
        box = _TASK_BOX.match(source) if self.nesting.depth or self.nesting.quotes else None
        if box:
            source, start = source[box.end() :], start + box.end()
        end = start + len(source)
        inline = read_inline(source, start, self.env, self.mdx)
        shown = str(inline.text)
        if heading:
            first, stop = self._span(token)
            yield replace(heading, text=" ".join(shown.split()), start=first, end=stop)
        elif inline.images and not _ALPHANUMERIC.search(shown):
            text = " ".join(inline.images)
            yield Block(text, Kind.FIGURE, depth=self.nesting.depth, start=start, end=end)
        elif shown.strip():
            block = inline.text.block(self.nesting.prose(), (start, end))
            block = replace(block, fixable=False) if box else block  # the tick would stay behind
            block = kept_whole(block, self.nesting) if inline.is_open else block
            block = whole_if_conditional(block, source, self.nesting)
            indent = len(shown) - len(shown.lstrip())
            bold = [(first - indent, stop - indent) for first, stop in inline.bold]
            yield from by_lines(block, bold, self.nesting.level + 1)
        elif source.strip():
            yield Block(source, Kind.OMITTED, reason="markup", start=start, end=end)

    def _table(self, tokens: Iterator[Token]) -> str:
        rows: list[list[str]] = []
        for token in tokens:
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(str(read_inline(token.content, 0, self.env, self.mdx).text))
        return "\n".join(map(" | ".join, rows))


def _within(opener: Token, tokens: Iterator[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.level == opener.level and token.nesting == -1:
            return
        yield token
