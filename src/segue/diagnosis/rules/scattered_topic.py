"""`scattered-topic`: a subject that returns far from where it was dealt with."""

from collections.abc import Iterator

import numpy as np

from segue.core.findings import Finding, severity_of
from segue.diagnosis.draft import Draft
from segue.diagnosis.links import pair_signs
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.strays import strays


def _check(draft: Draft) -> Iterator[Finding]:
    for index, home, confidence in draft.once(strays):
        if home is not None and not draft.is_story:
            place = _best_place(draft, index, home)
            title = f"Move it after {draft.quote(place - 1)}"
            may_move = draft.stretches[home] == draft.stretches[index]
            yield Finding(
                sentence=index,
                reason=f"belongs with sentence {home + 1}",
                message=f"This interrupts here. Its subject is dealt with at {draft.quote(home)} "
                "Move it there, or say why it comes up now.",
                confidence=confidence,
                severity=severity_of(confidence),
                span=draft.span(index),
                related=draft.span(home),
                fix=draft.editor.move(title, index, index + 1, place, False) if may_move else None,
                to=place - (place > index) if may_move else None,
            )


def _best_place(draft: Draft, index: int, home: int) -> int:
    """The gap near `home` where it follows best, and leads best to what comes next."""
    own = draft.paragraphs[home]
    places = np.arange(max(own.start + 1, home - 1), min(own.stop, home + 2) + 1)
    moved = np.full(len(places), index)
    into, out, parted = pair_signs(
        draft, np.array([places - 1, moved, places - 1]), np.array([moved, places, places])
    )["follows"]
    return int(places[np.argmax(into + (out - parted) * (places < own.stop))])


RULE = Rule(
    id="scattered-topic",
    summary="A subject returns far from where it was dealt with.",
    check=_check,
    aspect="topic",
    rank=Rank.SENTENCE,
    needs="light",
)
