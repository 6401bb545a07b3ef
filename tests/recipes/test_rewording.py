import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes.default.damage import variants
from recipes.rewording import REWORDINGS, shuffled_words
from tests.texts import BEES, BRIDGE, KITTEN


def reworded(kind, sentence, before=()):
    return {REWORDINGS[kind](sentence, before, np.random.default_rng(seed)) for seed in range(40)}


def test_each_kind_changes_the_one_thing():
    assert reworded("pronoun", "He sat on it.") == {"She sat on it.", "They sat on it."}
    assert reworded("denial", "So.", ["It is not red."]) == {"It is red."}
    assert reworded("denial", "So.", ["It was red."]) == {"It was not red."}
    assert all(
        s.endswith(" ran.") and "Maya" not in s
        for s in reworded("name", "Maya ran.", ["I saw Maya there."])
    )
    turned = reworded("connective", "However, it fell.")
    assert "Therefore, it fell." in turned
    assert not any(s.startswith(("But", "However")) for s in turned)


@pytest.mark.parametrize("kind", REWORDINGS)
def test_a_sentence_with_nothing_to_work_on_is_left(kind):
    assert reworded(kind, "Rain fell.", ["Clouds came."]) == {None}


def test_shuffled_words_are_the_same_words():
    shuffled = shuffled_words("The cat sat on a warm mat.", np.random.default_rng(0))
    assert sorted(shuffled.lower()[:-1].split()) == ["a", "cat", "mat", "on", "sat", "the", "warm"]


@given(st.integers(0, 10_000), st.integers(2, 6))
def test_no_damaged_copy_is_the_start_of_its_original(seed, n):
    original, *copies = variants(tuple(BRIDGE[:n]), BEES, KITTEN, np.random.default_rng(seed))
    assert (original.sentences, original.rank) == (tuple(BRIDGE[:n]), 0)
    assert copies
    assert all(c.rank > 0 and c.sentences != original.sentences[: len(c.sentences)] for c in copies)
