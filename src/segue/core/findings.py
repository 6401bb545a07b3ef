"""Advice on a text, as data. Offsets count characters of the source, markup and all."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "suggestion"]
WARNING_FROM, SUGGESTION_FROM = 0.7, 0.4
"""How often a finding must be right on real text to have each severity."""


def severity_of(precision: float) -> Severity:
    return "warning" if precision >= WARNING_FROM else "suggestion"


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True, order=True)
class Edit:
    """Put `text` in the place of `source[start:end]`."""

    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class Fix:
    title: str
    """What it does, as a button would say it."""
    edits: tuple[Edit, ...]
    """In order and apart. All their offsets are those of the unchanged source."""
    safe: bool = False
    """It cannot change what the text says, so it may be applied unseen."""

    def __post_init__(self) -> None:
        if any(earlier.end > later.start for earlier, later in pairwise(self.edits)):
            raise ValueError("a fix's edits must be in order, and must not overlap")

    def apply(self, source: str) -> str:
        pieces, done = [], 0
        for edit in self.edits:
            pieces += [source[done : edit.start], edit.text]
            done = edit.end
        return "".join([*pieces, source[done:]])

    def undoing(self, source: str) -> "Fix":
        """The fix that turns `self.apply(source)` into `source` again."""
        edits, shift = [], 0
        for edit in self.edits:
            start = edit.start + shift
            edits.append(Edit(start, start + len(edit.text), source[edit.start : edit.end]))
            shift += len(edit.text) - (edit.end - edit.start)
        return Fix(f"Undo: {self.title}", tuple(edits))


def compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """Each fix that stays clear of the stretches which those chosen before it work on."""
    chosen: list[Fix] = []
    for fix in fixes:
        start, end = fix.edits[0].start, fix.edits[-1].end
        if all(end < other.edits[0].start or other.edits[-1].end < start for other in chosen):
            chosen.append(fix)
    return chosen


def combined(fixes: Iterable[Fix]) -> Fix:
    """Compatible fixes as one."""
    return Fix("Apply the fixes", tuple(sorted(edit for fix in fixes for edit in fix.edits)))


@dataclass(frozen=True, kw_only=True)
class Finding:
    sentence: int
    """The sentence at fault, or the first of `length`."""
    reason: str
    """A few words, for where the sentences are shown with their numbers."""
    rule: str = ""
    severity: Severity = "warning"
    confidence: float = 1.0
    message: str = ""
    """What a reader will trip on. It needs no sentence numbers."""
    length: int = 1
    span: Span = Span(0, 0)  # noqa: RUF009
    """What to underline: the sentences, or the words at fault in them."""
    related: Span | None = None
    """The other passage that it concerns, such as the one that is repeated."""
    fix: Fix | None = None
    to: int | None = None
    """If the sentences should move: where they would then start."""


@dataclass(frozen=True, kw_only=True)
class Cause:
    """What costs a weak text most, whether or not any one sentence is at fault."""

    aspect: str
    """One of order, flow, topic, reference, repetition, wording, consistency and relevance."""
    message: str
    order: list[int] | None = None
    """If the order is the cause: one that scores higher."""
    fix: Fix | None = None
