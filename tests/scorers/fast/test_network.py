import numpy as np
import pytest

import segue
from segue.core.order_tables import all_pairs
from segue.scorers.fast.network import PairNetwork, initial_weights
from segue.scorers.fast.surface import Surface
from tests import texts


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    surface = Surface(texts.KITTEN, segue.load("fast").scorer.lexicon)
    weights = {
        name: array + rng.normal(0, 0.1, array.shape)
        for name, array in initial_weights(surface.topics.shape[1], rng).items()
    }
    reading = PairNetwork(surface, weights)
    judged = reading.judge(*all_pairs(4).T)
    of_values, of_ends = rng.normal(size=judged.values.shape), rng.normal(size=reading.ends.shape)

    def loss(changed):
        own = PairNetwork(surface, weights | changed)
        return np.sum(own.judge(*all_pairs(4).T).values * of_values) + np.sum(own.ends * of_ends)

    gradients = reading.gradients(judged, of_values, of_ends)
    assert gradients.keys() == weights.keys()
    for name, gradient in gradients.items():
        step = rng.normal(0, 1e-7, gradient.shape)
        rise = loss({name: weights[name] + step}) - loss({name: weights[name] - step})
        assert rise == pytest.approx(2 * np.sum(gradient * step), rel=1e-4), name
