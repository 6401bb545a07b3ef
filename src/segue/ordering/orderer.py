"""All that ordering asks of a scorer."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from segue.core.arrays import Floats
from segue.core.assessment import Assessment
from segue.languages import Language
from segue.reading.record import Record


class Orderer(Protocol):
    name: str
    language: Language

    @property
    def settings(self) -> Mapping[str, Any]: ...

    @property
    def embed(self) -> Callable[[Sequence[str]], Floats] | None: ...

    def assess_records(self, records: Sequence[Record]) -> list[Assessment]: ...

    def signature(self, record: Record) -> str: ...
