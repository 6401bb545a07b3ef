"""Would the language model rather have read other words here? It confirms a suspected slip."""

import math
from collections.abc import Callable, Iterator

from segue.consistency.statements import Statements
from segue.consistency.suspects import Suspect
from segue.core.findings import SUGGESTION_FROM, WARNING_FROM, Finding
from segue.diagnosis.draft import Draft
from segue.diagnosis.judging import Search

_WORTH_READING = 0.02
_WORDS_BEFORE, _WORDS_AFTER = 25, 8


def preference(draft: Draft, suspect: Suspect) -> dict[str, float]:
    """For the other words over those written, after the sentence that holds the other words."""
    (start, end), text = suspect.span, suspect.unit.text
    lead = [suspect.other.text[:300], *draft.lead_in(suspect.sentence)[-1:]]
    opening = " ".join(text[:start].split(" ")[-_WORDS_BEFORE:])
    *whole, part = opening.split(" ")  # a word that it is part of is read in one piece
    tail, _, rest = text[end:].partition(" ")
    before = (*dict.fromkeys(lead), *filter(None, [" ".join(whole)]))
    after = " ".join(rest.split()[:_WORDS_AFTER]) or "The"
    options = [
        part + own + tail
        for own in (text[start:end], suspect.other.text[slice(*suspect.other_span)])
    ]
    passages = [(*before, *pieces) for own in options for pieces in ([own], [own, after])]
    written, goes_on, other, would_go_on = draft.log_probabilities(passages)
    return {
        "odds": suspect.odds,
        "written": max(written, -25) / 3,
        "other": max(other, -15) / 3,
        "other is expected": math.exp(other / 2),
        "rest": math.asinh(would_go_on - goes_on),
    }


def second_opinion(
    rule: str, suspects: Callable[[Statements], Iterator[Suspect]]
) -> Search[Suspect]:
    """On the suspects that the wording alone leaves in doubt. A table is no text to read."""

    def doubtful(draft: Draft) -> Iterator[Suspect]:
        own = (
            s for s in draft.statements.found(suspects) if _WORTH_READING <= s.chance < WARNING_FROM
        )
        return (s for s in own if s.unit.block.is_prose and s.other.block.is_prose)

    return Search(rule, doubtful, context=preference)


def with_second_opinion(
    draft: Draft, search: Search[Suspect], findings: Iterator[Finding]
) -> Iterator[Finding]:
    least = WARNING_FROM if search.is_fitted(draft) else SUGGESTION_FROM
    yield from (finding for finding in findings if finding.confidence >= least)
    yield from (suspect.finding(confidence) for suspect, confidence in search.found(draft))
