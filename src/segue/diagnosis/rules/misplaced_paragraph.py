"""`misplaced-paragraph`: a paragraph that reads better elsewhere in its section."""

from collections.abc import Iterator, Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.core.evidence import Passage
from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search
from segue.diagnosis.placements import Placement, advice, read_features, table_features
from segue.diagnosis.rule import Rank, Rule

REACH = 6  # paragraphs
_READ_BEFORE = 2


def _placements(draft: Draft) -> Iterator[Placement]:
    for stretch in dict.fromkeys(draft.stretches):
        edges = [place for place in range(stretch.start, stretch.stop + 1) if draft.gaps[place]]
        for number, start in enumerate(edges[:-1]):
            for place in edges[max(number - REACH, 0) : number] + edges[number + 2 :][:REACH]:
                gap = int(draft.gaps[place])
                gaps = (gap, Gap.PARAGRAPH) if place < stretch.stop else (Gap.PARAGRAPH, gap)
                yield Placement(start, edges[number + 1], place, *gaps)


def _rescored(draft: Draft, placements: Sequence[Placement]) -> dict[str, Floats]:
    """Three paragraphs get another predecessor. Only their first sentences are read again."""
    passages = [
        _opening(draft, start, after, first)
        for start, stop, place, _, _ in placements
        for first, afters in (
            (start, (start, place)),
            (stop, (stop, start)),
            (place, (place, stop)),
        )
        for after in afters
    ]
    read = iter(draft.log_probabilities([passage for passage in passages if passage]))
    values = np.reshape([next(read)[-1] if passage else 0 for passage in passages], (-1, 3, 2))
    return {"gain": 10 * np.arcsinh((values[..., 1] - values[..., 0]).sum(axis=1) / 10)}


def _opening(draft: Draft, moved: int, after: int, first: int) -> Passage | None:
    """The sentence `first`, behind the end of the paragraph that stops at `after`. More context
    could hold the sentence itself."""
    section = draft.sections[moved]
    if first == section.stop:
        return None
    before = draft.paragraphs[after - 1][-_READ_BEFORE:] if after > section.start else ()
    return draft.passage(section.start, [*before, first])


SEARCH = Search("misplaced-paragraph", _placements, table_features, read_features, _rescored)


def _check(draft: Draft) -> Iterator[Finding]:
    for placement, confidence in SEARCH.found(draft):
        yield advice(draft, placement, confidence, "paragraph")


RULE = Rule(
    id=SEARCH.rule,
    summary="A paragraph reads better elsewhere in its section.",
    check=_check,
    aspect="order",
    rank=Rank.SENTENCE,
)
