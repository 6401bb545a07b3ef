import numpy as np

from segue.caching import cached, caching


def test_only_new_inputs_are_computed_and_only_for_the_same_model():
    asked, store = [], {}

    def lengths(texts):
        asked.extend(texts)
        return [np.array([len(text)]) for text in texts]

    with caching(store, "one"):
        cached("length", ["a", "bb"], lengths)
        assert np.ravel(cached("length", ["ccc", "a"], lengths)).tolist() == [3, 1]
    with caching(store, "another"):
        cached("length", ["a"], lengths)
    cached("length", ["bb"], lengths)
    assert asked == ["a", "bb", "ccc", "a", "bb"]
