"""`misplaced-sentence`: a sentence that reads better elsewhere."""

from collections.abc import Iterator, Sequence

import numpy as np

from segue.core.arrays import Floats
from segue.core.evidence import Passage
from segue.core.findings import Finding
from segue.diagnosis.draft import Draft, Gap
from segue.diagnosis.judging import Search
from segue.diagnosis.placements import Placement, advice, read_features, table_features
from segue.diagnosis.rule import Rank, Rule

REACH = 10
_READ_AFTER = 1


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


def _rescored(draft: Draft, placements: Sequence[Placement]) -> dict[str, Floats]:
    """How much likelier the whole passage is after the move. One link's score says little."""
    passages = [passage for placement in placements for passage in _both_ways(draft, placement)]
    totals = np.array([pieces.sum() for pieces in draft.log_probabilities(passages)])
    return {"gain": 10 * np.arcsinh((totals[1::2] - totals[::2]) / 10)}


def _both_ways(draft: Draft, placement: Placement) -> tuple[Passage, Passage]:
    index, _, place, _, _ = placement
    stop = min(max(index + 1, place) + _READ_AFTER, draft.sections[index].stop)
    window = range(min(index, place), stop)
    order = sorted(window, key=lambda other: place - 0.5 if other == index else other)
    return draft.passage(window.start, window), draft.passage(window.start, order)


SEARCH = Search("misplaced-sentence", _placements, table_features, read_features, _rescored)


def _check(draft: Draft) -> Iterator[Finding]:
    for placement, confidence in SEARCH.found(draft):
        yield advice(draft, placement, confidence, "sentence")


RULE = Rule(
    id=SEARCH.rule,
    summary="A sentence reads better elsewhere.",
    check=_check,
    aspect="order",
    rank=Rank.SENTENCE,
)
