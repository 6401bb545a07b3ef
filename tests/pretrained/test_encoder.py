import numpy as np
import pytest

from segue.signals.grid.extensions.sentence_vectors import sentence_vector


def test_the_vector_is_that_of_the_published_model():
    """The mean of `hidden_states[6]` in transformers' BertModel begins so."""
    expected = [0.1207, -0.1174, -0.0977, 0.1611]
    assert sentence_vector("Die Brücke ist gesperrt.")[:4] == pytest.approx(expected, abs=2e-3)


def test_only_the_start_of_an_endless_sentence_is_read():
    assert np.array_equal(sentence_vector("Haus " * 200), sentence_vector("Haus " * 50_000))
