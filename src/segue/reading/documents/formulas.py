"""A displayed formula in the middle of a sentence is a word of that sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from segue.core.blocks import Block, Kind
from segue.progress import steps
from segue.reading.documents.layout import ends_sentence
from segue.reading.documents.offsets import joined

_WRAPPING = re.compile(r"\$\$|\\[\[\]]|\\(?:begin|end|label|tag)\{[^{}]*\}|\{#[^{}]*\}|\\nonumber")
_LONGEST_SHOWN = 60
_STAND_IN = "(formula)"


def with_formulas_in_sentences(blocks: Sequence[Block]) -> list[Block]:
    """Joins a paragraph that breaks off, the formulas after it, and the rest in lower case."""
    groups: list[list[Block]] = []
    passed: list[Block] = []
    for block in steps(blocks):
        if groups and block.kind in (Kind.MATH, Kind.OMITTED):
            passed.append(block)
            continue
        formulas = [own for own in passed if own.kind == Kind.MATH]
        if formulas and _runs_on(groups[-1][-1], block):
            groups[-1] += [*map(_as_word, formulas), block]
        else:
            groups += [[own] for own in (*passed, block)]
        passed = []
    return [*(joined(group) if group[1:] else group[0] for group in groups), *passed]


def _runs_on(before: Block, after: Block) -> bool:
    is_alike = (before.kind, before.depth, before.box) == (after.kind, after.depth, after.box)
    is_new_item = after.kind == Kind.ITEM and not after.continues
    is_lower = after.text[:1].islower() and not any(start == 0 for start, _ in after.verbatim)
    goes_on = is_lower or after.text.startswith((",", ";"))
    is_open = before.is_prose and not ends_sentence(before.text)
    return is_open and goes_on and is_alike and not is_new_item


def _as_word(formula: Block) -> Block:
    text = " ".join(_WRAPPING.sub("", formula.text).split())
    if not 0 < len(text) <= _LONGEST_SHOWN:
        text = _STAND_IN + "," * text.endswith(",")
    return replace(formula, text=text, verbatim=((0, len(text)),))
