"""What an assessment may offer the rules, beyond its terms. A rule that lacks it stays silent."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from segue.core.arrays import Floats, Ints


class PairEvidence(Protocol):
    """The sentence encoder's heads, which are cheap and hold in any order."""

    @property
    def singles(self) -> Mapping[str, Floats]: ...

    def pairs(self, pairs: Ints) -> Mapping[str, Floats]:
        """Columns of values for rows (earlier, later)."""


class Passage(NamedTuple):
    """Sentences, or parts of one, to be read in place of the text from sentence `place` on."""

    place: int | None
    """None reads them with no context."""
    pieces: tuple[str, ...]


class Context(Protocol):
    """A language model's view of the document. It reads only what it is asked about."""

    def signs(self, sentences: Sequence[int]) -> Mapping[str, Floats]:
        """For each of these sentences as written, what speaks for or against it."""

    def log_probabilities(self, passages: Sequence[Passage]) -> Sequence[Floats]:
        """For each passage, that of each piece. What passages share at their start is read once."""
