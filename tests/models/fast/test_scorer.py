import itertools
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segue
from segue.reading.record import as_record
from tests import texts

SENTENCES = [sentence for text in texts.ALL for sentence in text]


@pytest.fixture(scope="module")
def model():
    return segue.load("fast")


def assessed(model, sentences):
    return model.assess_records([as_record(texts.KITTEN), as_record(sentences)])[1]


@pytest.mark.filterwarnings("ignore::segue.SegueWarning")
@given(st.lists(st.lists(st.sampled_from(SENTENCES) | st.text(max_size=20), max_size=12)))
def test_the_batched_path_gives_the_numbers_of_an_explanation(model, documents):
    for document, result in zip(documents, model.score_many(documents), strict=True):
        explanation = model.explain(document)
        assert result.score == pytest.approx(explanation.score, abs=1e-9)
        assert result.reason == explanation.reason
        assert (result.score is None) == (result.n_sentences < 2)


@pytest.mark.parametrize("n", [2, 5, 22])
def test_any_order_scores_as_if_it_were_written_so(model, n):
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(n), (2, 1)), axis=1)
    written = [model.score([SENTENCES[i] for i in order]).score for order in orders]
    assessment = assessed(model, SENTENCES[:n])
    assert assessment.scores(orders) == pytest.approx(written, abs=1e-9)
    total = assessment.totals(assessment.written)[0]
    assert sum(term.value for term in assessment.terms()) == pytest.approx(total)


def test_tables_hold_the_whole_score_of_a_short_text(model):
    assessment = assessed(model, texts.BRIDGE)
    orders = np.array(list(itertools.permutations(range(6))))
    assert assessment.tables().totals(orders) == pytest.approx(assessment.totals(orders))


def test_real_texts_beat_their_shuffles_and_their_reversal(model):
    wins = []
    for text in texts.ALL:
        totals = assessed(model, text).totals(np.array([*itertools.permutations(range(len(text)))]))
        assert totals[0] > totals[-1]
        wins.append(np.mean(totals[0] > totals[1:]))
    assert np.mean(wins) > 0.85


def test_ordering_does_not_depend_on_the_given_order(model):
    for sentences in (texts.STUDY, SENTENCES):
        assert model.order(sentences).sentences == model.order(sentences[::-1]).sentences


def test_a_repeated_sentence_scores_low_and_is_named(model):
    explanation = model.explain([texts.BRIDGE[0]] * 5)
    assert explanation.score < 0.2
    assert [finding.sentence for finding in explanation.findings] == [1, 2, 3, 4]
    assert explanation.findings[0].reason == "repeats sentence 1"
    assert not model.explain(texts.BRIDGE).findings


@pytest.mark.filterwarnings("ignore::segue.SegueWarning")
def test_an_endless_sentence_gains_nothing_by_its_length(model):
    short, long = (model.score(["zorb glim " * n, "Then more."]).score for n in (1000, 25_000))
    assert long == pytest.approx(short, abs=0.01)


def test_an_intruder_makes_the_weakest_link(model):
    links = model.explain([*texts.STUDY, texts.KITTEN[2]]).links
    assert links[-1].score == min(link.score for link in links)
    assert links[-1].reasons == ["it shares no content word with the sentence before"]


def test_how_a_text_was_typed_makes_no_difference(model):
    clean = "Zoë's café opened in May. \"It's busy,\" she said. The café sells tea."
    curly = clean.replace("'", "’").replace('"It', "“It").replace('"', "”")
    untidy = "\ufeff" + unicodedata.normalize("NFD", curly).replace(" ", " \u00a0")
    assert model.score(untidy).score == model.score(clean).score


@pytest.mark.parametrize("change", [str.lower, str.upper])
def test_words_still_match_in_one_case(model, change):
    sentences = list(map(change, texts.STUDY))
    assert model.score(sentences).score > model.score(sentences[::-1]).score


def test_training_adapts_it_and_the_result_opens_whole(model, tmp_path):
    backwards = [text[::-1] for text in texts.ALL]
    trained = segue.train(backwards * 15, model=model)
    assert trained.scorer.calibration != model.scorer.calibration
    for text in backwards:
        assert trained.score(text).score > trained.score(text[::-1]).score
    trained.save(tmp_path / "mine")
    assert segue.load(tmp_path / "mine").score(texts.BEES).score == trained.score(texts.BEES).score


def test_texts_of_two_sentences_are_enough_to_train(model):
    pair = texts.KITTEN[1::-1]
    assert segue.train([pair], model=model).score(pair).score > model.score(pair).score


def test_options_that_it_would_ignore_are_refused(model):
    with pytest.raises(segue.SegueError, match="--salience is an option of grid models"):
        segue.train(texts.ALL, model=model, salience=0)


def test_it_needs_neither_a_parser_nor_an_encoder():
    script = (
        "import segue, sys; segue.load('fast').score('One. Two.');"
        "assert not {'spacy', 'onnxruntime', 'tokenizers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_training_leaves_out_low_rated_texts(model):
    sound = [{"sentences": text, "rating": 5} for text in texts.ALL]
    poor = [{"sentences": text[::-1], "rating": 1} for text in texts.ALL]
    with pytest.warns(segue.SegueWarning, match="only the 4 of 9 texts rated 3 or more"):
        trained = segue.train([*poor, *sound, {"sentences": texts.BEES[::2]}], model=model)
    unrated = segue.train(texts.ALL, model=model)
    assert trained.state.fingerprint() == unrated.state.fingerprint()
