import numpy as np
import pytest

from segue.learning.dissimilarity import tau_coefficient
from segue.ordering.sources.sequences import (
    adjacency_counts,
    greedy_order,
    historical,
    majority,
    precedence_counts,
    probabilistic,
)


def documents(listing, names="123"):
    return [np.array([names.index(name) for name in word]) for word in listing.split()]


WORKED = "231 231 321 321 32 23 12323232"


def test_the_worked_example_counts():
    opens, follows = adjacency_counts(documents(WORKED), 3)
    assert opens.tolist() == [1, 3, 3]
    assert follows.tolist() == [[0, 1, 0], [2, 0, 6], [2, 6, 0]]


@pytest.mark.parametrize(("names", "expected"), [("123", "231"), ("132", "321")])
def test_the_worked_example_on_both_sides_of_its_tie(names, expected):
    order = greedy_order(historical(documents(WORKED, names), 3), 3)
    assert "".join(names[k] for k in order) == expected


@pytest.mark.parametrize(
    ("order", "tau"),
    [
        ([1, 3, 4, 2, 5, 6, 7], 0.810),
        ([1, 3, 4, 5, 6, 7, 2], 0.524),
        ([1, 3, 2, 6, 4, 5, 7], 0.714),
    ],
)
def test_hurricane_mitch(order, tau):
    assert tau_coefficient([number - 1 for number in order]) == pytest.approx(tau, abs=5e-4)


def test_history_remembers_what_the_latest_choice_forgets():
    # After a and b, d has followed a twice, and c has followed b once.
    sequences = documents("ab ab abc ad ad", "abcd")
    assert greedy_order(historical(sequences, 4), 4) == [0, 1, 3, 2]
    assert greedy_order(probabilistic(sequences, 4), 4) == [0, 1, 2, 3]


def test_precedence_counts_each_document_once_at_any_distance():
    assert precedence_counts(documents(WORKED), 3).tolist() == [[0, 1, 1], [4, 0, 4], [4, 3, 0]]


def test_majority_recomputes_after_each_choice():
    # At first the margins are a 6, b -3 and c -3. With a gone, c leads b.
    assert greedy_order(majority(documents("ab ab ac ac ac ac cb", "abc"), 3), 3) == [0, 2, 1]


def test_pinned_ends_hold_and_inform_the_rest():
    preference = probabilistic(documents("abcd cad", "abcd"), 4)
    assert greedy_order(preference, 4, first=2, last=3) == [2, 0, 1, 3]
    assert greedy_order(preference, 4, last=0)[-1] == 0
