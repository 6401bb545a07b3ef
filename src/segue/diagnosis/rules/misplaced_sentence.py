"""`misplaced-sentence`: a sentence that reads better elsewhere."""

from collections.abc import Iterator

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search
from segue.diagnosis.placements import Placement, advice, context_features, may_move, table_features
from segue.diagnosis.rule import Rank, Rule

REACH = 10


def _placements(draft: Draft) -> Iterator[Placement]:
    for index in range(draft.n):
        stretch = draft.stretches[index]
        if len(draft.paragraphs[index]) == 1:
            continue
        first, last = max(stretch.start, index - REACH), min(stretch.stop, index + 1 + REACH)
        for place in (*range(first, index), *range(index + 2, last + 1)):
            gap = int(draft.gaps[place])
            if place > stretch.start:
                yield Placement(index, index + 1, place, Gap.SPACE, gap)
            if place < stretch.stop and (gap or place == stretch.start):
                yield Placement(index, index + 1, place, gap, Gap.SPACE)


SEARCH = Search("misplaced-sentence", _placements, table_features, context_features)


def _check(draft: Draft) -> Iterator[Finding]:
    for placement, confidence in SEARCH.found(draft):
        if may_move(draft, placement):
            yield advice(draft, placement, confidence, "sentence")


RULE = Rule(
    id=SEARCH.rule,
    summary="A sentence reads better elsewhere.",
    check=_check,
    aspect="order",
    severity="suggestion",
    rank=Rank.SENTENCE,
    needs="light",
)
