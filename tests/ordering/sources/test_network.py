import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from scipy.spatial.distance import jensenshannon

from segue.ordering.sources.network import ALL_PAIRS_UP_TO, distances, until_connected, walk_steps


@given(arrays(float, (5, 6), elements=st.sampled_from([0, 0, 1, 2, 7])))
def test_distances_match_scipy_for_every_pair_that_shares_a_word(counts):
    found = distances(csr_array(counts)).toarray()
    for i, j in np.ndindex(5, 5):
        if i < j and counts[i] @ counts[j]:
            expected = np.nan_to_num(jensenshannon(counts[i], counts[j], base=2)) ** 2
            assert found[i, j] == pytest.approx(expected, abs=1e-7)
            assert found[i, j] > 0
        else:
            assert found[i, j] == 0


def test_edges_stop_at_the_one_that_connects_and_a_loner_does_not_lift_the_threshold():
    distance = np.zeros((5, 5))
    distance[0, 1], distance[0, 2], distance[1, 2] = 0.1, 0.3, 0.2
    distance[2, 3], distance[0, 3] = 0.6, 0.9
    kept = until_connected(csr_array(distance)).toarray()
    distance[0, 3] = 0
    assert kept.tolist() == distance.tolist()


def test_steps_are_the_normalised_weights():
    steps = walk_steps(csr_array([[0, 0.6, 0], [0, 0, 0], [0, 0, 0]])).toarray()
    stay = 1 / (1 + np.exp(-1))
    assert steps == pytest.approx(np.array([[stay, 1 - stay, 0], [1 - stay, stay, 0], [0, 0, 1]]))


def test_a_large_network_stays_sparse_and_finds_each_twin():
    n = 3 * ALL_PAIRS_UP_TO
    rng = np.random.default_rng(0)
    half = (rng.random((n // 2, 600)) < 0.02).astype(float)
    half[:, 0] = 1  # so that every pair shares a word
    found = distances(csr_array(np.vstack([half, half])))
    assert found.nnz < 30 * n
    twins = found[np.arange(n // 2), np.arange(n // 2, n)]
    assert ((twins > 0) & (twins < 1e-6)).all()


def test_an_example_with_only_common_words_has_neighbours_in_a_large_network():
    n = 2 * ALL_PAIRS_UP_TO
    counts = np.eye(n)
    counts[:, 0] = 1
    assert distances(csr_array(counts), n_examples=1)[[0]].nnz > 10
