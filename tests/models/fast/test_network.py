import numpy as np
import pytest

import segue
from segue.core.order_tables import all_pairs
from segue.models.fast.network import PairNetwork
from segue.models.fast.surface import Surface
from segue.models.fast.wording import Wording
from tests import texts


def test_gradients_match_finite_differences():
    rng, scorer = np.random.default_rng(0), segue.load("fast").scorer
    surface = Surface(Wording([texts.KITTEN], scorer.lexicon), scorer.version)
    weights = {
        name: array + rng.normal(0, 0.1, array.shape) for name, array in scorer.weights.items()
    }
    reading = PairNetwork(surface, weights)
    seen = reading.forward(*all_pairs(4).T)
    of_values, of_ends = rng.normal(size=seen.values.shape), rng.normal(size=reading.ends.shape)

    def loss(changed):
        own = PairNetwork(surface, weights | changed)
        return np.sum(own.forward(*all_pairs(4).T).values * of_values) + np.sum(own.ends * of_ends)

    gradients = reading.gradients(seen, of_values, of_ends)
    assert gradients.keys() == weights.keys()
    for name, gradient in gradients.items():
        step = rng.normal(0, 1e-7, gradient.shape)
        rise = loss({name: weights[name] + step}) - loss({name: weights[name] - step})
        assert rise == pytest.approx(2 * np.sum(gradient * step), rel=1e-4), name
