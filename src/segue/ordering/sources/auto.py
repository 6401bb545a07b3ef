"""The `auto` method: the sources' evidence and the coherence model, weighed into one table."""

from collections.abc import Sequence

import numpy as np

from segue.annotation.normalise import normalise
from segue.core.arrays import TIE, Floats
from segue.core.assessment import Assessment
from segue.core.order_tables import Tables
from segue.ordering.consensus import consensus_tables
from segue.ordering.items import Items
from segue.ordering.orderer import Orderer
from segue.ordering.sources.alignment import align
from segue.ordering.sources.chronology import themes
from segue.ordering.sources.cluster import Cluster, Support
from segue.ordering.sources.precedence import Weights, own_weights, precedence, shipped_weights
from segue.ordering.sources.signs import Signs, gather_signs

_LINK_SHARE = 0.5  # the evidence has counted the model once already


class SourceWeigher:
    """Serves one batch of records, and encodes a sentence that they share only once."""

    def __init__(self, model: Orderer) -> None:
        self.model = model
        self._vectors: dict[str, Floats] = {}

    def weigh(
        self, items: Items, assessment: Assessment, cluster: Cluster
    ) -> tuple[Tables, list[list[Support]]]:
        """Tables whose best order has the best expected tau, and each item's support."""
        likely = likely_orders(items, assessment)
        evidence, support = self.gather(items, likely, cluster)
        before = precedence(evidence, self.weights(assessment))
        # The model's links keep neighbours together where the precedence is in doubt.
        return Tables.of(len(items), before=before, follows=_LINK_SHARE * likely.follows), support

    def gather(
        self, items: Items, likely: Tables, cluster: Cluster
    ) -> tuple[Signs, list[list[Support]]]:
        summary = list(map(normalise, items.texts))
        alignment = align(summary, cluster, self._embed if self.model.embed else None)
        evidence = gather_signs(summary, cluster, alignment, likely.before)
        return evidence, cluster.support(themes(alignment))

    def weights(self, assessment: Assessment) -> Weights:
        return own_weights(self.model) or shipped_weights(assessment.tables_are_odds)

    def _embed(self, texts: Sequence[str]) -> Floats:
        assert self.model.embed
        if new := [text for text in texts if text not in self._vectors]:
            self._vectors.update(zip(new, self.model.embed(new), strict=True))
        return np.array([self._vectors[text] for text in texts])


def likely_orders(items: Items, assessment: Assessment) -> Tables:
    """The model's probabilities of each precedence and link."""
    if len(items) < 2:
        return Tables.of(len(items))
    tables = items.tables(assessment)
    if not assessment.tables_are_odds:
        # Such tables have no scale of their own, so their spread stands in for one.
        pairs = ~np.eye(len(items), dtype=bool)
        unit = tables.follows[pairs].std() + tables.before[pairs].std() + tables.opens.std() + TIE
        parts = (tables.opens, tables.closes, tables.follows, tables.before)
        opens, closes, follows, before = ((part - part.mean()) / unit for part in parts)
        tables = Tables(opens, closes, follows * pairs, before * pairs)
    return consensus_tables(tables)
