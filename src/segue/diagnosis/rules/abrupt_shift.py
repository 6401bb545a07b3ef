"""`abrupt-shift`: the subject changes with no transition, and does not come back."""

from collections.abc import Iterator

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.shifts import SHIFTS
from segue.languages.world import MEASURED


def _check(draft: Draft) -> Iterator[Finding]:
    for (index,), confidence in SHIFTS.found(draft):
        remedy = "Add a transition" + " or a heading" * bool(draft.gaps[index])
        remedy += ", or start a new paragraph" * (not draft.gaps[index])
        yield Finding(
            sentence=index,
            reason=f"changes the subject of sentence {index}",
            message=f"The subject changes here without warning. {remedy}.",
            confidence=confidence,
            span=draft.span(index),
            related=draft.span(index - 1),
            fix=draft.editor.paragraph_break("Start a new paragraph here", index),
        )


RULE = Rule(
    id=SHIFTS.rule,
    summary="The subject changes with no transition.",
    check=_check,
    aspect="flow",
    severity="suggestion",
    rank=Rank.LINK,
    needs="light",
    languages=MEASURED,
)
