import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.evaluation.comparison import compare_two
from segue.evaluation.conclusion import conclusion
from segue.evaluation.leaderboard import Answer, rank_systems
from segue.evaluation.statistics import holm, mean_interval
from segue.reporting.html.leaderboard import axis


def system(scores, words=None, rules=()):
    sizes = zip(scores, words or [100] * len(scores), strict=True)
    return {f"q{n}": Answer(score, size, 10, rules) for n, (score, size) in enumerate(sizes)}


def test_holm_steps_down_and_never_falls():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize(
    ("n", "said"),
    [
        (
            6,
            "6 prompts are too few to tell the systems apart: that takes at least 7. "
            "So far, top has the highest mean.",
        ),
        (7, "top is clearly above mid and low; mid is clearly above low."),
    ],
)
def test_only_wins_that_survive_the_correction_are_clear(n, said):
    base = np.linspace(0.1, 0.3, n)
    board = rank_systems({"low": system(base), "top": system(3 * base), "mid": system(2 * base)})
    assert [own["system"] for own in board["systems"]] == ["top", "mid", "low"]
    assert [own["rank"] for own in board["systems"]] == [1, 2, 3]
    assert conclusion(board) == said
    assert [pair["p_holm"] for pair in board["pairs"]] == pytest.approx([3 * 2 / 2**n] * 3)


def test_systems_that_take_turns_to_win_share_a_rank():
    board = rank_systems({"a": system([0.9, 0.5] * 4), "b": system([0.5, 0.8] * 4)})
    assert [own["rank"] for own in board["systems"]] == [1, 1]
    assert conclusion(board) == "a and b cannot be told apart on these 8 prompts."


def test_only_ids_that_all_have_and_one_has_scored_count():
    a, b = system([0.9, 0.7, None, 0.1], rules=["x", "x", "y"]), system([0.5, 0.3, None])
    board = rank_systems({"a": a, "b": b})
    assert (board["n_ids"], board["ids_left_out"]) == (2, 2)
    first, second = board["systems"]
    assert [first[key] for key in ("mean", "low", "high")] == pytest.approx([0.8, 0, 1])
    assert (first["faults"], second["faults"]) == ({"x": 20, "y": 10}, {"x": 0, "y": 0})
    assert (second["unscored"], second["answers"]) == (1, 3)


def test_an_interval_from_few_prompts_is_as_wide_as_students():
    # The standard error is 0.0354, and t is 2.776 for four degrees of freedom.
    values = np.array([0.4, 0.45, 0.5, 0.55, 0.6])
    assert mean_interval(values, 0, 0) == pytest.approx((0.402, 0.598), abs=0.01)


def test_a_lead_that_is_only_length_vanishes_at_equal_length():
    doublings = {"long": [7, 9, 8, 9], "mid": [7, 6, 7, 8], "short": [5, 5, 6, 4]}
    board = rank_systems(
        {
            name: system([d / 10 for d in own], [2**d - 1 for d in own])
            for name, own in doublings.items()
        }
    )
    assert board["length"] == pytest.approx(
        {"across_systems": 1, "within_ids": 1, "gain_by_doubling": 0.1}, abs=0.01
    )
    equal = [own["mean_at_equal_length"] for own in board["systems"]]
    assert equal == pytest.approx([0.675] * 3)


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=3))
def test_a_pair_is_judged_as_two_sets_are_and_fits_its_axis(rows):
    systems = dict(zip("ab", map(system, zip(*rows, strict=True)), strict=True))
    board = rank_systems(systems)
    (pair,) = board["pairs"]
    two = compare_two(systems[pair["a"]], systems[pair["b"]])
    for key in ("difference", "low", "high", "p_value"):
        assert pair[key] == pytest.approx(two[key], abs=1e-9)
    means = [own["mean"] for own in board["systems"]]
    ticks = axis(means)
    assert 0 <= ticks[0] <= min(means) + 1e-9 and max(means) - 1e-9 <= ticks[-1] <= 1
    assert 2 <= len(ticks) <= 7
