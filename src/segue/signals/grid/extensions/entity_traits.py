"""What sets one entity apart from another (Elsner & Charniak 2011), whatever the order."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from segue.annotation.entity_grid import Grid
from segue.core.arrays import Arrays, Floats
from segue.core.document import Document, Mention, Sentence
from segue.languages import ENGLISH, Language

_TYPES = {
    **dict.fromkeys(["PERSON", "PER"], "person"),
    **dict.fromkeys(["ORG", "NORP"], "organisation"),
    **dict.fromkeys(["GPE", "LOC", "FAC"], "place"),
    **dict.fromkeys(["DATE", "TIME"], "time"),
    **dict.fromkeys(["CARDINAL", "MONEY", "ORDINAL", "PERCENT", "QUANTITY"], "amount"),
}
_SALIENCE = ("1 mention", "2 mentions", "3 mentions", "4+ mentions")
_MODIFIERS = ("no modifier", "1-2 modifiers", "3+ modifiers")
HEAD_TRAITS = ("often corefers", "seldom corefers", "takes pronouns")
TRAITS = (
    *_SALIENCE,
    "proper",
    *dict.fromkeys(_TYPES.values()),
    *_MODIFIERS,
    "singular",
    *HEAD_TRAITS,
)
HEADS = Path(__file__).with_name("head_nouns.npz")
_NOT_MODIFIERS = frozenset({"DET", "PUNCT", "CCONJ", "PART"})


@cache
def bundled_heads(language: Language) -> Arrays:
    """`heads` are nouns of GUM, and `head_traits` has a column for each of `HEAD_TRAITS`."""
    with np.load(HEADS, allow_pickle=False) as arrays:
        return {name: array if language is ENGLISH else array[:0] for name, array in arrays.items()}


def head_traits(arrays: Arrays) -> dict[str, list[str]]:
    return {
        head: [trait for trait, holds in zip(HEAD_TRAITS, row, strict=True) if holds]
        for head, row in zip(arrays["heads"].tolist(), arrays["head_traits"].tolist(), strict=True)
    }


def entity_traits(document: Document, grid: Grid, of_head: Mapping[str, list[str]]) -> Floats:
    """The grid's entities by `TRAITS`, as 0 and 1. A trait of any mention is the entity's."""
    found: defaultdict[str | None, set[str]] = defaultdict(set)
    modifiers: Counter[str | None] = Counter()
    for sentence in document.sentences:
        below = Counter(
            token.head
            for index, token in enumerate(sentence.tokens)
            if token.pos not in _NOT_MODIFIERS and token.head != index
        )
        for mention in sentence.mentions:
            found[mention.entity] |= _mention_traits(mention, sentence, of_head)
            modifiers[mention.entity] += below[mention.head]
    table = np.zeros((len(grid.entities), len(TRAITS)))
    for row, (entity, count) in enumerate(zip(grid.entities, grid.mention_counts, strict=True)):
        counted = _SALIENCE[min(count, 4) - 1], _MODIFIERS[min((modifiers[entity] + 1) // 2, 2)]
        table[row, [TRAITS.index(trait) for trait in (*counted, *found[entity])]] = 1
    return table


def _mention_traits(
    mention: Mention, sentence: Sentence, of_head: Mapping[str, list[str]]
) -> set[str]:
    head = sentence.tokens[mention.head]
    traits = set(of_head.get(head.lemma.casefold(), ()))
    if head.pos == "PROPN":
        traits.add("proper")
    if "Number=Sing" in head.morph:
        traits.add("singular")
    if head.entity_type in _TYPES:
        traits.add(_TYPES[head.entity_type])
    return traits
