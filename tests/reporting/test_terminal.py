import pytest

from segue.reporting.terminal import band, score_text


@pytest.mark.parametrize(
    ("score", "digits", "shown"),
    [
        (0.398, 2, "0.39"),
        (0.4, 2, "0.40"),
        (0.6499, 3, "0.649"),
        (0.386, 2, "0.39"),
        (1, 2, "1.00"),
    ],
)
def test_a_score_is_not_rounded_into_the_next_band(score, digits, shown):
    assert score_text(score, digits) == shown


@pytest.mark.parametrize("digits", [2, 3])
def test_a_shown_score_has_the_band_of_the_true_one(digits):
    for score in (step / 10_000 for step in range(10_001)):
        assert band(float(score_text(score, digits))) == band(score)
