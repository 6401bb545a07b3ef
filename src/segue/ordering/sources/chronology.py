"""Chronological ordering: by when each sentence's content was first published, then by where."""

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.ordering.sources.alignment import Alignment
from segue.ordering.sources.cluster import Cluster

THEME_ABOVE = 0.6
"""A summary sentence's theme: the source sentences with this share of its best similarity."""


def publication_ranks(cluster: Cluster) -> Ints:
    """Each source sentence's rank by date, with the undated last, and then by position."""
    day = np.unique(cluster.days, return_inverse=True)[1][cluster.owner]
    return day * len(cluster.texts) + cluster.position


def themes(alignment: Alignment) -> Floats:
    """The similarities within each sentence's theme, and 0 outside it."""
    return np.where(alignment.relative >= THEME_ABOVE, alignment.similarity, 0)


def first_publication(alignment: Alignment, cluster: Cluster) -> Floats:
    """The lowest rank in each theme; after all others for a sentence that matches nothing."""
    ranks = publication_ranks(cluster).astype(np.float64)
    never = ranks.max(initial=0) + 1
    return np.where(themes(alignment) > 0, ranks, never).min(axis=1, initial=never)
