"""`scattered-topic`: a subject that returns far from where it was dealt with."""

from collections.abc import Iterator

from segue.core.findings import Finding, severity_of
from segue.diagnosis.draft import Draft
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.strays import strays


def _check(draft: Draft) -> Iterator[Finding]:
    for index, home, confidence in draft.once(strays):
        if home is not None:
            quoted, may_move = draft.quote(home), draft.stretches[home] == draft.stretches[index]
            place = home + 1 if draft.texts[home].endswith(".") else home
            title = f"Move it {'after' if place > home else 'before'} {quoted}"
            yield Finding(
                sentence=index,
                reason=f"belongs with sentence {home + 1}",
                message=f"This interrupts here, and its subject is dealt with at {quoted} Move it "
                "there, or say why it comes up now.",
                confidence=confidence,
                severity=severity_of(confidence),
                span=draft.span(index),
                related=draft.span(home),
                fix=draft.editor.move(title, index, index + 1, place, place == home)
                if may_move
                else None,
            )


RULE = Rule(
    id="scattered-topic",
    summary="A subject returns far from where it was dealt with.",
    check=_check,
    aspect="topic",
    rank=Rank.SENTENCE,
    needs="light",
)
