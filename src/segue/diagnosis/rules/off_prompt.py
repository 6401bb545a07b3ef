"""`off-prompt`: a reply that is about something else than its prompt, or only repeats it."""

from collections.abc import Iterator

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.rule import Rank, Rule
from segue.languages.english.requests import REFUSAL

_OFF_BELOW = 0.15
_FEWEST_WORDS = 6  # a name or a number may be the right answer, which reading cannot tell


def _check(draft: Draft) -> Iterator[Finding]:
    if not draft.evidence.relevance:
        return
    chance, is_echo = draft.evidence.relevance()
    is_statement = sum(map(len, draft.words)) >= _FEWEST_WORDS and not REFUSAL.search(
        draft.texts[0]
    )
    if is_echo:
        reason, message = "repeats the prompt", "The reply repeats the prompt. Answer it instead."
    elif chance < _OFF_BELOW and is_statement:
        reason = "does not take up the prompt"
        message = "The reply does not take up what was asked. Answer that, or say why not."
    else:
        return
    yield Finding(
        sentence=0, reason=reason, message=message, confidence=1 - chance, span=draft.span(0)
    )


RULE = Rule(
    id="off-prompt",
    summary="A reply is about something else than its prompt.",
    check=_check,
    aspect="relevance",
    rank=Rank.PLAIN,
    needs="default",
)
