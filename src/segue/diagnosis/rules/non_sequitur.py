"""`non-sequitur`: a sentence that does not follow, in a short text where little does."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, logit

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.rule import Rank, Rule
from segue.models.calibration import TYPICAL_SCORE

_AROUND, _WEIGHT_AROUND = 4, 0.75
_LOOSE_TEXT, _LOOSE_LINK = -2.2, -3.0  # set by false alarms on development text and terse manuals
_LONGEST = 40  # sentences; a longer text is hardly ever that loose, and slow to read whole
_FEWEST_WORDS = 4


def _is_judged(draft: Draft, index: int) -> bool:
    """Speech, list items and lead-ins often follow nothing, and no reader minds."""
    return (
        draft.gaps[index] <= Gap.PARAGRAPH
        and not (draft.quoted[index] or draft.in_list[index] or draft.texts[index].endswith(":"))
        and len(draft.words[index]) >= _FEWEST_WORDS
    )


def _check(draft: Draft) -> Iterator[Finding]:
    """In a sound text, a weak link is more often terse writing or jargon than a fault."""
    if not draft.context or not 1 < draft.n <= _LONGEST:
        return
    links = np.append(0, logit(draft.evidence.link_scores()) - logit(TYPICAL_SCORE))
    if links[1:].mean() > _LOOSE_TEXT:
        return
    for index in range(1, draft.n):
        near = links[max(index - _AROUND, 0) : index + _AROUND + 1]
        value = links[index] + _WEIGHT_AROUND * (near.sum() - links[index]) / len(near)
        if value < _LOOSE_LINK and _is_judged(draft, index):
            yield Finding(
                sentence=index,
                reason=f"does not follow from sentence {index}",
                message="This does not follow from what comes before. Say how the two connect.",
                confidence=round(float(expit((_LOOSE_LINK - value) / 2)), 3),
                span=draft.span(index),
                related=draft.span(index - 1),
            )


RULE = Rule(
    id="non-sequitur",
    summary="A sentence does not follow from what comes before.",
    check=_check,
    aspect="flow",
    severity="suggestion",
    rank=Rank.VAGUE,
    needs="default",
)
