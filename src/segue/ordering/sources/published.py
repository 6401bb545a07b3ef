"""The methods from the literature, which order by the sources alone."""

from collections.abc import Sequence

import numpy as np

from segue.core.errors import SegueError
from segue.ordering.sources.alignment import align
from segue.ordering.sources.chronology import first_publication, publication_ranks, themes
from segue.ordering.sources.classes import classify
from segue.ordering.sources.cluster import Cluster, Support
from segue.ordering.sources.sequences import ORDERINGS, class_sequences, greedy_order


def published_order(
    method: str, summary: Sequence[str], cluster: Cluster, first: int | None, last: int | None
) -> tuple[list[int], list[list[Support]]]:
    """The order, and each sentence's support. Ties go to the sentence that is listed first."""
    n = len(summary)
    if not n:
        return [], []
    if method == "chronological":
        if cluster.date_faults:
            raise SegueError(cluster.date_faults[0])
        alignment = align(summary, cluster)
        earliness = -first_publication(alignment, cluster)
        support = cluster.support(themes(alignment), -publication_ranks(cluster).astype(float))
        return greedy_order(lambda _: earliness, n, first, last), support
    classes = classify(summary, cluster)
    labels = classes.labels()
    preference = ORDERINGS[method](class_sequences(labels, cluster), n)
    support = cluster.support(classes.posterior * (labels == np.arange(n)[:, None]))
    return greedy_order(preference, n, first, last), support
