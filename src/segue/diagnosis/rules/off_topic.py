"""`off-topic`: a sentence or a paragraph that belongs nowhere in the text."""

from collections.abc import Iterator

from segue.core.findings import Finding, severity_of
from segue.diagnosis.draft import Draft
from segue.diagnosis.rule import Rank, Rule
from segue.diagnosis.strays import FOREIGN, strays
from segue.languages.world import MEASURED


def _check(draft: Draft) -> Iterator[Finding]:
    foreign = {draft.paragraphs[start]: confidence for (start,), confidence in FOREIGN.found(draft)}
    for own, confidence in foreign.items():
        yield _finding(draft, own, "paragraph", confidence)
    for index, home, confidence in draft.once(strays):
        if home is None and foreign.get(draft.paragraphs[index], 0) < confidence:
            yield _finding(draft, range(index, index + 1), "sentence", confidence)


def _finding(draft: Draft, own: range, unit: str, confidence: float) -> Finding:
    return Finding(
        sentence=own.start,
        length=len(own),
        reason="does not seem to belong here",
        message=f"Nothing around this {unit} is about its subject, so the reader loses the "
        "thread. Say why it matters here, or cut it.",
        confidence=confidence,
        severity=severity_of(confidence),
        span=draft.span(own.start, own.stop),
        fix=draft.editor.deletion(f"Delete the {unit}", own.start, own.stop),
    )


RULE = Rule(
    id="off-topic",
    summary="A sentence or a paragraph belongs nowhere in the text.",
    check=_check,
    aspect="topic",
    rank=Rank.SENTENCE,
    needs="light",
    languages=MEASURED,
)
