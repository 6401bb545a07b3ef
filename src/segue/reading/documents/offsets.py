"""Keeps track of where each character of a block's text stands in the source."""

import html
import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from segue.core.blocks import Block, Run, Span
from segue.progress import steps
from segue.reading.documents.prose import unbroken_spans

LINE_END = re.compile(r"\r\n?|\n")
_LINE_WITH_END = re.compile(rf"[^\r\n]*+(?:{LINE_END.pattern})")
_RESPELLED = re.compile(r"\r\n?|&#?\w{1,32};?")


class LineCounter:
    """Turns offsets into lines and columns, in one pass if they come in order."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._rewind()

    def _rewind(self) -> None:
        self._line, self._start = 0, 0
        self._next = int(self._source.startswith("\ufeff"))  # editors do not show the mark

    def place_of(self, offset: int) -> Span:
        if offset < self._start:
            self._rewind()
        while offset >= self._next:
            self._line, self._start = self._line + 1, self._next
            self._next = self._start_after(self._start)
        return self._line, offset - self._start + 1

    def _start_after(self, offset: int) -> int:
        line_end = _LINE_WITH_END.match(self._source, offset)
        return line_end.end() if line_end else sys.maxsize


class Text:
    """Gathers a block's text piece by piece, each with its place in the source."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._runs: list[Run] = []
        self._is_literal = False
        """Whether the last run is as long as its source, and so can be lengthened."""
        self.size = 0
        self.verbatim: list[Span] = []
        self.styled: list[Span] = []

    def __str__(self) -> str:
        return "".join(self._pieces)

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(self._runs)

    def add(self, piece: str, start: int, end: int | None = None) -> None:
        """Without an `end`, the piece is spelled in the source as it is shown."""
        if not piece:
            return
        end = start + len(piece) if end is None else end
        is_literal = end - start == len(piece)
        if is_literal and self._is_literal and self._runs[-1].end == start:
            self._runs[-1] = Run(self._runs[-1].at, self._runs[-1].start, end)
        else:
            self._runs.append(Run(self.size, start, end))
        self._pieces.append(piece)
        self._is_literal = is_literal
        self.size += len(piece)

    def add_verbatim(self, piece: str, start: int, end: int | None = None) -> None:
        self.verbatim.append((self.size, self.size + len(piece)))
        self.add(piece, start, end)

    def drop_final_space(self) -> None:
        """Before something that is not shown, such as a citation."""
        if (
            self._pieces
            and self._pieces[-1].endswith(" ")
            and not self.is_verbatim_after(self.size - 1)
        ):
            self._pieces[-1:] = filter(None, [self._pieces[-1][:-1]])
            self.size -= 1
            at, start, end = self._runs.pop()
            if at < self.size:
                self._runs.append(Run(at, start, end - 1))
            self._is_literal = False

    def is_verbatim_after(self, index: int) -> bool:
        return bool(self.verbatim) and self.verbatim[-1][1] > index

    def add_html(self, source: str, start: int, end: int, offset: int = 0) -> None:
        """The characters between two tags. `offset` is that of `source` in the whole file."""
        for match in _RESPELLED.finditer(source, start, end):
            self.add(source[start : match.start()], offset + start)
            shown = "\n" if match[0][0] == "\r" else html.unescape(match[0])
            self.add(shown, offset + match.start(), offset + match.end())
            start = match.end()
        self.add(source[start:end], offset + start)

    def block(self, like: Block, span: Span | None = None) -> Block:
        """A block with this text, which lies in `span` or else from its first word to its last."""
        text = str(self)
        whole = replace(
            like,
            text=text,
            runs=self.runs,
            verbatim=tuple(self.verbatim),
            # After `<b>One. </b>`, the closing tag stands before the next sentence.
            styled=_merged(
                (start, min(end + text[end - 1 : end].isspace(), len(text)))
                for start, end in self.styled
            ),
        )
        first, stop = len(text) - len(text.lstrip()), len(text.rstrip())
        if span:
            whole = replace(whole, start=span[0], end=span[1])
        if not first and stop == len(text) and span:
            return whole
        block = cut(whole, [(first, stop)] if first < stop else [])
        return replace(block, start=span[0], end=span[1]) if span else block


def cut(block: Block, kept: Sequence[Span]) -> Block:
    """The block with only these spans of its text, which are in order."""
    text = Text()
    runs = block.runs or (Run(0, block.start, block.start + len(block.text)),)
    index = max(bisect_right(runs, kept[0][0], key=itemgetter(0)) - 1, 0) if kept else 0
    for first, stop in kept:
        while first < stop:
            while index + 1 < len(runs) and runs[index + 1].at <= first:
                index += 1
            last = min(stop, runs[index + 1].at) if index + 1 < len(runs) else stop
            start, end = block.source_of(first)[0], block.source_of(last - 1)[1]
            text.add(block.text[first:last], start, end)
            first = last
    placed = text.runs
    return replace(
        block,
        text=str(text),
        runs=placed,
        start=placed[0].start if placed else block.start,
        end=placed[-1].end if placed else block.start,
        verbatim=_moved(block.verbatim, kept),
        styled=_moved(block.styled, kept),
    )


def joined(blocks: Sequence[Block]) -> Block:
    """One block, like the first, with a space for what stands between two."""
    text, runs, verbatim, styled = "", list[Run](), list[Span](), list[Span]()
    for block in blocks:
        if runs:
            runs.append(Run(len(text), min(runs[-1].end, block.start), block.start))
            text += " "
        size = len(text)
        own = block.runs or (Run(0, block.start, block.end),)
        runs += [run._replace(at=run.at + size) for run in own]
        verbatim += [(start + size, end + size) for start, end in block.verbatim]
        styled += [(start + size, end + size) for start, end in block.styled]
        text += block.text
    whole = replace(blocks[0], text=text, end=blocks[-1].end, runs=tuple(runs), fixable=False)
    return replace(whole, verbatim=tuple(verbatim), styled=tuple(styled))


def slices(block: Block, spans: Iterable[Span]) -> Iterator[Block]:
    """A block for each span of the text, with the markup that touches its ends."""
    for first, stop in spans:
        near = replace(
            block,
            verbatim=_overlapping(block.verbatim, first, stop),
            styled=_overlapping(block.styled, first, stop),
        )
        yield replace(
            cut(near, [(first, stop)]),
            start=block.source_of(first - 1)[1] if first else block.start,
            end=block.source_of(stop)[0] if stop < len(block.text) else block.end,
        )


def _overlapping(spans: tuple[Span, ...], first: int, stop: int) -> tuple[Span, ...]:
    return spans[max(bisect_left(spans, (first,)) - 1, 0) : bisect_left(spans, (stop,))]


def with_words_mended(blocks: Sequence[Block]) -> list[Block]:
    """Joins the words of prose that are hyphenated at a line's end."""
    spans = unbroken_spans([block.text if block.is_prose else "" for block in blocks])
    return [
        replace(cut(block, kept), start=block.start, end=block.end) if kept else block
        for block, kept in steps(zip(blocks, spans, strict=True))
    ]


def _moved(spans: Sequence[Span], kept: Sequence[Span]) -> tuple[Span, ...]:
    """Where spans, which are in order and apart, lie in the text that is kept."""
    edges: list[int] = []
    index = before = 0
    for edge in (edge for span in spans for edge in span):
        while index < len(kept) and kept[index][1] < edge:
            before += kept[index][1] - kept[index][0]
            index += 1
        edges.append(before + (max(edge - kept[index][0], 0) if index < len(kept) else 0))
    return tuple(span for span in zip(edges[::2], edges[1::2], strict=True) if span[0] < span[1])


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
