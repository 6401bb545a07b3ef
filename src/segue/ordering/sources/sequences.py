"""Documents as sequences of classes, and the three greedy orderings that Ji & Pulman compare.

Of equal choices the lowest class wins, so callers number the classes by content.
"""

from collections.abc import Callable, Sequence

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.ordering.sources.classes import UNCLASSED
from segue.ordering.sources.cluster import Cluster

Preference = Callable[[list[int]], Floats]
"""The classes placed so far -> how strongly each class should come next."""


def class_sequences(labels: Ints, cluster: Cluster) -> list[Ints]:
    return [part[part != UNCLASSED] for part in np.split(labels, cluster.starts[1:])]


def adjacency_counts(sequences: Sequence[Ints], n: int) -> tuple[Floats, Floats]:
    """The paper's F: how often j opens a document, and [i, j] how often j directly follows i."""
    opens, follows = np.zeros(n), np.zeros((n, n))
    for sequence in sequences:
        opens[sequence[:1]] += 1
        np.add.at(follows, (sequence[:-1], sequence[1:]), 1)
    return opens, follows


def precedence_counts(sequences: Sequence[Ints], n: int) -> Floats:
    """[i, j]: the documents in which i is first met before j is."""
    counts = np.zeros((n, n))
    for sequence in sequences:
        present, first = np.unique(sequence, return_index=True)
        counts[np.ix_(present, present)] += first[:, None] < first
    return counts


def historical(sequences: Sequence[Ints], n: int) -> Preference:
    """What most often follows the start or any class placed so far."""
    opens, follows = adjacency_counts(sequences, n)
    return lambda placed: opens + follows[placed].sum(axis=0)


def probabilistic(sequences: Sequence[Ints], n: int) -> Preference:
    """What most often follows the latest class (Lapata 2003)."""
    opens, follows = adjacency_counts(sequences, n)
    return lambda placed: follows[placed[-1]] if placed else opens


def majority(sequences: Sequence[Ints], n: int) -> Preference:
    """What precedes the remaining classes most, less what follows them (Barzilay et al. 2001)."""
    counts = precedence_counts(sequences, n)
    lead = counts - counts.T
    return lambda placed: np.delete(lead, placed, axis=1).sum(axis=1)


ORDERINGS = {"historical": historical, "majority": majority, "probabilistic": probabilistic}


def greedy_order(
    preference: Preference, n: int, first: int | None = None, last: int | None = None
) -> list[int]:
    placed = [] if first is None else [first]
    free = [k for k in range(n) if k not in (first, last)]
    while free:
        placed.append(free.pop(int(preference(placed)[free].argmax())))
    return placed if last in (None, first) else [*placed, last]
