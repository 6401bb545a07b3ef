"""What annotation makes of a text: frozen, plain, and free of spaCy."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from itertools import pairwise
from typing import NamedTuple, Self

from segue.core.blocks import Block, Kind, Span


class Role(IntEnum):
    """An entity's deep grammatical role in a sentence. Of several, the highest counts."""

    ABSENT = 0
    OTHER = 1
    OBJECT = 2
    SUBJECT = 3

    @property
    def symbol(self) -> str:
        return ROLE_SYMBOLS[self]


class Refusal(StrEnum):
    """Why a text gets no score, however long it is. Each is also a result's `reason`."""

    OTHER_LANGUAGE = "the text is in a language that this model does not read"
    NO_LANGUAGE = "the text is in no language"


ROLE_SYMBOLS = "-XOS"
_NOT_PLAIN = re.compile(r"\W+")
_BARE_PARAGRAPH = Block("")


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
    block: int = 0
    """An index into the document's blocks, if it has any."""
    line: int = 0
    column: int = 0
    """Of `start`, from 1, as an editor counts them. Both are 0 where the source has no lines."""
    margins: Span = (0, 0)
    """How much markup, such as `**`, belongs to it before `start` and after `end`."""
    tied: bool = False
    """Emphasis or a link runs on into it from the sentence before, so they cannot be parted."""
    part: str = ""
    """The file that its `line` is in, if the text has several, or else its notebook's cell."""

    @property
    def extent(self) -> Span:
        """What to cut from the source so as to move the sentence with its markup."""
        return self.start - self.margins[0], self.end + self.margins[1]


@dataclass(frozen=True, slots=True)
class Document:
    """Sentences in their written order. `warnings` tell of anything that weakens a result."""

    sentences: tuple[Sentence, ...]
    warnings: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()
    """The running text in order. Empty if the sentences came as a list, or were reordered."""
    omitted: tuple[Block, ...] = ()
    """What the source holds besides: menus, footnotes, comments."""
    language: str | None = None
    """Its ISO 639 code, once that is found. Text in no language has none."""
    refusal: Refusal | None = None
    """Set if the model cannot judge it."""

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
        sentences = tuple(replace(self.sentences[i], paragraph=0) for i in order)
        return replace(self, sentences=sentences, blocks=())

    def block_of(self, sentence: int) -> Block:
        return self.blocks[self.sentences[sentence].block] if self.blocks else _BARE_PARAGRAPH

    def blocks_before(self, sentence: int) -> tuple[Block, ...]:
        """The headings, rules and opaque blocks between a sentence and the one before it.

        With `len(document)`, those after the last sentence.
        """
        first = self.sentences[sentence - 1].block + 1 if sentence else 0
        stop = self.sentences[sentence].block if sentence < len(self) else len(self.blocks)
        return tuple(block for block in self.blocks[first:stop] if not block.is_prose)

    def stretches(self) -> list[range]:
        """The sentences, cut into the runs within which they may change places.

        A run is paragraphs in a row in one box, a quotation, or one paragraph of a list item.
        A sentence that leads into a list or an opaque block with a colon is a run of its own.
        """
        edges = {0, len(self)}
        for index in range(1, len(self) + 1) if self.blocks else ():
            if index == len(self):
                is_edge = bool(self.blocks_before(index))
            else:
                is_edge = self.starts_stretch(index)
            if is_edge:
                leads_in = self.sentences[index - 1].text.endswith(":")
                edges |= {index, index - leads_in}
        return [range(*pair) for pair in pairwise(sorted(edges))]

    def move_range(self, sentence: int) -> range:
        """The positions that a sentence may take. For many sentences, use `stretches`."""
        return next(stretch for stretch in self.stretches() if sentence in stretch)

    def share_box(self, one: int, other: int) -> bool:
        """If not, a reader may see one of the sentences without the other."""
        return self.block_of(one).box == self.block_of(other).box

    def starts_stretch(self, sentence: int) -> bool:
        """Whether more than a paragraph break parts it from the sentence before."""
        if self.sentences[sentence - 1].block == self.sentences[sentence].block:
            return False
        before, own = self.block_of(sentence - 1), self.block_of(sentence)
        differs = (before.kind, before.box) != (own.kind, own.box)
        return differs or own.kind == Kind.ITEM or bool(self.blocks_before(sentence))
