"""The inside of a Markdown paragraph -> its text as shown, each piece with its place."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from lxml.html.defs import tags as html_tags
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from segue.core.blocks import Span
from segue.core.errors import LimitError
from segue.core.limits import MAX_MARKS
from segue.progress import step, steps
from segue.reading.documents.markdown.dialects import (
    COMPONENT,
    EXPRESSION,
    JSX_TAG,
    SHOWN_AS_TEXT,
    TEMPLATE_TAG,
)
from segue.reading.documents.offsets import Text

_MAX_NESTING = 8
"""Of brackets. Each level is tried again for every bracket that never closes."""
_SPECIAL = re.compile(r"[*_`\[<&\\{$~\n%^@]|==")
_TEMPLATE_IN_LINK = re.compile(r"(?<=\]\()[^()\n{]{0,200}\{[{%][^()\n]{0,300}[}%]\}")
_TAG = re.compile(r"<(/?)([\w-]*)")
_PAIRED_TAG = re.compile(r"<(/?)((?>[\w.-]+))(?!:)(?s:.*)(?<!/)>\Z")
_KNOWN_TAGS = (html_tags | {"mark", "picture", "details", "summary", "wbr", "bdi"}) - set(
    SHOWN_AS_TEXT.split("|")
)
_CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})
_LABEL = r"(?i:fig|tbl|sec|eq|lst|thm|lem|cor|prp|def|exm|exr|tip|nte|wrn)[-:][\w-]*\w"
"""Of a cross-reference, in Quarto and pandoc-crossref."""
# A match shows its group `shown` or `verbatim` as it is, and `styled` as Markdown.
_EXTRAS = {
    "!": [r"!\[\[[^\]\[\n]*\]\]"],
    "[": [
        r"\[\[(?:[^\]\[|\n]*\|)?#?(?P<shown>[^\]\[|\n]+)\]\](?!\()",
        r"\[\^[^\]\[\s]+\]",
        r"\[(?P<styled>[^\]\[]+)\]\{(?:[#.]|[\w-]+=)[^{}]*\}",
        rf"\[-?@(?P<verbatim>{_LABEL})\](?![(\[])",
        r"\[(?:[^\]\[@]{1,60} )?-?@[\w:-]+[^\]\[]*\](?![(\[])",
    ],
    "@": [rf"(?<![\w/])@(?P<verbatim>{_LABEL}|[^\W\d]+[_:]?(?:1[89]|20)\d\d[a-z]*\b)"],
    "^": [r"\^\[[^\]\[]*\]", r"(?<= )\^[a-z\d-]{4,}\Z"],
    "%": [r"%%[^%]*%%"],
    "=": [r"(?<![\w=])==(?![\s=])(?P<styled>(?>(?:[^=]|=(?!=))+))(?<!\s)==(?![\w=])"],
    "$": [
        r"\$\$(?P<verbatim>[^$]+)\$\$",
        r"(?<!\w)\$(?P<verbatim>[^\s$](?:[^$\n]{0,300}[^\s$(/-])?)\$(?![\d$])",
    ],
    "\\": [r"\\\( *(?P<verbatim>(?:[^\\\n]|\\[^()]){1,300}?) *\\\)"],
    "{": [
        TEMPLATE_TAG,
        r"(?P<verbatim>\{\{[^{}]*\}\})",
        r"\{(?::|\s?[#.][a-zA-Z])[^{}\n]*\}|\{/\*[^{}]*\*/\}",
        r"\{[\w:-]+\}`(?P<shown>[^`<]*[^`< ]) *<[^`]*>`",
        r"\{[\w:-]+\}(?=`)",
    ],
    "<": [rf"(?:(?=</)|(?=<[\w.]+ +[\w-]+=)|(?=<[\w.]+ */>)){COMPONENT}", r"<sup>\[?\d+\]</sup>"],
}
_MDX_EXTRAS = {
    "<": [rf"(?!<(?:br|/?code|/?kbd)\b){JSX_TAG}"],
    "{": [r"""\{["'](?P<shown>[^"'{}]*)["']\}""", f"(?P<verbatim>{EXPRESSION})"],
}


@dataclass
class Inline:
    text: Text = field(default_factory=Text)
    bold: list[Span] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    """What each says in place of the picture."""
    is_open: bool = False
    """Whether a tag of it pairs with one in another paragraph."""


def read_inline(source: str, offset: int, env: dict[str, Any], mdx: bool) -> Inline:
    """`source` is a stretch of the file, which starts at `offset`."""
    inline = Inline()
    text = inline.text
    if not _SPECIAL.search(source):
        text.add(source, offset)
        return inline
    if len(source) > MAX_MARKS and _SPECIAL.subn("", source)[1] > MAX_MARKS:
        raise LimitError(f"the text has a paragraph over the limit of {MAX_MARKS:,} marks")
    source = _TEMPLATE_IN_LINK.sub(lambda tag: "x" * len(tag[0]), source)
    parser, opened, code_at = _parser(mdx), list[int](), None
    closed = set(re.findall(r"</([\w-]+)", source))
    elements = defaultdict[str, list[int]](list)
    for token, start, end in _placed(parser.inline.parse(source, parser, env, []), len(source)):
        if token.type in ("html_inline", "hidden") and (tag := _PAIRED_TAG.match(token.content)):
            if not tag[1]:
                elements[tag[2].lower()].append(text.size)
            elif starts := elements[tag[2].lower()]:
                text.styled.append((starts.pop(), text.size))
            else:
                inline.is_open = True
        match token.type:
            case "text" | "text_special" | "verbatim" | "code_inline":
                add = text.add if token.type.startswith("text") else text.add_verbatim
                found = source.find(token.content, start, end)
                if found >= 0 and token.info != "entity":
                    add(token.content, offset + found)
                else:
                    margin = len(token.markup) * (token.type == "code_inline")
                    add(token.content, offset + start + margin, offset + end - margin)
            case "softbreak" | "hardbreak":
                text.add("\n", offset + start, offset + end)
            case "hidden" if token.content[0] in "[^" and source[end : end + 1] in ".,;:":
                text.drop_final_space()
            case "image":
                inline.images.append(token.content)
            case "html_inline" if tag := _TAG.match(token.content):
                name = tag[2].lower()
                if name == "br":
                    text.add("\n", offset + start, offset + end)
                elif name == "img":
                    inline.images.append("")
                elif name in _CODE_TAGS and tag[2] in closed:
                    if tag[1] and code_at is not None and not text.is_verbatim_after(code_at):
                        text.verbatim.append((code_at, text.size))
                    code_at = None if tag[1] else text.size
                elif name and tag[2] not in closed and _is_mention(token.content, name):
                    text.add_verbatim(token.content, offset + start)
            case _ if token.nesting == 1:
                opened.append(text.size)
            case _ if token.nesting == -1 and opened:
                text.styled.append(span := (opened.pop(), text.size))
                if token.type == "strong_close":
                    inline.bold.append(span)
    closers = env.get("closers", ())
    inline.is_open |= any(starts and name in closers for name, starts in elements.items())
    return inline


def _is_mention(tag: str, name: str) -> bool:
    """`<filename>` or `<div>`, never closed, is a word of the sentence."""
    return name not in _KNOWN_TAGS or (tag.lower() == f"<{name}>" and name not in ("wbr", "p"))


def _placed(tokens: list[Token], size: int) -> Iterator[tuple[Token, int, int]]:
    """Each token, with the stretch of the source that its rule consumed."""
    start, waiting = 0, list[Token]()
    for token in steps(tokens):
        if token.type == "place":
            yield from ((own, start, token.meta["at"]) for own in waiting)
            start, waiting = token.meta["at"], []
        else:
            waiting.append(token)
    yield from ((own, start, size) for own in waiting)


@cache
def _parser(mdx: bool) -> MarkdownIt:
    extras = {
        first: [re.compile(p) for p in (*patterns, *(_MDX_EXTRAS.get(first, ()) if mdx else ()))]
        for first, patterns in _EXTRAS.items()
    }

    def extra(state: StateInline, silent: bool) -> bool:
        if state.src[state.pos] in "![" and state.pos > _last_bracket(state.src):
            if not silent:  # it opens nothing, which markdown-it would take long to find
                state.push("text", "", 0).content = state.src[state.pos]
            state.pos += 1
            return True
        for pattern in extras.get(state.src[state.pos], ()):
            if match := pattern.match(state.src, state.pos, state.posMax):
                if not silent:
                    _push_extra(state, match)
                state.pos = match.end()
                return True
        return False

    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable("strikethrough")
    parser.inline.ruler.before("text", "place", _place)
    parser.inline.ruler.after("text", "extra", extra)
    parser.inline.ruler2.disable("fragments_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = parser.normalizeLinkText = lambda url: url  # type: ignore
    return parser


def _push_extra(state: StateInline, match: re.Match[str]) -> None:
    if not (group := match.lastgroup):
        state.push("hidden", "", 0).content = match[0]
        return
    state.push("extra_open", "", 1)
    if group == "styled":
        outer, (state.pos, state.posMax) = state.posMax, match.span(group)
        state.md.inline.tokenize(state)
        state.posMax = outer
    else:
        _push_place(state, match.start(group))
        state.push("text" if group == "shown" else group, "", 0).content = match[group]
    state.push("extra_close", "", -1)


@lru_cache(maxsize=1)
def _last_bracket(source: str) -> int:
    return source.rfind("]")


def _place(state: StateInline, silent: bool) -> bool:
    """markdown-it keeps no positions within a line, so this rule notes each and matches nothing."""
    step()
    if not silent:
        _push_place(state, state.pos)
    return False


def _push_place(state: StateInline, at: int) -> None:
    state.push("place", "", 0).meta["at"] = at
