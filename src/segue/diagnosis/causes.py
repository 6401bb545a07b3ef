"""The main cause of a low score, also where no one sentence is at fault."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from segue.core.assessment import Assessment
from segue.core.findings import Cause, Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.rules import all_rules
from segue.ordering.consensus import consensus_tables
from segue.ordering.search import best_orders

_LONGEST_REORDERED = 60
_CLEAR_GAIN = 0.2
_SENTENCES_A_FINDING = 15  # with fewer findings than this allows, they are not the main cause
_GENERAL = {
    "repetition": "The same words and phrases keep coming back.",
    "wording": "The wording is hard to follow, or unlike that of edited prose.",
    "reference": "People and things are spoken of before they are introduced.",
    "consistency": "The text disagrees with itself.",
    "topic": "The sentences are about different things, with little to join them.",
}


def main_cause(
    assessment: Assessment, draft: Draft, score: float, findings: Sequence[Finding]
) -> Cause:
    if (costliest := assessment.costliest_aspect()) == "relevance":
        return Cause(aspect="relevance", message="The reply does little to answer its prompt.")
    aspects = Counter(all_rules()[finding.rule].aspect for finding in findings)
    commonest, count = aspects.most_common(1)[0] if aspects else ("", 0)
    is_explained = count * _SENTENCES_A_FINDING >= draft.n
    if costliest == "consistency" and aspects[costliest]:  # one such fault is cause enough
        commonest, count, is_explained = costliest, aspects[costliest], True
    if commonest not in ("repetition", "wording", "consistency") or not is_explained:
        order, better = _better_order(assessment, draft)
        if better >= score + _CLEAR_GAIN and not _is_advised(order, findings):
            return Cause(
                aspect="order",
                message=f"The sentences are out of order: in another, they score {better:.2f}.",
                order=order,
                fix=draft.editor.reordering("Put the sentences in that order", order),
            )
    if is_explained:
        own = [finding for finding in findings if all_rules()[finding.rule].aspect == commonest]
        surest = max(own, key=lambda finding: finding.confidence)
        others = f", and {count - 1} more like it" * (count > 1)
        return Cause(
            aspect=commonest, message=f"Sentence {surest.sentence + 1}: {surest.reason}{others}."
        )
    return Cause(
        aspect=costliest, message=_GENERAL.get(costliest) or _loose_links(assessment, draft)
    )


def _better_order(assessment: Assessment, draft: Draft) -> tuple[list[int], float]:
    """The tables' best order of each stretch, and the score that it gets."""
    order = list(range(draft.n))
    if draft.n > _LONGEST_REORDERED:
        return order, 0.0
    tables = assessment.tables()
    for stretch in dict.fromkeys(draft.stretches):
        if len(stretch) > 1:
            own = tables if len(stretch) == draft.n else tables.grouped([[i] for i in stretch])
            best = best_orders(consensus_tables(own) if assessment.tables_are_odds else own)[0]
            order[stretch.start : stretch.stop] = (best + stretch.start).tolist()
    return order, float(assessment.scaled(assessment.totals(np.array([order])))[0])


def _is_advised(order: list[int], findings: Sequence[Finding]) -> bool:
    """Whether one finding's move gives that order."""
    return any(
        order[f.to : f.to + f.length] == list(range(f.sentence, f.sentence + f.length))
        and (rest := order[: f.to] + order[f.to + f.length :]) == sorted(rest)
        for f in findings
        if f.to is not None
    )


def _loose_links(assessment: Assessment, draft: Draft) -> str:
    strengths = assessment.link_scores()
    weakest = int(np.argmin(strengths + (draft.gaps[1:-1] >= Gap.BLOCK))) + 1
    if draft.n == 2:
        return "Little leads from the first sentence to the second."
    return (
        "The sentences seldom pick up what the one before has said. "
        f"The loosest step is from sentence {weakest} to {weakest + 1}."
    )
