"""`non-sequitur`: a sentence that does not follow, in a passage where little does."""

from collections.abc import Iterator

from scipy.special import expit

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.rule import Rank, Rule

_AROUND, _WEIGHT_AROUND = 4, 1.5
_LOOSEST_SOUND = -7.3  # set by the false alarms on development text
_FEWEST_WORDS = 4


def _is_judged(draft: Draft, index: int) -> bool:
    """Speech, list items and lead-ins often follow nothing, and no reader minds."""
    return (
        draft.gaps[index] <= Gap.PARAGRAPH
        and not (draft.quoted[index] or draft.in_list[index] or draft.texts[index].endswith(":"))
        and len(draft.words[index]) >= _FEWEST_WORDS
    )


def _check(draft: Draft) -> Iterator[Finding]:
    """One weak link alone is as often a limit of the model as a fault of the text."""
    if not draft.context:
        return
    links = draft.context.link_values()
    for index in range(1, draft.n):
        near = links[max(index - _AROUND, 0) : index + _AROUND + 1]
        value = links[index] + _WEIGHT_AROUND * (near.sum() - links[index]) / len(near)
        if value < _LOOSEST_SOUND and _is_judged(draft, index):
            yield Finding(
                sentence=index,
                reason=f"does not follow from sentence {index}",
                message="This does not follow from what comes before. Say how the two connect.",
                confidence=round(float(expit((_LOOSEST_SOUND - value) / 2)), 3),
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
)
