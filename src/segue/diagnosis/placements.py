"""Other places for a sentence or a paragraph: the evidence on each, and the advice to go there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segue.core.arrays import Floats
from segue.core.blocks import Kind
from segue.core.findings import Finding
from segue.core.results import Move
from segue.diagnosis.draft import Draft
from segue.diagnosis.links import (
    Junction,
    changed_links,
    junction_features,
    pair_signs,
    sentence_features,
    usual_link,
    written,
)

_PASSED_AT_MOST = 12


class Placement(NamedTuple):
    """The sentences from `sentence` to `stop` go into the gap before `place`."""

    sentence: int
    stop: int
    place: int
    gap_before: int
    gap_after: int

    @property
    def move(self) -> Move:
        length = self.stop - self.sentence
        to = self.place - length * (self.place > self.sentence)
        return Move(sentence=self.sentence, length=length, to=to, gain=0.0)


def junctions(draft: Draft, placements: Sequence[Placement]) -> dict[str, Junction]:
    """The three links that a move breaks, and the three that it makes."""
    start, stop, place, gap_before, gap_after = np.array(placements).T
    is_one = stop - start == 1
    closed = np.maximum(draft.gaps[start], draft.gaps[stop])
    return {
        "old start": written(draft, start),
        "old end": written(draft, stop),
        "parted": written(draft, place),
        "closed": Junction(start - 2, start - 1, closed, stop, stop + 1),
        "new start": Junction(
            place - 2, place - 1, gap_before, start, np.where(is_one, place, start + 1)
        ),
        "new end": Junction(
            np.where(is_one, place - 1, stop - 2), stop - 1, gap_after, place, place + 1
        ),
    }


def table_features(draft: Draft, placements: Sequence[Placement]) -> dict[str, Floats]:
    start, stop, place = np.array(placements).T[:3]
    goes_on = place > start
    distance = np.where(goes_on, place - stop, start - place)
    steps = np.arange(_PASSED_AT_MOST)
    passed = np.where(goes_on[:, None], stop[:, None] + steps, start[:, None] - 1 - steps)
    passed = np.where(steps < distance[:, None], passed, -1)
    moved = np.broadcast_to(start[:, None], passed.shape)
    leads = pair_signs(draft, np.array([passed, moved]), np.array([moved, passed]))["lead"]
    precedence = (leads[0] - leads[1]).sum(axis=1) * np.where(goes_on, 1, -1)
    return {
        **junction_features(draft, junctions(draft, placements)),
        **sentence_features(draft, "moved", start),
        **sentence_features(draft, "left behind", stop),
        **sentence_features(draft, "pushed on", place),
        **sentence_features(draft, "old lead", start - 1),
        **sentence_features(draft, "new lead", place - 1),
        **sentence_features(draft, "moved last", stop - 1),
        **usual_link(draft, start),
        **_introductions(draft, placements),
        "precedence": precedence / np.sqrt(np.minimum(distance, _PASSED_AT_MOST)),
        "goes on": 1.0 * goes_on,
        "distance": np.log(distance),
        "swap": 1.0 * (distance == 1),
        "size": np.log(stop - start),
    }


def _introductions(draft: Draft, placements: Sequence[Placement]) -> dict[str, Floats]:
    """The things whose first mention a move changes, counted by whether the new first mention
    introduces its thing where the old one took it as known, or the other way round."""
    counts = np.zeros((len(placements), 3))
    for row, (start, stop, place, _, _) in enumerate(placements):
        own, passed = range(start, stop), range(min(place, stop), max(place, start))
        for key in set[str]().union(*(draft.cues[index].offers for index in own)):
            mentions = draft.mentions[key]
            other = next((index for index in mentions if index not in own), -1)
            if other in passed and not key.startswith("="):
                first = next(index for index in own if key in draft.cues[index].offers)
                leans, other_leans = (
                    any(need.key == key for need in draft.cues[i].needs) for i in (first, other)
                )
                counts[row, 1 + (leans - other_leans) * (1 if place > start else -1)] += 1
    return dict(zip(("spoils", "changes", "mends"), np.log1p(counts.T), strict=True))


def context_features(draft: Draft, placement: Placement) -> dict[str, float]:
    """A move gives three sentences another predecessor, and only they are read again."""
    start, stop, place, _, _ = placement
    moved, end = range(start, stop), draft.sections[start].stop
    ending = tuple(map(draft.shown, moved[-2:]))
    old = draft.lead_in(start)
    if place < end:
        new = draft.lead_in(place, moved)
    else:
        new = (*draft.lead_in(place - 1, moved)[-1:], draft.shown(place - 1))
    with_it = [ending if len(moved) > 1 else (*lead, *ending) for lead in (old, new)]
    changes = {
        "moved": (start, old, new),
        "left behind": (stop, with_it[0], old) if stop < end else None,
        "pushed on": (place, new, with_it[1]) if place < end else None,
    }
    gaps = {name: link.gap[0] for name, link in junctions(draft, [placement]).items()}
    return changed_links(draft, changes) | {
        f"{name}: gap": float(gap > 0) for name, gap in gaps.items()
    }


def may_move(draft: Draft, placement: Placement) -> bool:
    """A lead-in stays with what it leads to, and someone else's words stay in their order."""
    start, stop, place, _, _ = placement
    leads_in = (at > 0 and draft.texts[at - 1].endswith(":") for at in (start, stop, place))
    return not any(leads_in) and draft.document.block_of(start).kind != Kind.QUOTE


def advice(draft: Draft, placement: Placement, confidence: float, unit: str) -> Finding:
    start, stop, place, gap_before, gap_after = placement
    stretch = draft.stretches[start]
    joins_next = place == stretch.start or gap_before > gap_after
    side, neighbour = ("before", place) if joins_next else ("after", place - 1)
    quoted = draft.quote(neighbour)
    return Finding(
        sentence=start,
        length=stop - start,
        reason=f"reads better {side} sentence {neighbour + 1}",
        message=f"This {unit} breaks the flow here. It reads better {side} {quoted}",
        confidence=confidence,
        span=draft.span(start, stop),
        related=draft.span(neighbour),
        fix=draft.editor.move(f"Move it {side} {quoted}", start, stop, place, joins_next),
        to=placement.move.to,
    )
