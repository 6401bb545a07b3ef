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
    r"|grid|grid-item(?:-card)?|exercise|solution|prf:(?!algorithm)\w+"
)
_LINE_END = r"[ \t]*(?=\n|\Z)"
_INDENTING = re.compile(r'(?:!!!|\?\?\?\+?) *[a-zA-Z][\w -]*(?:".*")? *$|===[!+]? +".*" *$')
_UNCLOSED_TAG = re.compile(rf"<({SHOWN_AS_TEXT}|pre)>? +\w", re.IGNORECASE)
_PROSE_FENCE = re.compile(rf"(`{{3,}}|~{{3,}}) *\{{(?:{_ADMONITIONS})\}}")
_WRAPPER = re.compile(r"```(?:markdown|md) *\n", re.IGNORECASE)
_OPTIONS = r"(?:(?:\n[ \t]*:[\w-]+:(?: [^\n]*|(?=\n)))+|\n[ \t]*---\n(?:[^\n]+\n){1,30}?[ \t]*---)?"
"""Of a MyST directive, in either form."""
_DIRECTIVES = {
    "figure|figure-md|image|video": Kind.FIGURE,
    "table|list-table|csv-table": Kind.TABLE,
    "math": Kind.MATH,
    "toctree|bibliography|contents|index|todo": Kind.OMITTED,
}
_CODE_DIRECTIVES = "mermaid|code|code-block|code-cell|sourcecode|literalinclude|eval-rst|raw"
_FENCE = rf"\n[ \t]*(?::::+|```+){_LINE_END}"
_RULES = r"-{2,}(?: +-{2,})+ *\n"
_FILLED_LINE = r"[ \t]*\S[^\n]*(?:\n|\Z)"
# Pandoc's tables: in a grid, simple, and with rows of several lines.
_TABLE = re.compile(
    rf"""\+[-=:+]{{2,}}\+[ ]*\n (?:[ \t]*[|+][^\n]*(?:\n|\Z))+
       | (?:-{{3,}}[ ]*\n(?:{_FILLED_LINE}){{1,4}}?[ ]*)? {_RULES.replace(" ", "[ ]")}
         {_FILLED_LINE} (?:[^\n]*\n){{0,500}}? [ ]*--[- ]*(?=\n[ ]*\n|\n?\Z)
       | (?!---)[^\n]+\n[ ]* {_RULES.replace(" ", "[ ]")} (?:{_FILLED_LINE})+""",
    re.VERBOSE,
)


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
    *(
        _Syntax(
            rf"(?::::+|```+) *\{{(?:{names})\}}",
            _FENCE,
            kind,
            "a directive" * (kind == Kind.OMITTED),
        )
        for names, kind in _DIRECTIVES.items()
    ),
    _Syntax(rf":::+ *\{{(?:{_CODE_DIRECTIVES})\}}", rf"\n[ \t]*:::+{_LINE_END}", Kind.CODE),
    _omitted(r"(?<!\d\n)%(?: (?!of )[^\n]*|[A-Za-z][^\n%]*(?=\n|\Z)|(?=\n))", "a comment"),
    _omitted(rf"\+\+\+(?: +\{{[^\n]*)?{_LINE_END}", "markup"),
    _omitted(rf":::+[^\n]*{_OPTIONS}|///(?: +\w[^\n]*|[ \t]*(?=\n|\Z))", "an admonition's marker"),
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
_FIRST_CHARACTERS = frozenset("-+$\\{<!%([:/*ie`")

_Rule = Callable[[StateBlock, int, int, bool], bool]


def dialects_plugin(parser: MarkdownIt, mdx: bool) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    syntaxes = _delimited(_SYNTAXES + _MDX_SYNTAXES * mdx)
    for name, rule in (("delimited", syntaxes), ("prose_fence", _prose_fence)):
        parser.block.ruler.before("fence", name, rule, {"alt": interrupts})
    parser.block.ruler.before("fence", "indented", _indented, {"alt": interrupts})
    parser.block.ruler.before("fence", "pandoc_table", _pandoc_table)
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
            options = re.compile(_OPTIONS).match(state.src, state.eMarks[line])
            stop = min(stop + (options[0].count("\n") if options else 0), end_line)
        _push(state, line, stop, Kind.OMITTED, "an admonition's marker")
        state.push("box_close" if closes else "box_open", "", 0).markup = "fence"
    return True


def _pandoc_table(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Also the caption that follows a table of any form."""
    start = state.bMarks[line] + state.tShift[line]
    last = state.tokens[-1].type if state.tokens else ""
    marks = ("Table: ", ": ") if last in ("table_close", "pandoc_table") else ("Table: ",)
    if state.src.startswith(marks, start):
        stop = next((n for n in range(line, end_line) if state.isEmpty(n)), end_line)
        _push(state, line, stop, Kind.OMITTED, "a caption")
        return True
    if not (table := _TABLE.match(state.src, start, state.eMarks[end_line - 1] + 1)):
        return False
    rows = (re.split(r" *\| *| {2,}", row.strip(" |")) for row in table[0].split("\n"))
    token = state.push("pandoc_table", "", 0)
    token.content = "\n".join(" | ".join(row) for row in rows if row[0].strip("-=:+ "))
    state.line = line + 1 + table[0].rstrip().count("\n")
    token.map = [line, state.line]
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
