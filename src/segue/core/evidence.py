"""All that the rules see of a model. A rule that lacks what it needs stays silent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from segue.core.arrays import Arrays, Floats, Ints

RULES_PREFIX = "rules."
"""Of the names of the rules' weights among a model's arrays."""
INFERENCE_HEADS = "inference/heads"
"""A model with these among them runs the inference model too."""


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

    def written(self, sentences: Sequence[int]) -> Mapping[str, Floats]:
        """Columns of signs that these sentences are sound where they stand."""

    def links(self, passages: Sequence[Passage]) -> Mapping[str, Floats]:
        """The same for each passage's last sentence, after the others alone."""

    def log_probabilities(self, passages: Sequence[Passage]) -> Floats:
        """Of each passage's last piece. What passages share at their start is read once."""


class Relevance(NamedTuple):
    chance: float
    """That the reply answers its prompt, and not some other."""
    is_echo: bool = False
    """Whether the reply is mostly the request itself."""


@dataclass(frozen=True)
class RuleEvidence:
    link_scores: Callable[[], Floats]
    """As the assessment gives them. For this, a language model reads the whole text."""
    pairs: PairEvidence | None = None
    context: Context | None = None
    weights: Arrays = field(default_factory=dict)
    """Of the rules' classifiers, which were fitted on this model's evidence."""
    relevance: Callable[[], Relevance] | None = None
    """If the text came with a prompt."""
