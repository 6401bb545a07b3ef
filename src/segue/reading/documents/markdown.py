"""Markdown: rendered, then read as HTML, which it may hold anyway."""

import io
import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from segue.core.errors import SegueError
from segue.core.limits import MAX_NESTING
from segue.reading.decoding import read_text
from segue.reading.documents.html import html_blocks
from segue.reading.documents.prose import prose_record
from segue.reading.record import ReadOptions, Record

_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+ *\r?\n.*?\n\+\+\+ *\r?\n", re.DOTALL)
_ALERT = re.compile(r"^> *\[![A-Z]+\]", re.MULTILINE)


def read_markdown(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Record]:
    markup = read_text(stream, name)
    parser = _parser(keep_lines=options.split == "lines")
    notes: dict[str, object] = {}
    try:
        tokens = parser.parse(_ALERT.sub(">", _TOML_FRONT_MATTER.sub("", markup)), notes)
        # The parser drops what lies deeper than its limit, and says nothing.
        too_deep = any(token.level >= MAX_NESTING for token in tokens)
    except RecursionError:
        too_deep = True
    if too_deep:
        raise SegueError(f"{name} is nested over the limit of {MAX_NESTING} levels")
    for token in tokens:
        if token.type == "math_block":
            token.type = "code_block"
    html = parser.renderer.render(tokens, parser.options, notes)
    yield prose_record(html_blocks(html, name, layout_tables=False), name, options, markup)


@cache
def _parser(keep_lines: bool) -> MarkdownIt:
    return (
        MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 2, "breaks": keep_lines})
        .enable(["table", "strikethrough"])
        .use(front_matter_plugin)
        .use(footnote_plugin)
        .use(tasklists_plugin)
        .use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False)
        .disable("math_inline")  # two prices would pass for a formula
    )
