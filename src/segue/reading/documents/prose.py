"""What the readers of documents share: signs of captions, code and headings, and broken words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from segue.core.blocks import HARD_STOP, Block, Kind, Span
from segue.core.limits import MAX_DOCUMENT_CHARACTERS
from segue.progress import steps
from segue.reading.decoding import too_long
from segue.reading.line_breaks import STOP, word_count
from segue.reading.record import ReadOptions, Record

CAPTION = re.compile(r"(figure|fig\.|table|listing|abbildung|tabelle) ?[\d.]*\d ?[.:|]", re.I)
MONOSPACE = re.compile(r"mono(?!type)|courier|consolas|menlo|monaco|cmtt|sftt|typewriter", re.I)
CLOSING_MARKS = tuple('.,;:!?"\u201d')
_STOP = re.compile(rf"{STOP}\s*$")
_BEFORE_NAMED_WORK = re.compile(r"(?:\A|[.!?]|\b(?:in|by|see|of|from|to|and))\s*\Z", re.I)
_MAX_HEADING_WORDS = 20
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*\w)([-\u2010\u00ad]) *\n\s*(?=(\w+(?:-\w)?))")
_LINE_END_HYPHEN = re.compile(r"[-\u2010\u00ad] *\n")
_SUSPENDING = frozenset({"and", "or", "und", "oder"})
_COMPOUND_STARTS = re.compile(
    r"well|self|half|cross|high|low|long|short|so|non|one|two|three|four|five|six"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_COMPOUND_ENDS = re.compile(r"based|free|known|level|scale|specific|related|driven|owned|old")


def record_of_blocks(blocks: Iterable[Block], name: str, options: ReadOptions) -> Record:
    """For a format whose source is no text: offsets point into the blocks' texts, joined."""
    pieces: list[str] = []
    placed: list[Block] = []
    size = 0
    for block in blocks:
        text = block.text
        if not text and not block.is_opaque and block.kind != Kind.RULE:
            continue
        if size + len(text) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(name)
        if text and block.kind != Kind.OMITTED:
            pieces.append(text.replace(HARD_STOP, "\n"))
            placed.append(replace(block, start=size, end=size + len(text)))
            size += len(text) + 2
        else:
            placed.append(replace(block, start=max(size - 2, 0), end=max(size - 2, 0)))
    text = "\n\n".join(pieces)
    return Record(id=name, text=text, split=options.split, markup="plain", blocks=tuple(placed))


def ends_sentence(text: str) -> bool:
    return bool(_STOP.search(text[-20:]))


def names_a_work(before: str) -> bool:
    """Whether a citation after this text is a word of its sentence, as in "shown by [3]"."""
    return bool(_BEFORE_NAMED_WORK.search(before))


def could_be_heading(text: str) -> bool:
    """For text that is set large or bold. A question can head a section, too."""
    words = word_count(text)
    return words <= _MAX_HEADING_WORDS and (
        words <= 3 or not text.rstrip().endswith((".", *"。।۔։።။"))
    )


def join_broken_words(texts: Sequence[str]) -> list[str]:
    """Mends words hyphenated at a line's end. The document's own spelling decides if it can."""
    return [
        "".join(text[start:end] for start, end in kept) if kept else text
        for text, kept in zip(texts, unbroken_spans(texts), strict=True)
    ]


def unbroken_spans(texts: Sequence[str]) -> list[list[Span]]:
    """What stays of each text when its broken words are mended; no spans if it has none."""
    if not any(map(_LINE_END_HYPHEN.search, texts)):
        return [[] for _ in texts]
    spelled = {word for text in steps(texts) for word in _WORD.findall(text.lower())}

    def cut(match: re.Match[str]) -> Span:
        start, hyphen, end = match.groups()
        left, right = start.lower(), end.lower()
        if hyphen == "\u00ad" or left + right in spelled:
            return match.start(2), match.end()
        if right in _SUSPENDING:
            return match.end(), match.end()
        is_compound = (
            f"{left}-{right}" in spelled
            or not (left + right).isalpha()
            or (end[0].isupper() and not start.isupper())
            or len(left) == 1
            or _COMPOUND_STARTS.fullmatch(left)
            or _COMPOUND_ENDS.fullmatch(right)
        )
        return match.end(2) if is_compound else match.start(2), match.end()

    def kept(text: str) -> list[Span]:
        edges = [edge for match in _BROKEN_WORD.finditer(text) for edge in cut(match)]
        return list(zip([0, *edges[1::2]], [*edges[::2], len(text)], strict=True)) if edges else []

    return list(map(kept, steps(texts)))
