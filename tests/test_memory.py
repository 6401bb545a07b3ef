import numpy as np

from segue.memory import remembered, remembering


def test_only_new_inputs_are_computed_and_only_for_the_same_model():
    asked, store = [], {}

    def lengths(texts):
        asked.extend(texts)
        return [np.array([len(text)]) for text in texts]

    with remembering(store, "one"):
        remembered("length", ["a", "bb"], lengths)
        assert np.ravel(remembered("length", ["ccc", "a"], lengths)).tolist() == [3, 1]
    with remembering(store, "another"):
        remembered("length", ["a"], lengths)
    remembered("length", ["bb"], lengths)
    assert asked == ["a", "bb", "ccc", "a", "bb"]
