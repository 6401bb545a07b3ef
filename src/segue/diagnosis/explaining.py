"""An assessment -> its explanation: the links, the weak ones' reasons, and moves that help."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from segue.core.arrays import Floats
from segue.core.assessment import Assessment
from segue.core.results import Explanation, Link, Move, Score, Term
from segue.diagnosis.left_out import left_out
from segue.ordering.moves import moves_within

MAX_REASONS, MAX_MOVES = 3, 3
_REACH = 12  # in a longer text, sentences move within this distance of a weak link
_WEAK_LINKS_TRIED = 8
_MOVES_WEIGHED = 40


def explain(assessment: Assessment, score: Score) -> Explanation:
    document = assessment.document
    outline = Explanation(
        **vars(score),
        sentences=document.texts,
        offsets=[(sentence.start, sentence.end) for sentence in document.sentences],
        paragraphs=[sentence.paragraph for sentence in document.sentences],
        links=[Link(score=None) for _ in document.sentences[1:]],
        positions=[(s.line, s.column) for s in document.sentences if s.line],
        left_out=left_out(document),
        document=document,
    )
    if score.score is None:
        return outline
    terms, strengths = assessment.terms(), assessment.link_scores()
    findings = assessment.findings()
    terms_into: defaultdict[int, list[Term]] = defaultdict(list)
    for term in terms:
        terms_into[term.sentence].append(term)
    return replace(
        outline,
        links=[
            Link(score=strength, weak=True, reasons=_reasons(terms_into[index + 1]))
            if strength < assessment.weak_link_below
            else Link(score=strength)
            for index, strength in enumerate(strengths.tolist())
        ],
        findings=findings,
        moves=_best_moves(assessment, strengths),
        total=sum(term.value for term in terms),
        terms=terms,
    )


def _reasons(terms: list[Term]) -> list[str]:
    costly = sorted((term for term in terms if term.value < 0), key=lambda term: term.value)
    reasons = list(dict.fromkeys(term.reason for term in costly if term.reason))
    return reasons[:MAX_REASONS] or ["little ties it to the sentence before"]


def _best_moves(assessment: Assessment, strengths: Floats) -> list[Move]:
    """Moves are found within excerpts, so that the cost stays in line with the text's length."""
    n = len(assessment.document)
    size = min(n, 2 * _REACH)
    weakest = np.argsort(strengths, kind="stable")[:_WEAK_LINKS_TRIED]
    local = moves_within(size)
    orders = np.array([range(size), *(move.apply(size) for move in local)])
    promising: dict[Move, float] = {}
    for start in np.unique(np.clip(weakest - _REACH, 0, n - size)).tolist():
        totals = assessment.rough_totals(orders + start)
        gains = (totals[1:] - totals[0]) * size / n  # totals are means
        for index in np.argsort(-gains, kind="stable")[:_MOVES_WEIGHED]:
            own = local[index]
            move = replace(own, sentence=own.sentence + start, to=own.to + start)
            promising[move] = assessment.move_strength(move, gains[index])
    moves = sorted(promising, key=promising.__getitem__, reverse=True)[: assessment.budget.moves]
    totals = assessment.totals(np.array([range(n), *(move.apply(n) for move in moves)]))
    scores = assessment.scaled(totals)
    merits = np.array(
        [assessment.move_strength(m, t - totals[0]) for m, t in zip(moves, totals[1:], strict=True)]
    )
    best: list[Move] = []
    for index in np.argsort(-merits, kind="stable")[: np.sum(merits > 0)].tolist():
        move = replace(moves[index], gain=float(scores[index + 1] - scores[0]))
        is_new = all((move.sentence, move.length) != (b.sentence, b.length) for b in best)
        if is_new and 0 < move.gain <= (best[-1].gain if best else 1):
            best.append(move)
    return best[:MAX_MOVES]
