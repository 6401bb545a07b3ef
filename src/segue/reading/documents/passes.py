"""What holds for the blocks of every format, once its reader has found them."""

import re
from collections.abc import Sequence

from segue.core.blocks import Block, Guess, Kind
from segue.progress import steps
from segue.reading.documents.formulas import with_formulas_in_sentences
from segue.reading.documents.matter import without_references

_SENTENCE = re.compile(r"(?<![^\s])(?:[^\W\d]+,? ){3}[^\W\d]+[.!?](?!\S)")
_MOST_LEFT_OUT = 0.25


def finished(blocks: Sequence[Block]) -> tuple[Block, ...]:
    if len(blocks) < 2:  # as in most fields
        return tuple(blocks)
    return tuple(with_formulas_in_sentences(list(without_references(list(blocks)))))


def left_out_warnings(blocks: Sequence[Block]) -> tuple[str, ...]:
    """If much of what reads like prose was taken for something else."""
    guessed = (b for b in blocks if b.kind == Kind.OMITTED and isinstance(b.reason, Guess))
    counts = [(len(_SENTENCE.findall(block.text)), block.reason) for block in steps(guessed)]
    if (lost := sum(count for count, _ in counts)) < 2:
        return ()
    read = sum(len(_SENTENCE.findall(block.text)) for block in steps(blocks) if block.is_prose)
    if lost < _MOST_LEFT_OUT * (lost + read):
        return ()
    share, reason = lost / (lost + read), max(counts)[1]
    return (f"{share:.0%} of what looks like prose was left out ({reason}); `explain` lists it",)
