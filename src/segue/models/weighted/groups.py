"""The groups of signals that a `model.json` may name, and a model's own, side by side."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self, cast

import numpy as np

from segue.core.document import Document
from segue.core.errors import SetupError
from segue.models.storage import ModelState
from segue.reading.record import Record
from segue.signals.cohesion import Cohesion
from segue.signals.consistency import Consistency
from segue.signals.context.group import Context
from segue.signals.encoder import Encoded
from segue.signals.group import Evidence, Group
from segue.signals.mentions import Mentions
from segue.signals.pairs.group import Pairs
from segue.signals.pooled import Pooled
from segue.signals.prompt.group import Prompt
from segue.signals.repetition import Repetition
from segue.signals.sentences import Sentences
from segue.signals.source import Source
from segue.signals.structure import Paragraphs, Structure

GROUPS: dict[str, type[Group[Any]]] = {
    "pairs": Pairs,
    "cohesion": Cohesion,
    "mentions": Mentions,
    "repetition": Repetition,
    "paragraphs": Paragraphs,
    "consistency": Consistency,
    "context": Context,
    "pooled": Pooled,
    "structure": Structure,
    "sentences": Sentences,
    "source": Source,
    "prompt": Prompt,
}


class Groups(dict[str, Group[Any]]):
    """Every model has `pairs`, whose encoder serves the others too."""

    @classmethod
    def of(cls, state: ModelState) -> Self:
        named = state.settings["groups"]
        if unknown := sorted(named.keys() - GROUPS.keys()):
            raise SetupError(f"this release has no group of signals {unknown[0]!r}. Upgrade Segue")
        return cls({name: GROUPS[name](settings, state) for name, settings in named.items()})

    @property
    def pairs(self) -> Pairs:
        return cast(Pairs, self["pairs"])

    def changed(self, name: str, **attributes: Any) -> Self:
        """For training, which tries heads and probes that did not see a text."""
        vars(group := copy(self[name])).update(attributes)
        return type(self)(self | {name: group})

    def encode(self, documents: Sequence[Document]) -> list[Encoded]:
        encoded = self.pairs.encoder.encode([text for d in documents for text in d.texts])
        ends = np.cumsum([len(document) for document in documents]).tolist()
        return [
            encoded.select(range(end - len(d), end)) for d, end in zip(documents, ends, strict=True)
        ]

    def evidence(
        self, documents: Sequence[Document], records: Sequence[Record] = ()
    ) -> list[Evidence]:
        own = records or [Record(document=document) for document in documents]
        parts = zip(documents, own, self.encode(documents), strict=True)
        return [Evidence(self, *each) for each in parts]
