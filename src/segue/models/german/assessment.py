"""One document's links as BERT reads them, with the grid's advantage over shuffles mixed in."""

from dataclasses import dataclass

import numpy as np

from segue.core.arrays import Floats, Ints
from segue.core.assessment import Assessment, Budget
from segue.core.lazy import cached_property
from segue.core.order_tables import Tables, distinct_windows
from segue.core.results import Move, Term
from segue.models.calibration import Calibration
from segue.models.german.bert import pair_vectors, sentence_pieces
from segue.models.german.link_classifiers import (
    BEFORE,
    FOLLOWS,
    NOTHING,
    OPENS,
    LinkClassifiers,
    links,
)
from segue.models.linear import LinearAssessment
from segue.models.link_scale import scaled_links
from segue.signals.overlap import recycled_shares

ALL_MOVES_UP_TO = 12
"""Sentences. In a longer text, the grid proposes moves and BERT only checks them."""
PAIRS_TO_ORDER = 600
"""BERT reads all pairs of up to 25 sentences, and about so many of more."""
_FEWEST_PARTNERS = 3
_NO_OPENING = "it does not read as an opening"


@dataclass(frozen=True)
class Blend:
    """The first four are set by hand, on development texts. The last two are fitted."""

    grid: float = 0.35
    grid_in_ordering: float = 0.6
    recycling: float = 2.0
    least_move_gain: float = 3.0
    """What a move must add to the sum of the links, to be suggested."""
    typical_link: float = 0.0
    link_slope: float = 1.0


class GermanAssessment(Assessment):
    """The total is the mean of the links, with the opening counted towards the first.

    BERT reads a pair only when an order needs it.
    """

    tables_are_odds = True
    budget = Budget(orders=0)

    def __init__(
        self,
        grid: LinearAssessment,
        classifiers: LinkClassifiers,
        blend: Blend,
        calibration: Calibration,
    ) -> None:
        super().__init__(grid.document)
        self.grid, self.classifiers = grid, classifiers
        self.blend, self.calibration = blend, calibration
        self._known: dict[tuple[int, ...], Floats] = {}

    def add_pairs(self, pairs: Ints, vectors: Floats) -> None:
        self._known.update(
            zip(map(tuple, pairs.tolist()), self.classifiers.values(vectors), strict=True)
        )

    def totals(self, orders: Ints) -> Floats:
        pairs, where = distinct_windows(orders, 2)
        return self._totals(orders, self._opens(orders[:, 0]), self._read(pairs)[where, FOLLOWS])

    def rough_totals(self, orders: Ints) -> Floats:
        """An opening or a link that the text does not have is taken for a middling one."""
        if len(self.document) <= ALL_MOVES_UP_TO:
            return self.totals(orders)
        is_written = np.diff(orders) == 1
        follows = np.append(self._written_follows, 0)[orders[:, :-1]]
        follows = np.where(is_written, follows, self.blend.typical_link)
        return self._totals(orders, (orders[:, 0] == 0) * self._written_opens, follows)

    def scaled(self, totals: Floats) -> Floats:
        return self.calibration.scores(totals, len(self.document))

    def tables(self, effort: float = 0) -> Tables:
        n, grid = len(self.document), self.grid.tables()
        pairs = _worth_reading(grid.follows)
        values = self._read(pairs)
        follows, before = np.zeros((2, n, n))
        follows[:] = np.quantile(values[:, FOLLOWS], 0.25)
        follows[*pairs.T], before[*pairs.T] = values[:, FOLLOWS], values[:, BEFORE]
        share = self.blend.grid_in_ordering * self._per_spread
        return Tables(
            share * grid.opens + self._opens(np.arange(n)),
            share * grid.closes,
            share * grid.follows + follows,
            # Precedence is summed over n squared pairs, yet says no more in a longer text.
            share * grid.before + (before - before.T) * 2 / n,
        )

    def terms(self) -> list[Term]:
        n_links = len(self.document) - 1
        share = self.blend.grid * self._per_spread / n_links
        grid = [term._replace(value=share * term.value) for term in self.grid.terms()]
        return [
            Term(0, "opens", self._written_opens / n_links, _NO_OPENING),
            *(
                Term(place, "follows", value / n_links, "it does not read as the next sentence")
                for place, value in enumerate(self._written_follows.tolist(), 1)
            ),
            *(
                Term(place, "recycled phrases", -cost / (n_links + 1), "it reuses other phrases")
                for place, cost in enumerate(self._recycling.tolist())
                if cost
            ),
            *grid,
            Term(0, "the grid's mean over shuffles", -share * self.grid.shuffled_total),
        ]

    def link_values(self) -> Floats:
        grid = self.blend.grid * self.grid.link_advantages() if self._per_spread else 0
        values = self._written_follows + grid - self._recycling[1:]
        values[0] += self._written_opens
        return values

    def link_scores(self) -> Floats:
        return scaled_links(self.link_values(), self.blend.typical_link, self.blend.link_slope)

    def move_strength(self, move: Move, total_gain: float) -> float:
        return float(total_gain * (len(self.document) - 1) - self.blend.least_move_gain)

    def _totals(self, orders: Ints, opens: Floats, follows: Floats) -> Floats:
        grid = self.grid.advantage(self.grid.totals(orders)) if self._per_spread else 0
        read = (opens + follows.sum(axis=1)) / follows.shape[1]
        return read + self.blend.grid * grid - self._recycling[orders].mean(axis=1)

    def _opens(self, sentences: Ints) -> Floats:
        distinct, where = np.unique(sentences, return_inverse=True)
        nothing = np.full_like(distinct, len(self.document))
        return self._read(np.column_stack([nothing, distinct]))[where, OPENS]

    def _read(self, pairs: Ints) -> Floats:
        keys = list(map(tuple, pairs.tolist()))
        if len(new := pairs[[key not in self._known for key in keys]]):
            self.add_pairs(new, pair_vectors(self._pieces, new))
        return np.array([self._known[key] for key in keys])

    @cached_property
    def _written_opens(self) -> float:
        return float(self._opens(self.written[:, 0])[0])

    @cached_property
    def _written_follows(self) -> Floats:
        return self._read(links(self.written[0]))[:, FOLLOWS]

    @cached_property
    def _pieces(self) -> list[Ints]:
        return sentence_pieces([*self.document.texts, NOTHING])

    @cached_property
    def _recycling(self) -> Floats:
        """To BERT, a sentence follows well on a copy of itself."""
        return self.blend.recycling * recycled_shares(self._pieces[:-1])

    @cached_property
    def _per_spread(self) -> float:
        """Zero where all orders look alike to the grid, which then has no say."""
        return 0.0 if self.grid.reason else 1 / self.grid.spread


def _worth_reading(grid_follows: Floats) -> Ints:
    """Each sentence with those that the grid likes best beside it, both ways round."""
    n = len(grid_follows)
    others = ~np.eye(n, dtype=bool)
    if n * (n - 1) <= PAIRS_TO_ORDER:
        return np.argwhere(others)
    likeness = np.where(others, grid_follows + grid_follows.T, -np.inf)
    count = max(_FEWEST_PARTNERS, 2 * PAIRS_TO_ORDER // (3 * n))
    chosen = np.zeros((n, n), dtype=bool)
    np.put_along_axis(chosen, np.argsort(-likeness, kind="stable")[:, :count], True, axis=1)
    return np.argwhere(chosen | chosen.T)
