"""What a whole document states, collected once for all the checks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from segue.consistency.units import Unit, units_of
from segue.core.blocks import Kind
from segue.core.document import Document
from segue.core.findings import Finding, Span, severity_of
from segue.core.lazy import cached_property
from segue.languages.english.lexicon import rarity
from segue.languages.english.names import Name, names_in
from segue.languages.english.quantities import Quantity, quantities_in
from segue.progress import steps

T = TypeVar("T")
_QUOTED_WORDS = 8


class Statements:
    def __init__(self, document: Document, source: str) -> None:
        self.document = document
        self.units = units_of(document, source) if len(document) else []
        self._found: dict[object, list[Any]] = {}

    def found(self, search: "Callable[[Statements], Iterable[T]]") -> list[T]:
        """For a search that two checks share."""
        if search not in self._found:
            self._found[search] = list(search(self))
        return self._found[search]

    @cached_property
    def quantities(self) -> list[list[Quantity]]:
        """Of each unit."""
        return [list(quantities_in(unit.prose)) for unit in steps(self.units)]

    @cached_property
    def names(self) -> list[list[Name]]:
        """Of each unit. Headings have capitals of their own, and so give none."""
        texts = [unit.prose * (unit.block.kind != Kind.HEADING) for unit in self.units]
        first = [list(names_in(text)) for text in steps(texts)]
        sure = {word for own in first for name in own if name.start for word in name.words}
        return [
            list(names_in(text, sure)) if text.split(" ", 1)[0].split("'")[0] in sure else own
            for text, own in zip(texts, first, strict=True)
        ]

    @cached_property
    def uses(self) -> dict[str, list[int]]:
        """For each content word's stem, the units that hold it."""
        found = defaultdict(list)
        for unit in self.units:
            for key in unit.content:
                found[key].append(unit.index)
        return dict(found)

    @cached_property
    def paragraphs(self) -> dict[int, list[Unit]]:
        found = defaultdict(list)
        for unit in self.units:
            found[unit.paragraph].append(unit)
        return dict(found)

    @cached_property
    def weights(self) -> Counter[str]:
        """How much each stem tells: a word counts if it is rare in English, and in this text."""
        forms = {key: word for unit in self.units for key, word in unit.content.items()}
        return Counter(
            {key: min(rarity(forms[key]), 6) / len(at) ** 0.5 for key, at in self.uses.items()}
        )


def finding(
    unit: Unit,
    span: tuple[int, int],
    reason: str,
    message: str,
    precision: float,
    related: Span | None = None,
) -> Finding:
    """On some characters of a unit. `precision` is how often such a finding is right."""
    return Finding(
        sentence=unit.sentence,
        span=unit.place(*span),
        reason=reason,
        message=message,
        confidence=round(precision, 3),
        severity=severity_of(precision),
        related=related,
    )


def around(unit: Unit, start: int, end: int) -> str:
    """The characters with a few words on either side, in quotation marks."""
    half = _QUOTED_WORDS // 2
    before, after = unit.text[:start].split(" "), unit.text[end:].split(" ")
    shown = " ".join(before[-half - 1 :]) + unit.text[start:end] + " ".join(after[: half + 1])
    shown = shown.replace('"', "'").strip(" .,;:")
    return f'"{"..." * (len(before) > half + 1)}{shown}{"..." * (len(after) > half + 1)}"'
