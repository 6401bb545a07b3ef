"""What of the source gave no sentence, and why."""

from bisect import bisect_left

from segue.core.document import Document
from segue.core.results import LeftOut

_LONGEST_QUOTE = 80


def left_out(document: Document) -> list[LeftOut]:
    starts = [sentence.start for sentence in document.sentences]
    blocks = [b for b in (*document.blocks, *document.omitted) if b.why_left_out]
    return [
        LeftOut(
            kind=str(block.kind),
            reason=block.why_left_out,
            text=_start_of(block.text),
            offsets=(block.start, block.end),
            before=bisect_left(starts, block.start),
        )
        for block in sorted(blocks, key=lambda block: block.start)
        if not block.is_prose
    ]


def _start_of(text: str) -> str:
    words = " ".join(text[: 10 * _LONGEST_QUOTE].split())
    return words if len(words) <= _LONGEST_QUOTE else f"{words[: _LONGEST_QUOTE - 3]}..."
