"""Blocks of prose -> the plain text that a writer would have typed, so that both score alike."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from segue.core.limits import MAX_DOCUMENT_CHARACTERS
from segue.reading.decoding import too_long
from segue.reading.record import ReadOptions, Record

CAPTION = re.compile(r"(figure|fig\.|table|listing|abbildung|tabelle) ?[\d.]*\d ?[.:|]", re.I)
MONOSPACE = re.compile(r"mono(?!type)|courier|consolas|menlo|monaco|cmtt|sftt|typewriter", re.I)
CLOSING_MARKS = tuple('.,;:!?"\u201d')
_STOP = re.compile(r"[.!?\u2026][\"')\]\u2019\u201d\u00bb]*\s*$")
_MAX_HEADING_WORDS = 20
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*\w)([-\u2010\u00ad]) *\n\s*(?=(\w+(?:-\w)?))")
_SUSPENDING = frozenset({"and", "or", "und", "oder"})
_COMPOUND_STARTS = re.compile(
    r"well|self|half|cross|high|low|long|short|so|non|one|two|three|four|five|six"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_COMPOUND_ENDS = re.compile(r"based|free|known|level|scale|specific|related|driven|owned|old")


class Block(NamedTuple):
    """A paragraph or a list item. In `text`, a newline is a break that the writer made."""

    text: str
    is_item: bool = False


def prose_record(
    blocks: Iterable[Block], name: str, options: ReadOptions, markup: str | None = None
) -> Record:
    pieces: list[str] = []
    size, in_list = 0, False
    for text, is_item in blocks:
        lines = (" ".join(line.split()) for line in text.split("\n"))
        if not (text := "\n".join(lines).strip()):
            continue
        if (size := size + len(text)) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(name)
        marker = "- " if is_item and options.split == "auto" else ""
        pieces += ["\n" if is_item and in_list else "\n\n", marker + text]
        in_list = is_item
    return Record(id=name, text="".join(pieces[1:]), split=options.split, markup=markup)


def ends_sentence(text: str) -> bool:
    return bool(_STOP.search(text[-20:]))


def could_be_heading(text: str) -> bool:
    """For text that is set large or bold. A question can head a section, too."""
    words = len(text.split())
    return words <= _MAX_HEADING_WORDS and (words <= 3 or not text.rstrip().endswith("."))


def join_broken_words(texts: Sequence[str]) -> list[str]:
    """Mends words hyphenated at a line's end. The document's own spelling decides if it can."""
    if not any(_BROKEN_WORD.search(text) for text in texts):
        return list(texts)
    spelled = {word for text in texts for word in _WORD.findall(text.lower())}

    def mended(match: re.Match[str]) -> str:
        start, hyphen, end = match.groups()
        left, right = start.lower(), end.lower()
        if hyphen == "\u00ad" or left + right in spelled:
            return start
        if right in _SUSPENDING:
            return f"{start}- "
        is_compound = (
            f"{left}-{right}" in spelled
            or not (left + right).isalpha()
            or (end[0].isupper() and not start.isupper())
            or len(left) == 1
            or _COMPOUND_STARTS.fullmatch(left)
            or _COMPOUND_ENDS.fullmatch(right)
        )
        return f"{start}-" if is_compound else start

    return [_BROKEN_WORD.sub(mended, text) for text in texts]
