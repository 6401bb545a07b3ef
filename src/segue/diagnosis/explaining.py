"""An assessment -> its explanation: the links, the findings, and what would help."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from segue.core.assessment import Assessment
from segue.core.results import (
    COHERENT_FROM,
    UNEVEN_FROM,
    WEAK_LINK_BELOW,
    Explanation,
    Link,
    Score,
    Term,
)
from segue.diagnosis.causes import main_cause
from segue.diagnosis.diagnosing import diagnose
from segue.diagnosis.draft import Draft
from segue.diagnosis.left_out import left_out
from segue.diagnosis.moves import advised_moves, searched_moves
from segue.diagnosis.tips import tips

MAX_REASONS = 3


def explain(
    assessment: Assessment, draft: Draft, score: Score, rules: Collection[str] | None = None
) -> Explanation:
    document, findings = assessment.document, diagnose(draft, rules)
    outline = Explanation(
        **vars(score),
        sentences=document.texts,
        offsets=[(sentence.start, sentence.end) for sentence in document.sentences],
        paragraphs=[sentence.paragraph for sentence in document.sentences],
        links=[Link(score=None) for _ in document.sentences[1:]],
        positions=[(s.line, s.column) for s in document.sentences if s.line],
        parts=[s.part for s in document.sentences if s.part],
        left_out=left_out(document),
        findings=findings,
        document=document,
    )
    if score.score is None:
        return outline
    terms, strengths = assessment.terms(), assessment.link_scores()
    terms_into: defaultdict[int, list[Term]] = defaultdict(list)
    for term in terms:
        terms_into[term.sentence].append(term)
    moves = advised_moves(assessment, findings)
    # Nearly every sound text has some move that gains. Without the rules, that is all there is.
    if not moves and (score.score < UNEVEN_FROM or not draft.pair_evidence):
        moves = searched_moves(assessment, draft, findings)
    is_low, is_english = score.score < COHERENT_FROM, draft.language.code == "en"
    return replace(
        outline,
        links=[
            Link(score=strength, weak=True, reasons=_reasons(terms_into[index + 1]))
            if strength < WEAK_LINK_BELOW
            else Link(score=strength)
            for index, strength in enumerate(strengths.tolist())
        ],
        cause=main_cause(assessment, draft, score.score, findings) if is_low else None,
        tips=tips(draft, strengths, terms, findings) if is_low and is_english else [],
        moves=moves,
        total=sum(term.value for term in terms),
        terms=terms,
    )


def _reasons(terms: list[Term]) -> list[str]:
    costly = sorted((term for term in terms if term.value < 0), key=lambda term: term.value)
    reasons = list(dict.fromkeys(term.reason for term in costly if term.reason))
    return reasons[:MAX_REASONS] or ["little ties it to the sentence before"]
