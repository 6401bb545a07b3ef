"""The tables propose and the context decides, within the budget that an assessment declares."""

import numpy as np
import pytest

from segue.core.assessment import Budget, EmptyAssessment
from segue.core.order_tables import Tables
from segue.evaluation.tasks import ranking_counts
from segue.languages import ENGLISH
from segue.ordering.arranging import search
from segue.ordering.items import find_items
from segue.ordering.options import OrderOptions
from segue.reading.record import Record

ITEMS = find_items(Record(sentences=("A.", "B.", "C.", "D.")), ENGLISH)


class Disagreeing(EmptyAssessment):
    """Its tables like the alphabet, above all at the start. Its context likes only `favourite`."""

    def __init__(self, budget, favourite):
        super().__init__(ITEMS.document)
        self.budget, self.favourite, self.judged = budget, favourite, 0

    def tables(self, effort=0):
        return Tables.of(4, before=np.triu(np.ones((4, 4)), 1) * [[9], [3], [1], [0]])

    def rough_totals(self, orders):
        return self.tables().totals(orders)

    def totals(self, orders):
        self.judged += len(orders)
        return 10.0 * (orders == self.favourite).all(axis=1)


@pytest.mark.parametrize(
    ("budget", "favourite", "found", "judged"),
    [
        (0, [0, 1, 3, 2], [0, 1, 2, 3], 0),
        (2, [0, 1, 3, 2], [0, 1, 3, 2], 2),
        (2, [3, 2, 1, 0], [0, 1, 2, 3], 2),
        (None, [3, 2, 1, 0], [3, 2, 1, 0], 24),
    ],
)
def test_ordering_rescores_the_best_proposals_alone(budget, favourite, found, judged):
    assessment = Disagreeing(Budget(orders=budget), favourite)
    assert search(assessment, ITEMS, OrderOptions()).tolist() == [found]
    assert assessment.judged == judged


def test_insertion_is_lost_if_the_true_place_is_not_proposed():
    assessment, shuffle = Disagreeing(Budget(places=2), [0, 1, 2, 3]), np.array([[3, 2, 1, 0]])
    assert ranking_counts(assessment, shuffle, ["insertion"]) == {"insertion": (4, 4)}
    assert assessment.judged == 2 + 4  # the text, its shuffle, and one rival for each sentence
    assessment.rough_totals = lambda orders: -assessment.tables().totals(orders)
    assert ranking_counts(assessment, shuffle, ["insertion"]) == {"insertion": (0, 4)}
