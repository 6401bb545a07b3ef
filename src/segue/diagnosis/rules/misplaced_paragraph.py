"""`misplaced-paragraph`: a paragraph that reads better elsewhere in its section."""

from collections.abc import Iterator

from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search
from segue.diagnosis.placements import Placement, advice, context_features, may_move, table_features
from segue.diagnosis.rule import Rank, Rule

REACH = 6  # paragraphs


def _placements(draft: Draft) -> Iterator[Placement]:
    for stretch in dict.fromkeys(draft.stretches):
        edges = [place for place in range(stretch.start, stretch.stop + 1) if draft.gaps[place]]
        for number, start in enumerate(edges[:-1]):
            for place in edges[max(number - REACH, 0) : number] + edges[number + 2 :][:REACH]:
                gap = int(draft.gaps[place])
                gaps = (gap, Gap.PARAGRAPH) if place < stretch.stop else (Gap.PARAGRAPH, gap)
                yield Placement(start, edges[number + 1], place, *gaps)


SEARCH = Search("misplaced-paragraph", _placements, table_features, context_features)


def _check(draft: Draft) -> Iterator[Finding]:
    for placement, confidence in SEARCH.found(draft):
        if may_move(draft, placement):
            yield advice(draft, placement, confidence, "paragraph")


RULE = Rule(
    id=SEARCH.rule,
    summary="A paragraph reads better elsewhere in its section.",
    check=_check,
    aspect="order",
    severity="suggestion",
    rank=Rank.SENTENCE,
    needs="light",
)
