import numpy as np
import pytest

from segue.annotation.annotator import segment
from segue.evaluation.statistics import bootstrap_p, pooled, wilcoxon_p
from segue.evaluation.tasks import TASKS, ordering_counts, ranking_counts
from segue.languages import ENGLISH
from segue.models.calibration import Calibration
from segue.models.linear import LinearAssessment
from segue.reading.record import as_record
from segue.signals.similarity import word_overlap


def by_overlap(*sentences):
    document = segment(as_record(sentences), ENGLISH)
    return LinearAssessment(document, word_overlap(document), np.ones(1), Calibration())


def test_counts_for_a_chain_of_shared_words():
    # Only neighbours share a word, so an order's total counts the neighbours that it keeps.
    chain = by_overlap("apple berry", "berry cherry", "cherry damson", "damson elder")
    orders = np.array([[1, 0, 2, 3], [2, 0, 3, 1], [3, 2, 1, 0]])  # they keep 2, 0 and all 3
    assert ranking_counts(chain, orders, TASKS) == {
        "discrimination": (2, 3),
        "adjacent": (3, 3),
        "graded": (1, 3),
        "insertion": (4, 4),
    }


def test_a_model_that_sees_no_difference_wins_nothing():
    blind = by_overlap("apple", "berry", "cherry")
    counts = ranking_counts(blind, np.array([[1, 0, 2], [2, 1, 0]]), TASKS)
    assert [wins for wins, _ in counts.values()] == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("found", "original", "tau", "exact"),
    [("abc", "abc", 1, 1), ("cba", "abc", -1, 0), ("bacd", "abcd", 2 / 3, 0), ("aba", "aba", 1, 1)],
)
def test_ordering_is_scored_by_tau_and_exact_match(found, original, tau, exact):
    counts = ordering_counts(list(found), list(original))
    assert (counts["tau"][0], counts["exact_match"][0]) == pytest.approx((tau, exact))


def test_trials_are_pooled_and_documents_are_resampled():
    assert pooled(np.array([[1.0, 1], [0, 9]])) == (0.1, 0, 1)


def test_p_values():
    assert wilcoxon_p(np.array([1.0, 2, 3, 4, 5, 6, 0])) == pytest.approx(2 / 2**6)
    assert wilcoxon_p(np.zeros(3)) == bootstrap_p(np.zeros(99)) == 1
    assert bootstrap_p(np.array([*[1.0] * 95, *[-1.0] * 4, np.nan])) == pytest.approx(0.1)
