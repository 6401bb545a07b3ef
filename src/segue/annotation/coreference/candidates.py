"""All of the resolver that depends on the order: who may be whose antecedent, and how far away."""

from typing import NamedTuple

import numpy as np

from segue.core.arrays import Ints

NEAREST, NEAREST_ALIKE = 30, 8
"""A mention may refer to so many mentions before it, and to so many more with the same head."""
_SENTENCE_BAND = np.searchsorted([1, 2, 3, 5, 9, 17], np.arange(18), side="right")
_FIRST_RANK_BAND = _SENTENCE_BAND[-1] + 1
RANK_BANDS = _FIRST_RANK_BAND + np.concatenate(
    [
        np.searchsorted([1, 2, 4, 7, 12, 20], np.arange(NEAREST), side="right"),
        7 + np.minimum(np.arange(NEAREST_ALIKE), 3),
    ]
)
"""For each column of candidates, its band of distance in mentions."""


class MentionStream(NamedTuple):
    """The mentions as a reader meets them in each of several orders, one order after another."""

    mention: Ints
    order: Ints
    position: Ints
    """Where the mention's sentence stands in its order."""


def read_in(orders: Ints, mention_counts: Ints) -> MentionStream:
    """`mention_counts` has each sentence's; mentions are numbered in the written order."""
    counts = mention_counts[orders].ravel()
    firsts = (np.cumsum(mention_counts) - mention_counts)[orders].ravel()
    slot = np.repeat(np.arange(len(counts)), counts)
    mention = np.arange(len(slot)) + (firsts - np.cumsum(counts) + counts)[slot]
    return MentionStream(mention, *np.divmod(slot, max(1, orders.shape[1])))


class Candidates:
    """A fixed number for each mention, so that the work grows in line with the text."""

    def __init__(self, reading: MentionStream, heads: Ints) -> None:
        self._reading = reading
        self._group = reading.order * (heads.max() + 1) + heads[reading.mention]
        self._by_group = np.argsort(self._group, kind="stable")
        self._rank = np.argsort(self._by_group)

    def of(self, steps: Ints) -> tuple[Ints, Ints]:
        """For these steps of the reading: earlier steps (-1 for none), and their sentence bands.

        A near mention with the same head is listed once, among those alike.
        """
        order, position, here = self._reading.order, self._reading.position, steps[:, None]
        near = here - np.arange(1, NEAREST + 1)
        behind = self._rank[here] - np.arange(1, NEAREST_ALIKE + 1)
        earlier = np.hstack([near.clip(0), self._by_group[behind.clip(0)]])
        is_alike = self._group[earlier] == self._group[here]
        valid = np.hstack(
            [
                (near >= 0) & (order[earlier[:, :NEAREST]] == order[here]) & ~is_alike[:, :NEAREST],
                (behind >= 0) & is_alike[:, NEAREST:],
            ]
        )
        gaps = (position[here] - position[earlier]).clip(0, len(_SENTENCE_BAND) - 1)
        return np.where(valid, earlier, -1), _SENTENCE_BAND[gaps]
