"""Rules for markdown-it: the blocks that Markdown's dialects add to CommonMark."""

import re
from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph

from segue.core.blocks import Kind

_BRACES = r"\{[^{}]*\}"
for _ in range(4):
    _BRACES = rf"\{{(?>(?:[^{{}}]+|{_BRACES})*)\}}"
EXPRESSION = _BRACES
_ATTRIBUTES = rf"""(?>(?:[^<>{{}}"']+|"[^"]*"|'[^']*'|{EXPRESSION})*)"""
COMPONENT = rf"</?[A-Z][\w.]*(?=[\s/>]){_ATTRIBUTES}>"
JSX_TAG = rf"</?(?:[A-Za-z][\w.-]*(?=[\s/>]){_ATTRIBUTES})?>"
TEMPLATE_TAG = (
    r"\{%(?:[^%{]|%(?!\})|\{(?!%)){0,2000}%\}|\{\{[<%][^{}]{0,2000}[>%]\}\}|\{#\s[^{}]*#\}"
)
SHOWN_AS_TEXT = "title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext"
"""GitHub shows these tags as they are typed."""

MARKERS = ("an admonition's marker", "a component's tag", "a template tag")
"""The reasons of the lines that may open or close a box."""

_ADMONITIONS = (
    "note|tip|hint|warning|caution|danger|important|attention|error|seealso|admonition|dropdown"
    "|card|tab-item|tab-set|topic|sidebar|margin|epigraph|versionadded|versionchanged|deprecated"
)
_LINE_END = r"[ \t]*(?=\n|\Z)"
_INDENTING = re.compile(r'(?:!!!|\?\?\?\+?) *[a-zA-Z][\w -]*(?:".*")? *$|===[!+]? +".*" *$')
_UNCLOSED_TAG = re.compile(rf"<({SHOWN_AS_TEXT}|pre)>? +\w", re.IGNORECASE)
_PROSE_FENCE = re.compile(rf"(`{{3,}}|~{{3,}}) *\{{(?:{_ADMONITIONS})\}}")
_WRAPPER = re.compile(r"```(?:markdown|md) *\n", re.IGNORECASE)
_OPTION = re.compile(r":[\w-]+:( |$)")


class _Syntax(NamedTuple):
    """A block that starts a line with `opens`, and runs to the end of the line of `closes`."""

    opens: str
    closes: str | None
    kind: Kind
    reason: str = ""


def _omitted(opens: str, reason: str, closes: str | None = None) -> _Syntax:
    return _Syntax(opens, closes, Kind.OMITTED, reason)


_CODE_TAGS = "highlight|codeblock|code|sourcecode|mermaid"
_SYNTAXES = (
    _omitted(
        r"\A---[ \t]*(?=\n(?:(?:# .*)?\n)*[\w\"'-]+(?: \w+)?:\s)",
        "front matter",
        rf"\n(?:---|\.\.\.){_LINE_END}",
    ),
    _omitted(r"\A\+\+\+[ \t]*(?=\n)", "front matter", rf"\n\+\+\+{_LINE_END}"),
    _Syntax(rf"\$\$(?:[^$\n]|\$(?!\$))*\$\$(?: *\(.{{1,40}}\))?{_LINE_END}", None, Kind.MATH),
    _Syntax(r"\$\$(?![^\n]*\$\$)", r"\$\$", Kind.MATH),
    _Syntax(rf"\\\[(?:(?!\\\]).)*\\\][.,]?{_LINE_END}", None, Kind.MATH),
    _Syntax(r"\\\[(?![^\n]*\\\])", r"\\\]", Kind.MATH),
    _Syntax(r"\\begin\{(?:equation|align|gather)\*?\}", r"\\end\{(?:equ|ali|gat)", Kind.MATH),
    _Syntax(rf"\{{%-? *(?:{_CODE_TAGS})\b", rf"\{{%-? *end(?:{_CODE_TAGS})\b", Kind.CODE),
    _Syntax(rf"\{{\{{[<%] *(?:{_CODE_TAGS})\b", rf"\{{\{{[<%] */ *(?:{_CODE_TAGS})\b", Kind.CODE),
    _Syntax(r"<table\b", r"</table\s*>", Kind.TABLE),
    _Syntax(rf"!\[\[[^\]\n]*\]\]{_LINE_END}", None, Kind.FIGURE),
    _Syntax(rf"\{{\{{< *(?:figure|img|youtube)\b[^{{}}]*\}}\}}{_LINE_END}", None, Kind.FIGURE),
    _omitted(r"\{%-? *comment\b", "a comment", r"\{%-? *endcomment\b"),
    _omitted(r"%%(?![^\n]*%%)", "a comment", "%%"),
    _omitted(r"\{/\*(?![^\n]*\*/\} *\S)", "a comment", r"\*/\}"),
    _omitted(rf"(?:(?:{TEMPLATE_TAG}|\{{\{{[^{{}}]*\}}\}})[ \t]*)+{_LINE_END}", "a template tag"),
    _omitted(rf"(?:\{{:[^{{}}\n]*\}}|\([\w:.-]+\)=|\[\[?_?(?i:toc)_?\]\]?){_LINE_END}", "markup"),
    _omitted(r":::+[^\n]*|///(?: +\w[^\n]*|[ \t]*(?=\n|\Z))", "an admonition's marker"),
    _omitted(r"\[![\w-]+\][+-]?(?: [^\n]{0,80}(?<![.!])(?=\n))?" + _LINE_END, "a callout's title"),
    _omitted(r"\*\[[^\]\n]+\]:[^\n]*", "an abbreviation's definition"),
    _omitted(
        r"""import\s+(?:[\w*, ]*(?:\{[^{}]*\})?\s*from\s+)?["'][^"'\n]+["'];?""" + _LINE_END,
        "an import",
    ),
    _omitted(
        r"export (?:default [\w({]|(?:const|let|var) \w+ *=|(?:async )?function\b|\{|\*)"
        rf"(?>(?:[^{{\n]+|{EXPRESSION}|\n(?![ \t]*\n))*)",
        "an export",
    ),
    _Syntax(rf"{COMPONENT}(?<=/>){_LINE_END}", None, Kind.FIGURE, "a component"),
    _omitted(rf"(?:{COMPONENT}[ \t]*)+{_LINE_END}", "a component's tag"),
)
_MDX_SYNTAXES = (
    _omitted(rf"(?!<(?:img|pre|h\d|[ou]l)\b)(?:{JSX_TAG}[ \t]*)+{_LINE_END}", "a component's tag"),
    _omitted(rf"{EXPRESSION}{_LINE_END}", "an expression"),
)
_FIRST_CHARACTERS = frozenset("-+$\\{<!%([:/*ie")

_Rule = Callable[[StateBlock, int, int, bool], bool]


def dialects_plugin(parser: MarkdownIt, mdx: bool) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    syntaxes = _delimited(_SYNTAXES + _MDX_SYNTAXES * mdx)
    for name, rule in (("delimited", syntaxes), ("prose_fence", _prose_fence)):
        parser.block.ruler.before("fence", name, rule, {"alt": interrupts})
    parser.block.ruler.before("fence", "indented", _indented, {"alt": interrupts})
    parser.block.ruler.before("html_block", "unclosed_tag", _unclosed_tag)


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _push(state: StateBlock, first: int, stop: int, kind: Kind, reason: str) -> None:
    token = state.push("left_out", "", 0)
    token.map, token.meta, state.line = [first, stop], {"kind": kind, "reason": reason}, stop


def _search(state: StateBlock, pattern: str, start: int) -> re.Match[str] | None:
    """Remembers its answer, so that many openers with one closer, or none, cost one search."""
    known = state.env.setdefault("searches", {})
    since, match = known.get(pattern, (len(state.src) + 1, None))
    if start < since or (match and match.start() < start):
        match = re.compile(pattern).search(state.src, start)
        known[pattern] = start, match
    return match


def _delimited(syntaxes: tuple[_Syntax, ...]) -> _Rule:
    openers = re.compile("|".join(f"({syntax.opens})" for syntax in syntaxes))

    def rule(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        if state.src[start : start + 1] not in _FIRST_CHARACTERS or state.is_code_block(line):
            return False
        if not (match := openers.match(state.src, start)):
            return False
        syntax = syntaxes[(match.lastindex or 1) - 1]
        if syntax.closes and not (match := _search(state, syntax.closes, match.end())):
            return False
        if match.end() > state.eMarks[end_line - 1] + 1:
            return False
        if not silent:
            last = line
            while state.eMarks[last] < match.end() and last + 1 < end_line:
                last += 1
            _push(state, line, last + 1, syntax.kind, syntax.reason)
        return True

    return rule


def _prose_fence(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """MyST fences an admonition as code. Only its fences and options are left out."""
    text, open_fences = _line(state, line).rstrip(), state.env.setdefault("prose_fences", [])
    closes = bool(open_fences) and text == open_fences[-1]
    if wrapper := _wrapper(state):
        if line in wrapper and not silent:
            _push(state, line, line + 1, Kind.OMITTED, "a fence around the whole text")
        if line in wrapper:
            return True
    if state.is_code_block(line) or not (closes or _PROSE_FENCE.match(text)):
        return False
    if not silent:
        stop = line + 1
        if closes:
            open_fences.pop()
        else:
            open_fences.append(text.partition("{")[0].rstrip())
            while stop < end_line and _OPTION.match(_line(state, stop)):
                stop += 1
        _push(state, line, stop, Kind.OMITTED, "an admonition's marker")
        state.push("box_close" if closes else "box_open", "", 0).markup = "fence"
    return True


def _wrapper(state: StateBlock) -> tuple[int, ...]:
    """The lines of a fence that a chat model has put around all the Markdown that it wrote."""
    if "wrapper" not in state.env:
        text = state.src.strip()
        is_wrapped = _WRAPPER.match(text) and text.endswith("\n```")
        last = state.src.rstrip().count("\n")
        state.env["wrapper"] = (last - text.count("\n"), last) if is_wrapped else ()
    return state.env["wrapper"]


def _indented(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """MkDocs indents the prose of an admonition or a tab."""
    if state.is_code_block(line) or not _INDENTING.match(_line(state, line)):
        return False
    if not silent:
        _push(state, line, line + 1, Kind.OMITTED, "an admonition's marker")
        outer, body = state.blkIndent, state.skipEmptyLines(line + 1)
        if body < end_line and state.sCount[body] > state.sCount[line]:
            state.push("box_open", "", 1)
            state.blkIndent = min(state.sCount[body], state.sCount[line] + 4)
            state.md.block.tokenize(state, body, end_line)
            state.blkIndent = outer
            state.push("box_close", "", -1)
    return True


def _unclosed_tag(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A sentence that opens with `<script>` and never closes it is about the tag."""
    match = _UNCLOSED_TAG.match(state.src, state.bMarks[line] + state.tShift[line])
    if not match or _search(state, f"(?i)</{match[1].lower()}", match.end()):
        return False
    return paragraph(state, line, end_line, silent)
