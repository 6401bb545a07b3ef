"""The moves of an explanation, each with what it adds to the score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segue.core.assessment import Assessment
from segue.core.findings import Finding
from segue.core.results import Move
from segue.diagnosis.draft import Draft
from segue.ordering.moves import moves_within

MAX_MOVES = 3
_REACH = 12  # in a longer text, sentences move within this distance of a weak link
_WEAK_LINKS_TRIED = 8
_MOVES_WEIGHED = 40
_DELETING = ("off-topic", "repetition", "off-prompt")


def advised_moves(assessment: Assessment, findings: Sequence[Finding]) -> list[Move]:
    """Those of the surest findings, if the score agrees."""
    moves = [
        Move(sentence=f.sentence, length=f.length, to=f.to, gain=0.0, fix=f.fix)
        for f in sorted(findings, key=lambda finding: -finding.confidence)
        if f.to is not None
    ]
    if not moves:
        return []
    n = len(assessment.document)
    orders = np.array([range(n), *(move.apply(n) for move in moves[:MAX_MOVES])])
    before, *after = assessment.scaled(assessment.totals(orders)).tolist()
    gaining = [
        replace(m, gain=a - before) for m, a in zip(moves, after, strict=False) if a > before
    ]
    return sorted(gaining, key=lambda move: -move.gain)


def searched_moves(assessment: Assessment, draft: Draft, findings: Sequence[Finding]) -> list[Move]:
    """The moves that raise the score most, whether or not a reader would notice. A sentence that
    should go has no better place, and moving its neighbours around it mends nothing."""
    if draft.pair_evidence and any(finding.rule in _DELETING for finding in findings):
        return []
    n = draft.n
    moves = _promising_moves(assessment, draft)[: assessment.budget.moves]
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
    return [_with_fix(move, draft) for move in best[:MAX_MOVES]]


def _promising_moves(assessment: Assessment, draft: Draft) -> list[Move]:
    """Moves are found within excerpts, so that the cost stays in line with the text's length."""
    n, size = draft.n, min(draft.n, 2 * _REACH)
    weakest = np.argsort(assessment.link_scores(), kind="stable")[:_WEAK_LINKS_TRIED]
    promising: dict[Move, float] = {}
    for start in np.unique(np.clip(weakest - _REACH, 0, n - size)).tolist():
        local = [move for move in moves_within(size) if _stays_in_stretch(move, start, draft)]
        orders = np.array([range(size), *(move.apply(size) for move in local)])
        totals = assessment.rough_totals(orders + start)
        gains = (totals[1:] - totals[0]) * size / n  # totals are means
        for index in np.argsort(-gains, kind="stable")[:_MOVES_WEIGHED]:
            own = local[index]
            move = replace(own, sentence=own.sentence + start, to=own.to + start)
            promising[move] = assessment.move_strength(move, gains[index])
    return sorted(promising, key=promising.__getitem__, reverse=True)


def _stays_in_stretch(move: Move, offset: int, draft: Draft) -> bool:
    first, last = sorted((move.sentence + offset, move.to + offset))
    return last + move.length <= draft.stretches[first].stop


def _with_fix(move: Move, draft: Draft) -> Move:
    start, stop = move.sentence, move.sentence + move.length
    place = move.to if move.to < start else move.to + move.length
    joins_next = place == draft.stretches[start].start
    title = f"Move it {'before' if joins_next else 'after'} {draft.quote(place - (not joins_next))}"
    return replace(move, fix=draft.editor.move(title, start, stop, place, joins_next))
