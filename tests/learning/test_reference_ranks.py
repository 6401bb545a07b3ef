import pytest

from segue.learning.reference_ranks import align, rankings_by_alignment

REFERENCE = ["Rain fell.", "Rivers rose.", "Towns flooded.", "Help came."]


@pytest.mark.parametrize(
    ("summary", "reference", "expected"),
    [
        (["HELP is near", "Nothing alike.", "rain", "More rain."], REFERENCE, [3, -1, 0, 0]),
        (["a b"], ["a b c d e f g h i", "a"], [1]),  # 2 / sqrt(18) against 1 / sqrt(2)
        (["a"], ["a b", "a c"], [0]),
        (["...", "a"], ["!"], [-1, -1]),
        (["a"], [], [-1]),
    ],
)
def test_each_sentence_takes_the_nearest_by_cosine(summary, reference, expected):
    assert align(summary, reference) == expected


@pytest.mark.parametrize("metric", ["edit", "continuity"])
def test_system_summaries_rank_below_their_clusters_human_one_by_distance(metric):
    summaries = [REFERENCE[:3], REFERENCE, REFERENCE[::-1], REFERENCE[:2], REFERENCE, REFERENCE]
    is_human = [False, True, False, False, True, False]
    [ranking] = rankings_by_alignment(summaries, is_human, "aaaabc", metric, "raw")
    assert ranking.texts.tolist() == [1, 0, 2, 3]
    assert ranking.targets.tolist() == [0, -1, -3, -2]
