"""What a rule is."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from segue.core.findings import Finding, Severity
from segue.diagnosis.draft import Draft


class Rank(IntEnum):
    """Of two findings that one fault would explain, that of the lower rank is kept: a misplaced
    sentence also leaves a pronoun dangling. At equal ranks, the more confident one is."""

    STATED = -1
    """Two things that the text states disagree. It is a fault of its own, whatever else is."""
    PLAIN = 0
    """Seen in the words themselves."""
    SENTENCE = 1
    LINK = 2
    VAGUE = 3
    """It says less than any other finding on the same sentence."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    id: str
    summary: str
    check: Callable[[Draft], Iterable[Finding]]
    aspect: str
    """The kind of cause that its findings are, when a score is low."""
    severity: Severity = "warning"
    """A finding whose evidence is weak may still call itself a suggestion."""
    rank: Rank
    by_default: bool = True
    needs: Literal["light", "default"] | None = None
    """The least model that gives it its evidence."""
    languages: Collection[str] | None = ("en",)
    """The codes of those in which it is known to be precise. None is all of them."""
