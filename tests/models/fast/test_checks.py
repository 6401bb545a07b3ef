import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segue
from segue.integrations.grading import THRESHOLD
from segue.models.fast.checks import CHECKS, Checks
from segue.models.fast.wording import Wording
from tests import texts

SENTENCES = [sentence for text in texts.ALL for sentence in text]


def shuffled(sentence):
    words = sentence.lower().rstrip(".").split()
    return " ".join(random.Random(0).sample(words, len(words))).capitalize() + "."


JUNK = [
    ("unrelated", [sentence for text in texts.ALL for sentence in text[:2]]),
    ("garbled", list(map(shuffled, texts.BRIDGE))),
    ("fragments", ["Home", "World News", "Sign In", "Privacy Policy", "Gift Cards", "Careers"]),
    ("repetitive", [*texts.BRIDGE, *texts.BEES] * 3),
    ("repetitive", [texts.BEES[0], "The queen lays" + " more and more eggs" * 20 + "."]),
]


@pytest.fixture(scope="module")
def model():
    return segue.load("fast")


def checks(model, documents):
    return Checks(Wording(documents, model.scorer.lexicon), model.scorer.check_weights)


@pytest.mark.parametrize(("check", "sentences"), JUNK)
def test_junk_falls_below_the_threshold_by_its_own_check(model, check, sentences):
    explanation = model.explain(sentences)
    assert explanation.score < THRESHOLD
    assert checks(model, [sentences]).log_odds()[0, list(CHECKS).index(check)] > 0
    assert min(explanation.terms, key=lambda term: term.value).name in CHECKS


def test_sound_texts_pass_every_check(model):
    assert checks(model, texts.ALL).log_odds().max() < 0
    assert min(result.score for result in model.score_many(texts.ALL)) > THRESHOLD


def test_repetition_is_the_share_of_runs_that_come_twice(model):
    # Each sentence has five runs of three. The second repeats two, and the third all five.
    text = ["a b c d e f g", "x a b c d y z", "a b c d e f g"]
    of_three, of_six, *_ = checks(model, [text]).measures("repetitive")[0]
    assert (of_three, of_six) == pytest.approx((7 / (15 + 10), 5 / (15 + 10)))


def test_a_stem_is_counted_once_a_sentence_and_within_its_document(model):
    documents = [["Bees sting bees", "A bee", "Wasps"], ["Bees", "Wasps"]]
    uses = Wording(documents, model.scorer.lexicon).uses
    by_word = dict(zip(uses.words.tolist(), uses.spreads.tolist(), strict=True))
    assert by_word == {0: 2, 1: 1, 4: 2, 5: 1, 6: 1, 7: 1}  # "A" is too common to count


@given(
    st.lists(st.sampled_from(SENTENCES) | st.text(max_size=20), min_size=2, max_size=12), st.data()
)
def test_checks_depend_on_neither_the_order_nor_the_batch(model, sentences, data):
    other_order = data.draw(st.permutations(sentences))
    alone = checks(model, [sentences]).log_odds()[0]
    assert np.isfinite(alone).all()
    assert checks(model, [texts.BEES, other_order]).log_odds()[1] == pytest.approx(alone, abs=1e-9)
