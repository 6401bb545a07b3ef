"""What every extension of the entity grid offers to the grid model."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from segue.annotation.entity_grid import Grid, GridOptions
from segue.core.arrays import Arrays
from segue.core.document import Document
from segue.languages import Language
from segue.pretrained.rows import Pretrained
from segue.signals.representation import Representation


@dataclass(frozen=True, eq=False)
class Extension(ABC):
    language: Language
    options: GridOptions = field(default_factory=GridOptions)
    arrays: Arrays = field(default_factory=dict)
    """All that it has learned or relies on, saved with the model. Untrained, it can still draw."""

    name: ClassVar[str]
    needs_named_entities: ClassVar[bool] = False

    @classmethod
    def supports(cls, language: Language) -> bool:
        return True

    @property
    def pretrained(self) -> Pretrained | None:
        """What it fetches, which a saved model records."""
        return None

    def trained(self, documents: Sequence[Document]) -> list[Self]:
        """Ready to represent. Where a setting is open, one for each value, to be chosen among."""
        return [self]

    def training_representations(self, documents: Sequence[Document]) -> Iterator[Representation]:
        """Of the documents that it was trained on, as the ranker should learn from them."""
        return map(self.represent, documents)

    @abstractmethod
    def represent(self, document: Document) -> Representation: ...

    @abstractmethod
    def grid(self, document: Document) -> Grid:
        """What it sees in the written order, as `segue grid` draws it."""
