"""What the verbs return. Every sentence index counts from zero."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from segue.core.document import Document
from segue.core.findings import Cause, Finding, Fix

COHERENT_FROM, UNEVEN_FROM = 0.65, 0.4
"""Where the bands of a score begin."""
WEAK_LINK_BELOW = 0.3


class Term(NamedTuple):
    """One addend of the written order's score."""

    sentence: int
    """It belongs to this sentence, and to the link that leads into it."""
    name: str
    value: float
    reason: str = ""
    """The term in a reader's words, where it counts against the text."""


@dataclass(frozen=True, kw_only=True)
class Score:
    id: str | int = ""
    score: float | None
    """From 0 to 1, higher for a text that hangs together better; or None, with a `reason`."""
    reason: str | None = None
    aspects: dict[str, float] = field(default_factory=dict, hash=False)
    """Flow, wording and repetition, each as the score that the text would get if the others were
    typical. Empty for a model that does not tell them apart. A reply also has `relevance`: the
    chance that it answers its prompt."""
    n_sentences: int
    language: str | None = None
    """The text's ISO 639 code, as it was detected or given. None if it is in no language."""
    signature: str
    """Names all that decides the number."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Candidate:
    order: list[int]
    score: float | None


@dataclass(frozen=True, kw_only=True)
class Ordering:
    id: str | int = ""
    order: list[int]
    """Indices into the input, first to last."""
    sentences: list[str]
    """The sentences, or the paragraphs, in that order."""
    score: float | None = None
    reason: str | None = None
    """Why the model could not judge the text, which then keeps the order that it came in."""
    method: str = "model"
    candidates: list[Candidate] = field(default_factory=list)
    """The best orders, if several were asked for."""
    support: list[Any] = field(default_factory=list)
    """With source documents: for each placed sentence, the source sentences behind it."""
    rewritten: str | None = field(default=None, repr=False)
    """The whole document in that order and its own markup, if it is plain text or Markdown."""
    language: str | None = None
    signature: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Link:
    """`links[i]` joins sentences i and i + 1."""

    score: float | None
    weak: bool = False
    reasons: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Move:
    """Take `length` sentences out at `sentence`, and put them back so that they start at `to`."""

    sentence: int
    length: int
    to: int
    gain: float
    fix: Fix | None = field(default=None, compare=False)
    """The move as edits of the source, if its markup allows them."""

    def apply(self, n: int) -> list[int]:
        """The order of n sentences after the move."""
        stop = self.sentence + self.length
        rest = [*range(self.sentence), *range(stop, n)]
        return [*rest[: self.to], *range(self.sentence, stop), *rest[self.to :]]


@dataclass(frozen=True, kw_only=True)
class LeftOut:
    """A part of the source that gave no sentence."""

    kind: str
    reason: str
    text: str
    """Its start."""
    offsets: tuple[int, int]
    before: int
    """The index of the next sentence."""


@dataclass(frozen=True, kw_only=True)
class Explanation(Score):
    sentences: list[str]
    offsets: list[tuple[int, int]]
    """Each sentence's start and end, in characters of the original."""
    paragraphs: list[int]
    links: list[Link]
    positions: list[tuple[int, int]] = field(default_factory=list)
    """Each sentence's line and column, from 1. Empty if the sentences were given as a list."""
    parts: list[str] = field(default_factory=list)
    """Each sentence's file, if the text includes others, or its cell in a notebook."""
    left_out: list[LeftOut] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """What the rules found, in the text's order."""
    cause: Cause | None = None
    """Why the score is low, if it is."""
    tips: list[Finding] = field(default_factory=list)
    """If the score is low: what to do at the weakest places that have no finding."""
    moves: list[Move] = field(default_factory=list)
    """Alternatives, best first. Each applies to the text as written."""
    total: float | None = None
    """The sum of `terms`, which the model's calibration turns into `score`."""
    terms: list[Term] = field(default_factory=list, repr=False)
    document: Document = field(repr=False, compare=False)
    """The annotation, for reports that draw it."""
