"""A page's tree, in which every stretch of text still knows its place in the source."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from segue.core.blocks import Span
from segue.core.limits import MAX_HTML_NESTING
from segue.progress import steps
from segue.reading.documents.nesting import too_deep

Element: TypeAlias = etree._Element

# HTML's tokeniser, as far as it takes to tell text from what is none. In XHTML, a tag such as
# `<script/>` closes itself.
_NOT_TEXT = re.compile(
    r"""<(?: !--(?:-?>|.*?(?:--!?>|\Z))
          | (script|style|title|textarea|iframe|noembed|noframes|xmp)(?=[\s/])[^<>]*/>(?![^<]*</\1)
          | (script|style)(?=[\s/>]).*?(?:</\2[^>]*>|\Z)
          | /?[a-z](?>(?:[^>=]+|=\s*(?:"[^"]*"?|'[^']*'?)?)*)(?:>|\Z)
          | [!?/][^>]*(?:>|\Z) )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_CLOSING = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
# MathJax 2 keeps a formula in a script, and in a saved page also beside it.
_TEX = re.compile(r"<script[^>]*math/tex(;\s*mode=display)?[^>]*>([^<]*(?:<(?!/)[^<]*)*)</", re.I)
_TYPESET = re.compile(r'id="MathJax-Element-\d+-Frame"')
_TOKEN = re.compile(r"\ue000(\d+)-(\d+);")
_VISIBLE = re.compile(r"[^ \t\r\n\f\ufeff]")


class Page:
    """lxml keeps no offsets. So it is given each text's span in place of the text itself."""

    def __init__(self, source: str) -> None:
        self.source = source
        pieces, start, is_typeset = [], 0, bool(_TYPESET.search(source))
        for tag in steps(_NOT_TEXT.finditer(source)):
            pieces.append(self._token(start, tag.start()))
            # Browsers read on past the closing tags; libxml2 would stop there.
            if not tag.lastindex and tag[0][1] not in "!?" and not _CLOSING.match(tag[0]):
                pieces.append(tag[0].replace("\ue000", ""))
            elif not is_typeset and (tex := _TEX.match(tag[0])):
                formula = self._token(tag.start() + tex.start(2), tag.start() + tex.end(2))
                pieces.append(f'<span class="math {"display" * bool(tex[1])}">{formula}</span>')
            start = tag.end()
        pieces.append(self._token(start, len(source)))
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
        root = etree.fromstring(f"{''.join(pieces)} ".encode(errors="replace"), parser)
        self.root: Element = etree.Element("html") if root is None else root
        depth = 0
        for event, _ in steps(etree.iterwalk(self.root, events=("start", "end"))):
            depth += 1 if event == "start" else -1
            if depth > MAX_HTML_NESTING:
                raise too_deep(MAX_HTML_NESTING)

    def _token(self, start: int, end: int) -> str:
        """White space alone stays white space, since text would open the body or a paragraph."""
        if start == end:
            return ""
        return f"\ue000{start}-{end};" if _VISIBLE.search(self.source, start, end) else " "

    def spans(self, tokens: str | None) -> Iterator[Span | None]:
        """Those of an element's `text` or `tail`. None stands for white space."""
        for index, part in enumerate(parts := _TOKEN.split(tokens or "")):
            if index % 3 == 1:
                yield int(part), int(parts[index + 1])
            elif index % 3 == 0 and part:
                yield None

    def spelled(self, tokens: str | None) -> str:
        """An element's `text` or `tail` as it is in the source, entities and all."""
        return _TOKEN.sub(lambda span: self.source[int(span[1]) : int(span[2])], tokens or "")
