import numpy as np
import pytest

from segue.learning.feature_blocks import MOST_AXES, compressed, helpful, joined, unfolded
from segue.learning.multiple_ranks import Example

ORDERS = np.array([[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0]])


def noise(seed, width, count=30):
    return np.random.default_rng(seed).normal(size=(count, len(ORDERS), width))


BASE = [Example(ORDERS, vectors) for vectors in noise(0, 3)]


def spread(vectors):
    return np.mean([((own[1:] - own[0]) ** 2).sum(axis=1) for own in vectors])


def test_a_block_is_cut_to_size_and_to_the_spread_of_the_base():
    block = compressed(1000 * noise(1, 200), BASE)
    assert block.axes.shape == (200, MOST_AXES)
    assert spread(block.vectors) == pytest.approx(spread([example.vectors for example in BASE]))


def test_unfolded_weights_rank_the_original_features_alike():
    originals = [noise(1, 100), np.ones((30, 4, 2)), noise(2, 5)]
    blocks = [compressed(vectors, BASE) for vectors in originals]
    weights = np.random.default_rng(3).normal(size=3 + MOST_AXES + 2 + 5)
    small = joined(BASE, blocks)[7].vectors @ weights
    whole = np.hstack([BASE[7].vectors, *(own[7] for own in originals)]) @ unfolded(weights, blocks)
    assert whole - whole[0] == pytest.approx(small - small[0])


def test_only_the_block_that_helps_is_kept():
    telling = noise(2, 2) / 100
    telling[:, 0, 0] += 1
    blocks = [compressed(vectors, BASE) for vectors in (noise(1, 4), telling, noise(3, 4))]
    assert helpful(BASE, blocks) == [1]
