import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from segue.annotation.coreference.candidates import NEAREST, NEAREST_ALIKE, Candidates, read_in


def test_a_reading_meets_the_mentions_in_each_order():
    reading = read_in(np.array([[2, 0], [1, 2]]), np.array([2, 0, 3]))
    assert reading.mention.tolist() == [2, 3, 4, 0, 1, 2, 3, 4]
    assert reading.order.tolist() == [0, 0, 0, 0, 0, 1, 1, 1]
    assert reading.position.tolist() == [0, 0, 0, 1, 1, 1, 1, 1]


@given(
    sentences=st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=12), min_size=1),
    data=st.data(),
)
def test_candidates_are_the_nearest_mentions_and_the_nearest_with_the_same_head(sentences, data):
    orders = data.draw(st.lists(st.permutations(range(len(sentences))), min_size=1, max_size=3))
    heads = np.concatenate(sentences)
    reading = read_in(np.array(orders), np.array([len(own) for own in sentences]))
    earlier, _ = Candidates(reading, heads).of(np.arange(len(reading.mention)))
    head_at = heads[reading.mention]
    for step, row in enumerate(earlier.tolist()):
        before = range(step - step % len(heads), step)
        unlike = [other for other in before[-NEAREST:] if head_at[other] != head_at[step]]
        alike = [other for other in before if head_at[other] == head_at[step]][-NEAREST_ALIKE:]
        assert sorted(other for other in row if other >= 0) == sorted(unlike + alike)


def test_sentence_distances_fall_into_widening_bands():
    reading = read_in(np.arange(21)[None], np.ones(21, dtype=int))
    _, bands = Candidates(reading, np.arange(21)).of(np.array([20]))
    assert bands[0, :20].tolist() == [1, 2, 3, 3, *[4] * 4, *[5] * 8, *[6] * 4]
