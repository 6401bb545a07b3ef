"""A document as the units that state things: sentences, headings, table rows and captions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from segue.annotation.normalise import normalise
from segue.core.blocks import Block, Kind
from segue.core.document import Document
from segue.core.findings import Span
from segue.core.lazy import cached_property
from segue.languages.english.stems import content_words

CODE = "\ufffc"
"""Stands for each character of inline code."""
_BARE = Block("")
_URL = re.compile(r"\b(?:https?://|www\.)\S+|\S+@\S+\.\w+")
_QUOTATION = re.compile(r'"[^"]*(?:"|$)')


@dataclass
class Unit:
    index: int
    text: str
    block: Block
    paragraph: int
    """Units of one block share it."""
    section: int
    sentence: int
    """Its own number, or for a heading, row or caption that of a sentence beside it."""
    span: Span
    source: str
    """The whole document's."""

    @cached_property
    def prose(self) -> str:
        """The text with its code and addresses blanked out, character for character."""
        text = self.text if self.block.kind not in (Kind.CODE, Kind.MATH) else ""
        for start, end in self.block.verbatim:
            code = normalise(self.block.text[start:end])
            if code and code in text:
                text = re.sub(rf"(?<!\w){re.escape(code)}(?!\w)", CODE * len(code), text)
        return _URL.sub(lambda url: CODE * len(url[0]), text)

    @cached_property
    def content(self) -> dict[str, str]:
        return content_words(self.text)

    @property
    def markup(self) -> str:
        """As it stands in the source."""
        return self.source[self.span.start : self.span.end]

    def is_quoted(self, at: int) -> bool:
        """Whether the character is someone else's."""
        quotations = _QUOTATION.finditer(self.prose)
        return self.block.kind == Kind.QUOTE or any(q.start() < at < q.end() for q in quotations)

    def place(self, start: int, end: int) -> Span:
        """Where these characters stand in the source; or the whole unit, if markup parts them."""
        words = self.text[start:end]
        spaced = r"\s*".join(map(re.escape, words.split())).replace("'", "['’]")
        pattern = re.compile(rf"(?<![^\W_]){spaced}(?![^\W_])")
        earlier = sum(1 for _ in pattern.finditer(self.text, 0, start))
        found = list(pattern.finditer(self.source, *self.span))
        return Span(*found[min(earlier, len(found) - 1)].span()) if found else self.span


def units_of(document: Document, source: str) -> list[Unit]:
    units: list[Unit] = []
    section = 0
    for paragraph, block, sentence, text, span in _pieces(document):
        section += block.kind == Kind.HEADING
        own = normalise(text), block, paragraph, section, min(sentence, len(document) - 1)
        units.append(Unit(len(units), *own, span, source))
    return units


def _pieces(document: Document) -> Iterator[tuple[int, Block, int, str, Span]]:
    sentences, at = document.sentences, 0
    if not document.blocks:
        for at, own in enumerate(sentences):
            yield own.paragraph, _BARE, at, own.text, Span(own.start, own.end)
    for number, block in enumerate(document.blocks):
        if not block.is_prose:
            for text in block.text.split("\n") if block.kind == Kind.TABLE else [block.text]:
                yield number, block, at, text, Span(block.start, block.end)
        while at < len(sentences) and (own := sentences[at]).block == number:
            yield number, block, at, own.text, Span(own.start, own.end)
            at += 1
