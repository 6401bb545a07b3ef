"""What an assessment may offer the rules, beyond its terms. A rule that lacks it stays silent."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from segue.core.arrays import Floats, Ints


class PairEvidence(Protocol):
    """The sentence encoder's heads, which are cheap and hold in any order."""

    @property
    def singles(self) -> Mapping[str, Floats]: ...

    def pairs(self, pairs: Ints) -> Mapping[str, Floats]:
        """Columns of values for rows (earlier, later)."""


Passage = tuple[str, ...]
"""Sentences, or parts of one, that are read in a row with no other context."""


class Context(Protocol):
    """A language model's view of the document. It reads only what it is asked about."""

    def link_odds(self) -> Floats:
        """The log odds of the link into each sentence, less those of the median sound link.
        For this it reads the whole text."""

    def written(self, sentences: Sequence[int]) -> Mapping[str, Floats]:
        """Columns of signs that these sentences are sound where they stand."""

    def links(self, passages: Sequence[Passage]) -> Mapping[str, Floats]:
        """The same for each passage's last sentence, after the others alone."""

    def log_probabilities(self, passages: Sequence[Passage]) -> Floats:
        """Of each passage's last piece. What passages share at their start is read once."""
