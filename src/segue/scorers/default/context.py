"""The language model's view of a document, as the rules ask for it."""

from collections.abc import Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.core.document import Document
from segue.core.evidence import Passage
from segue.core.lazy import cached_property
from segue.pretrained.decoder.run import OPENING_TOKENS, Chain, Segment
from segue.scorers.default.places import places_of
from segue.scorers.default.reading import Reader, Reading

_SENTENCES_AT_ONCE = 32


class DocumentContext:
    def __init__(self, reader: Reader, document: Document) -> None:
        self._reader, self._document = reader, document

    def signs(self, sentences: Sequence[int]) -> dict[str, Floats]:
        asked = [self._asked[index] for index in sentences]
        rows = [
            _signs(reading)
            for at in range(0, len(asked), _SENTENCES_AT_ONCE)
            for reading in self._reader.read(asked[at : at + _SENTENCES_AT_ONCE])
        ]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    def log_probabilities(self, passages: Sequence[Passage]) -> list[Floats]:
        return [
            values
            for at in range(0, len(passages), _SENTENCES_AT_ONCE)
            for values in self._read(passages[at : at + _SENTENCES_AT_ONCE])
        ]

    def _read(self, passages: Sequence[Passage]) -> list[Floats]:
        chains = [self._chains(passage) for passage in passages]
        read = iter(self._reader.model.read([chain for own in chains for chain in own]))
        return [
            np.array([next(read).log_probabilities.sum() for _ in own], float) for own in chains
        ]

    def _chains(self, passage: Passage) -> list[Chain]:
        segments = [self._reader.model.clipped(f" {piece}") for piece in passage]
        return [(self._reader.lead, *segments[: at + 1]) for at in range(len(segments))]

    @cached_property
    def _asked(self) -> list[tuple[Chain, Segment | None]]:
        sentences = list(map(self._reader.tokens, self._document.texts))
        return self._reader.asked(sentences, places_of(self._document))


def _signs(reading: Reading) -> dict[str, float]:
    read, alone = reading.in_context.log_probabilities, reading.alone.log_probabilities
    gains, is_new = read - alone, reading.is_new
    opening = slice(OPENING_TOKENS)
    after_parent = reading.after_parent.log_probabilities[opening]
    surprise = reading.in_context.expected - read
    return {
        "gain": float(np.arcsinh(gains @ is_new / 5)),
        "copying": float(np.arcsinh(gains @ (1 - is_new) / 5)),
        "opening gain": float(np.arcsinh(gains[opening].sum() / 5)),
        "parent's gain": float(np.arcsinh((after_parent - alone[opening]).sum() / 5)),
        "likelihood": float(read.mean()),
        "surprise": float(surprise.sum() / np.sqrt(len(read))),
    }
