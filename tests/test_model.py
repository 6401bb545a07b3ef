"""What holds for every model."""

import json
import unicodedata

import numpy as np
import pytest

import segue
from segue.annotation.parser import Parser
from segue.core.results import Move
from segue.models.calibration import Calibration
from segue.models.storage import BUNDLED
from segue.reading.record import Record
from tests.german_texts import BIENEN, BRUECKE
from tests.texts import BRIDGE, KITTEN, STUDY

EVERY_MODEL = sorted({*BUNDLED, "graph", "overlap"} - {"large"})  # 726 MB; see test_large.py


@pytest.fixture(scope="module", params=EVERY_MODEL)
def model(request):
    name = request.param.removesuffix("-de")
    return segue.load(name, language="en" if name == request.param else "de")


@pytest.fixture
def texts(model):
    """In its language. The first two have six sentences."""
    return [BRUECKE, BRUECKE, BIENEN] if model.language.code == "de" else [BRIDGE, STUDY, KITTEN]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("", "empty"), (" \n\t", "empty"), ([], "empty"), ("It fell.", "one sentence")],
)
def test_too_little_text_has_no_score_and_says_why(model, text, reason):
    for result in (model.score(text), model.explain(text)):
        assert result.score is None
        assert reason in result.reason


@pytest.mark.parametrize("text", ["Run. Stop. Go away.", ["", " ", "?"], ["\ud800 odd.", "\x00"]])
def test_odd_text_gets_a_score_or_a_reason(model, text):
    result = model.explain(text)
    assert result.reason if result.score is None else 0 < result.score < 1
    assert len(result.links) == len(result.sentences[1:])


def test_a_text_scores_as_its_sentences_do_however_it_is_typed(model, texts):
    sentences = [*texts[0], 'Zoë, who runs the café, calls the detour "a farce."']
    typed = "  ".join(sentences).replace("'", "’").replace(' "', " “").replace('"', "”")
    messy = unicodedata.normalize("NFD", typed).replace(" the ", "\u00a0the\t")
    assert model.score(f"\ufeff{messy}\r\n").score == model.score(sentences).score
    titled = model.score(f"The bridge\n\n{' '.join(sentences)}")
    assert model.score(f"\ufeffThe bridge\r\n\r\n{messy}").score == titled.score
    assert titled.n_sentences == len(sentences)


def test_a_score_is_the_same_alone_and_in_a_batch_with_a_bad_item(model, texts):
    *scored, bad = model.score_many([*texts, 42])
    alone = [model.score(text).score for text in texts]
    assert [s.score for s in scored] == pytest.approx(alone, abs=1e-6)
    assert bad.score is None
    assert "not int" in bad.reason


def test_scoring_a_permuted_text_equals_looking_the_order_up(model, texts):
    orders = np.array([np.random.default_rng(seed).permutation(6) for seed in range(5)])
    assessment = model.assess_records([Record(sentences=tuple(texts[0]))])[0]
    afresh = [model.score([texts[0][i] for i in order]).score for order in orders]
    assert assessment.scores(orders) == pytest.approx(afresh, abs=1e-9)


def test_an_explanation_is_the_score(model, texts):
    # No one order gets a move from every model.
    for order in ((5, 0, 1, 2, 3, 4), (5, 0, 3, 1, 4, 2), (5, 2, 4, 1, 3, 0)):
        shuffled = [texts[1][i] for i in order]
        if (explanation := model.explain(shuffled)).moves:
            break
    assessment = model.assess_records([Record(sentences=tuple(shuffled))])[0]
    assert assessment.scaled(np.array([explanation.total]))[0] == pytest.approx(explanation.score)
    assert explanation.moves
    for move in explanation.moves:
        moved = model.score([shuffled[i] for i in move.apply(6)]).score
        assert moved - explanation.score == pytest.approx(move.gain)


def test_the_order_found_does_not_depend_on_the_order_given(model, texts):
    sentences = [*texts[2][:2], *texts[1], texts[2][1]]
    found = [model.order(given) for given in (sentences, sentences[::-1])]
    assert found[0].sentences == found[1].sentences == [sentences[i] for i in found[0].order]
    assert sorted(found[0].order) == list(range(9))


def test_a_saved_model_scores_alike(model, texts, tmp_path):
    model.save(tmp_path / "copy")
    assert json.loads((tmp_path / "copy" / "model.json").read_text())["format_version"] == 2
    assert segue.load(tmp_path / "copy").score(texts[0]).score == model.score(texts[0]).score


def test_a_string_is_no_list_of_sentences(model):
    for verb in (model.order, model.score_many, segue.train):
        with pytest.raises(TypeError):
            verb("One. Two.")


def test_a_document_is_parsed_once(grid_model, monkeypatch):
    parsed, parse = [], Parser.parse
    monkeypatch.setattr(
        Parser, "parse", lambda self, texts: parsed.extend(texts) or parse(self, texts)
    )
    for verb in (grid_model.explain, grid_model.order):
        parsed.clear()
        verb(BRIDGE)
        assert sorted(parsed) == sorted(BRIDGE)


def test_an_endless_sentence_is_cut_with_a_warning(light_model):
    with pytest.warns(segue.SegueWarning) as caught:
        result = light_model.score(["the bridge fell and " * 12_500, BRIDGE[1]])
    assert result.score is not None
    assert ["parsed only" in str(w.message) or "read only" in str(w.message) for w in caught] == [
        True
    ] * 2


def test_a_text_past_the_parsers_own_limit_is_scored(grid_model):
    paragraph = " ".join(BRIDGE) + "\n\n"
    assert len(paragraph) * 2400 > 1_000_000
    result = grid_model.score(paragraph * 2400)
    assert (result.n_sentences, result.reason) == (14_400, None)


def test_a_pipeline_without_a_parser_is_named_as_the_cause(tmp_path):
    import spacy

    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(segue.SegueError, match="no dependency parse"):
        segue.load("grid", pipeline=str(tmp_path)).score(BRIDGE)


def test_a_move_takes_a_block_out_and_puts_it_back():
    assert Move(sentence=1, length=2, to=3, gain=0).apply(6) == [0, 3, 4, 1, 2, 5]


def test_calibration_pins_the_median_of_every_length():
    lengths = np.repeat([4.0, 40.0], 100)
    real = np.tile(np.linspace(-0.1, 0.1, 100), 2) + (lengths == 40)
    calibration = Calibration.fit(lengths, real, real - 3)
    for n, median in ((2, 0), (4, 0), (40, 1), (4000, 1)):
        assert calibration.scores(np.array([median, median - 3]), n) == pytest.approx(
            [0.8, 0.2], abs=0.002
        )
