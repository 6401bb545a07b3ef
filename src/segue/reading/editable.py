"""A record of any format -> text that a writer could have typed, and can edit."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from urllib.parse import quote

from segue.core.blocks import HARD_STOP, Block, Kind, Mark
from segue.reading.markup import blocks_of, markup_of
from segue.reading.record import Record

_NOT_THE_WRITERS = ("a running head", "a table of contents", "a prompt that was not filled in")
_INLINE_SIGN = re.compile(r"[\\*`]|(?<![^\W_])_|_(?![^\W_])|<(?=[\w/!?])|(?<=\])[(:]|(?<=\[)\^")
_BLOCK_SIGN = re.compile(r"^(?:[#>+|~=:-]|(\d+)([.)])(?= ))", re.MULTILINE)


def plain_prose(record: Record) -> str:
    """Its paragraphs and list items alone."""
    if record.blocks is None and markup_of(record) == "plain":
        return record.text or ""
    return "\n\n".join(_typed(own, _spaced(own.text)) for own in blocks_of(record) if own.is_prose)


def is_editable(record: Record) -> bool:
    """Whether its text is what the writer typed, in plain text or Markdown."""
    markup = markup_of(record)
    return markup in ("markdown", "mdx") or (markup == "plain" and record.blocks is None)


def editable(record: Record) -> str:
    """Plain text and Markdown as they are, and any other format as Markdown."""
    if is_editable(record):
        return record.text or ""

    def is_kept(block: Block) -> bool:
        if record.markup == "html":  # most of what a web page leaves out is menus and banners
            return block.reason in ("a footnote", "a reference", "a caption")
        return block.reason not in _NOT_THE_WRITERS

    blocks = [own for own in blocks_of(record) if own.kind != Kind.OMITTED or is_kept(own)]
    return _Markdown(blocks).text()


class _Markdown:
    """Notes go to the end, numbered in the order of their marks."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        texts = [mark.target for block in blocks for mark in _note_starts(block)]
        known = set(texts)
        cited = [
            m.target for b in blocks for m in b.marks if m.kind == "note" and m.target in known
        ]
        self._numbers = {name: n for n, name in enumerate(dict.fromkeys(cited + texts), start=1)}

    def text(self) -> str:
        parts: list[str] = []
        notes: dict[int, str] = {}
        for block in self._blocks:
            starts = _note_starts(block)
            edges = [*(mark.start for mark in starts), len(block.text)]
            if edges[0] or not starts:
                parts.append(self._block(block, edges[0]))
            for mark, (start, end) in zip(starts, pairwise(edges), strict=True):
                number, typed = self._numbers[mark.target], mark.target.partition(":")[2]
                own = re.match(rf"{re.escape(typed)}[.)]?\s", block.text[start:end])
                words = self._inline(block, start + (own.end() if own else 0), end)
                notes[number] = f"{notes.get(number, f'[^{number}]:')} {words}"
        return "\n\n".join([*parts, *(notes[number] for number in sorted(notes))])

    def _block(self, block: Block, end: int) -> str:
        if block.kind == Kind.TABLE and " | " in block.text.partition("\n")[0]:
            first, *rows = "".join(self._pieces(block, 0, end, is_raw=False)).split("\n")
            rule = " | ".join(["---"] * max(row.count(" | ") + 1 for row in (first, *rows)))
            first += " | " * (rule.count("|") - first.count(" | "))
            return "\n".join(f"| {row} |" for row in (first, rule, *rows))
        if block.kind in (Kind.CODE, Kind.TABLE, Kind.MATH):
            return _typed(block, f"````\n{''.join(self._pieces(block, 0, end, is_raw=True))}\n````")
        if block.kind == Kind.OMITTED and block.reason != "a reference":
            # So the words of a caption or a text box stay, but outside the running text.
            words = " ".join("".join(self._pieces(block, 0, end, is_raw=True)).split())
            return f"<figure>\n{html.escape(words, quote=False)}\n</figure>"
        return _typed(block, self._inline(block, 0, end))

    def _inline(self, block: Block, start: int, end: int) -> str:
        text = _spaced("".join(self._pieces(block, start, end, is_raw=False)))
        if block.kind == Kind.HEADING:
            return text
        return _BLOCK_SIGN.sub(lambda sign: f"{sign[1] or ''}\\{sign[2] or sign[0]}", text)

    def _pieces(self, block: Block, start: int, end: int, *, is_raw: bool) -> Iterator[str]:
        def words(first: int, stop: int) -> str:
            text = block.text[first:stop]
            return text if is_raw else _INLINE_SIGN.sub(r"\\\g<0>", text)

        at = start
        for mark in _whole_links(block):
            if mark.kind == "text" or not start <= mark.start <= mark.end <= end:
                continue
            yield words(at, at := max(at, mark.start))
            if mark.kind == "note":
                number = self._numbers.get(mark.target)
                yield f"[^{number}]" if number else f"[{mark.target.partition(':')[2]}]"
            else:
                shown = words(at, at := max(at, mark.end))
                address = quote(mark.target, safe="%/:?#@!$&'*+,;=~")
                yield f"{shown} ({address})" if is_raw else f"[{shown}]({address})"
        yield words(at, end)


def _note_starts(block: Block) -> list[Mark]:
    """A note in the body's own type is read as a paragraph, but still opens with its mark."""
    marks = [mark for mark in block.marks if mark.kind == "text"]
    return marks if block.kind == Kind.OMITTED or (marks and not marks[0].start) else []


def _whole_links(block: Block) -> list[Mark]:
    """A link that runs over the end of a PDF's line comes in two parts."""
    marks: list[Mark] = []
    for mark in block.marks:
        last = marks[-1] if marks and mark.kind == "link" else None
        if last and last[2:] == mark[2:] and not block.text[last.end : mark.start].strip(" -"):
            mark = marks.pop()._replace(end=mark.end)
        marks.append(mark)
    return marks


def _spaced(text: str) -> str:
    return "\n\n".join(" ".join(part.split()) for part in text.split(HARD_STOP))


def _typed(block: Block, text: str) -> str:
    indent = "    " * block.depth
    match block.kind:
        case Kind.HEADING:
            return f"{'#' * min(max(block.level, 1), 6)} {text}"
        case Kind.RULE:
            return "***"
        case Kind.FIGURE:
            text = f"![{text}]()"
    text = text.replace("\n", f"\n{indent}")
    if block.depth and block.kind in (Kind.ITEM, Kind.OMITTED) and not block.continues:
        return f"{indent[4:]}{f'{block.number or 1}.' if block.numbered else '-':<3} {text}"
    return indent + text
