"""The group `source`: where in the record's source each sentence of a summary comes from."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from segue.annotation.annotator import segment
from segue.annotation.normalise import normalise
from segue.core.arrays import Columns, Floats, Ints
from segue.core.errors import SegueError
from segue.pretrained.word_pieces import split_pieces
from segue.reading.record import Record
from segue.signals.encoder import MAX_ENCODED_PIECES
from segue.signals.group import Arrangement, Evidence, Group, Signal, Stored
from segue.signals.overlap import CONTENT_ABOVE, Overlap

MAX_ALIGNED_PAIRS = 5_000_000
FOREIGN = "the source is not this summary's: it has hardly any of the summary's content words"


class Alignment(NamedTuple):
    places: Ints
    """For each sentence, the source sentence that holds most of it."""
    held: float
    """The share of the summary's content words, by rarity, that the source has anywhere."""


class Source(Group[Alignment | None]):
    """Each signal is a fault, 0 or 1.

    Settings: the encoder's `row`, for its word pieces; and `least_held`, below which the source is
    taken for that of another text.
    """

    signals: ClassVar = dict.fromkeys(
        ("source gap", "source broken", "source goes back"), Signal(-1, of_link=False)
    )

    def __init__(self, settings: Mapping[str, Any], model: Stored) -> None:
        super().__init__(settings, model)
        self._rarity = model.arrays["rarity"]

    def read(self, evidence: Evidence) -> Alignment | None:
        if not (texts := segment(Record(text=evidence.record.source or ""), self.language).texts):
            return None
        source, _ = split_pieces(list(map(normalise, texts)), MAX_ENCODED_PIECES, self.row)
        own = np.unique(np.concatenate([ids[1:-1] for ids in evidence.encoded.pieces]))
        own = own[self._rarity[own] > CONTENT_ABOVE]
        is_held = np.isin(own, np.concatenate(source))
        held = np.average(is_held, weights=self._rarity[own]) if len(own) else 1
        return Alignment(align(evidence.encoded.pieces, source, self._rarity), float(held))

    def is_foreign(self, evidence: Evidence) -> bool:
        alignment = evidence.of(self)
        return alignment is not None and alignment.held < self.settings.get("least_held", 0)

    def warnings(self, evidence: Evidence) -> list[str]:
        return [FOREIGN] * self.is_foreign(evidence)

    def values(self, orders: Arrangement) -> Columns:
        if (alignment := orders.evidence.of(self)) is None:
            return dict.fromkeys(self.signals, np.full(orders.orders.shape, np.nan))
        steps = np.diff(alignment.places[orders.orders], axis=1, prepend=-1)
        gaps = 1.0 * ((steps != 1) & (np.arange(steps.shape[1]) > 0))
        return {
            "source gap": gaps,
            "source broken": np.broadcast_to(gaps.max(axis=1, keepdims=True), gaps.shape),
            "source goes back": 1.0 * (steps < 0),
        }

    def words(self, written: Arrangement, signal: str, place: int) -> str:
        goes_back = signal == "source goes back" and written.values(["source"])[signal][0, place]
        return "goes back in the source" if goes_back else ""


def align(summary: Sequence[Ints], source: Sequence[Ints], rarity: Floats) -> Ints:
    if len(summary) * len(source) > MAX_ALIGNED_PAIRS:
        raise SegueError(
            f"{len(summary):,} sentences against a source of {len(source):,} are over the limit "
            f"of {MAX_ALIGNED_PAIRS:,} pairs to align"
        )
    overlap = Overlap([*source, *summary], rarity)
    candidates = np.arange(len(source))
    places = []
    for sentence in range(len(source), len(source) + len(summary)):
        pairs = np.column_stack([candidates, np.full(len(source), sentence)])
        places.append(overlap.features(pairs)[1].mean(axis=1).argmax())
    return np.array(places)
