"""What annotation makes of a text: frozen, plain, and free of spaCy."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, Self


class Role(IntEnum):
    """An entity's deep grammatical role in a sentence. Of several, the highest counts."""

    ABSENT = 0
    OTHER = 1
    OBJECT = 2
    SUBJECT = 3

    @property
    def symbol(self) -> str:
        return ROLE_SYMBOLS[self]


ROLE_SYMBOLS = "-XOS"
_NOT_PLAIN = re.compile(r"\W+")


class Token(NamedTuple):
    """A word with its parse. `head` indexes the sentence's tokens; a root is its own head."""

    text: str
    lemma: str
    pos: str
    tag: str
    dep: str
    head: int
    morph: str = ""
    entity_type: str = ""


class ChainSpan(NamedTuple):
    """Tokens of a sentence (`end` is exclusive) that the input puts in a coreference chain."""

    start: int
    end: int
    chain: str


@dataclass(frozen=True, slots=True)
class Mention:
    """A noun or pronoun and the phrase that it heads, as token indices (`end` is exclusive).

    Mentions with the same `entity` share a column of the grid. It starts as the head noun, and is
    None for a pronoun; coreference rewrites it and nothing else.
    """

    head: int
    start: int
    end: int
    role: Role
    entity: str | None
    is_modifier: bool = False
    """A noun inside another's phrase, as in "*oil* price". Its role is that phrase's."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """`start` and `end` are character offsets into the original text."""

    text: str
    start: int = 0
    end: int = 0
    paragraph: int = 0
    tokens: tuple[Token, ...] = ()
    mentions: tuple[Mention, ...] = ()
    chains: tuple[ChainSpan, ...] = ()
    """Coreference that came with the input. Only the `oracle` condition reads it."""


@dataclass(frozen=True, slots=True)
class Document:
    """Sentences in their written order. `warnings` tell of anything that weakens a result."""

    sentences: tuple[Sentence, ...]
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    def canonical_order(self) -> list[int]:
        """An order that depends on the sentences' words alone, never on how they came."""
        keys = [_NOT_PLAIN.sub("", unicodedata.normalize("NFKD", t).lower()) for t in self.texts]
        return sorted(range(len(self)), key=keys.__getitem__)

    def reordered(self, order: Iterable[int]) -> Self:
        """The chosen sentences as one paragraph, with their annotation carried along."""
        return replace(
            self, sentences=tuple(replace(self.sentences[i], paragraph=0) for i in order)
        )
