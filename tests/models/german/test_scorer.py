import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import segue
from segue.models.german import assessment as german
from segue.models.german.link_classifiers import CLASSIFIERS, LabelledPairs, LinkClassifiers
from segue.pretrained.loading import folder_of
from segue.pretrained.rows import MULTILINGUAL
from segue.reading.record import Record
from tests.german_texts import BIENEN, BRUECKE


@pytest.fixture(scope="module")
def model():
    return segue.load(language="de")


@pytest.fixture
def pairs_read(monkeypatch):
    """Every pair that reaches BERT, which still reads it."""
    read, real = [], german.pair_vectors

    def noting(pieces, pairs):
        read.extend(map(tuple, pairs.tolist()))
        return real(pieces, pairs)

    monkeypatch.setattr(german, "pair_vectors", noting)
    return read


def assessed(model, sentences):
    return model.assess_records([Record(sentences=tuple(sentences))])[0]


def test_scoring_reads_the_opening_and_the_written_links_alone(model, pairs_read):
    assert "model:default-de|" in model.score(BIENEN).signature
    assert sorted(pairs_read) == [(0, 1), (1, 2), (2, 3), (3, 4), (5, 0)]


@pytest.mark.parametrize("all_moves_up_to", [12, 3])
def test_an_explanation_is_the_score(model, monkeypatch, all_moves_up_to):
    monkeypatch.setattr(german, "ALL_MOVES_UP_TO", all_moves_up_to)
    shuffled = [BRUECKE[i] for i in (5, 0, 1, 2, 3, 4)]
    explanation = model.explain(shuffled)
    scaled = assessed(model, shuffled).scaled(np.array([explanation.total]))[0]
    assert scaled == pytest.approx(explanation.score)
    assert explanation.moves[0].apply(6) == [1, 2, 3, 4, 5, 0]
    for move in explanation.moves:
        moved = model.score([shuffled[i] for i in move.apply(6)]).score
        assert moved - explanation.score == pytest.approx(move.gain)


def test_explaining_a_long_text_reads_few_pairs(model, pairs_read):
    model.explain([*BRUECKE, *BIENEN, "Es regnet.", "Niemand kommt.", "Der Laden bleibt zu."])
    assert len(pairs_read) <= 14 + 3 * 12  # what scoring reads, and three for each move checked


def test_ordering_past_the_budget_reads_some_pairs_whatever_the_order_given(
    model, monkeypatch, pairs_read
):
    monkeypatch.setattr(german, "PAIRS_TO_ORDER", 20)
    sentences = [*BRUECKE, *BIENEN]
    found = model.order(sentences)
    assert len(pairs_read) <= 11 * (2 * 3 + 2)  # three partners both ways, opening, result
    assert sorted(found.order) == list(range(11))
    assert model.order(sentences[::-1]).sentences == found.sentences


def test_a_stranger_makes_the_weakest_link(model):
    links = model.explain([*BRUECKE[:3], BIENEN[1], *BRUECKE[3:]]).links
    assert [index for index, link in enumerate(links) if link.weak] == [2, 3]
    assert "it does not read as the next sentence" in links[2].reasons


@pytest.mark.parametrize(
    "sentences",
    [[BRUECKE[0]] * 4, [BRUECKE[0], BIENEN[1], BRUECKE[4], BIENEN[3]]],
    ids=["repeated", "unrelated"],
)
def test_repeated_or_unrelated_sentences_are_disjointed(model, sentences):
    assert model.score(sentences).score < 0.4


@pytest.mark.parametrize(
    "text", ["Lauf. Halt. Geh weg.", ["Ja.", " ", "Nein?"], ["\ud800 so.", "\x00 da."]]
)
def test_a_text_without_nouns_gets_a_score(model, text):
    explanation = model.explain(text)
    assert 0 < explanation.score < 1
    assert all(0 < link.score < 1 for link in explanation.links)
    assert sorted(model.order(explanation.sentences).order) == [*range(explanation.n_sentences)]


def test_a_lesson_labels_links_precedence_strangers_and_openings():
    lesson = LabelledPairs.of(BRUECKE[1:4], BRUECKE[0], [BIENEN[0]], np.random.default_rng(0))
    assert lesson.shuffle.tolist() == [2, 0, 1]
    found = dict(zip(map(tuple, lesson.pairs.tolist()), lesson.labels.astype(str), strict=True))
    (stranger,) = (pair for pair in found if 5 in pair)
    assert {pair: " ".join(labels) for pair, labels in found.items()} == {
        (0, 1): "1.0 nan nan",
        (1, 2): "1.0 nan nan",
        (2, 0): "0.0 0.0 nan",
        stranger: "0.0 nan nan",
        (3, 4): "nan nan 1.0",
        (3, 2): "nan nan 0.0",
        (3, 0): "nan nan 0.0",
    }


def test_untrained_heads_learn_what_a_penalised_regression_does():
    rng = np.random.default_rng(0)
    labels = rng.choice([1, 0, 0, np.nan], (3000, 3))
    vectors = rng.normal(size=(3000, 3)) + (labels == 1)
    lessons = [LabelledPairs(None, None, vectors, labels)]
    heads = LinkClassifiers.untrained(lessons).taught(lessons)
    inputs = np.column_stack([(vectors - vectors.mean(0)) / vectors.std(0), np.full(3000, 10)])
    for head in CLASSIFIERS:
        rows = ~np.isnan(labels[:, head])
        peer = LogisticRegression(C=0.001, fit_intercept=False, tol=1e-8)
        wanted = peer.fit(inputs[rows], labels[rows, head]).decision_function(inputs)
        assert heads.values(vectors)[:, head] == pytest.approx(wanted, abs=1e-3)


def test_training_moves_the_heads_towards_the_texts_and_is_saved_whole(model, tmp_path):
    backwards = BIENEN[::-1]
    trained = segue.train([backwards, BRUECKE[::-1]], model=model)

    def follows(own):
        return sum(term.value for term in own.explain(backwards).terms if term.name == "follows")

    assert follows(trained) > follows(model)
    assert trained.scorer.calibration == model.scorer.calibration  # two texts cannot set a scale
    trained.save(tmp_path / "model")
    for copy in (segue.load(tmp_path / "model"), pickle.loads(pickle.dumps(trained))):
        assert copy.score(BRUECKE).score == trained.score(BRUECKE).score


def test_a_negative_seed_trains_as_it_does_a_grid(model):
    found = [segue.train([BIENEN], model=model, seed=seed).score(BRUECKE).score for seed in (-1, 1)]
    assert found[0] == found[1]


def test_enough_texts_set_the_scale(model):
    texts = [own[at : at + 3] for own in (BRUECKE, BIENEN) for at in range(3)] * 4
    trained = segue.train(texts, model=model, ranks="standard", metric="tau", cost=1)
    assert np.median([s.score for s in trained.score_many(texts)]) == pytest.approx(0.8, abs=0.1)
    assert trained.scorer.blend.typical_link != model.scorer.blend.typical_link


@pytest.mark.parametrize("options", [{"features": "fields"}, {"pairs": [("a", "b")], "cost": 1}])
def test_named_features_and_judgements_train_a_grid_without_bert(model, pairs_read, options):
    records = [{"id": "a", "sentences": BRUECKE}, {"id": "b", "sentences": BIENEN[::-1]}]
    trained = segue.train(records, model=model, **options)
    assert trained.score(BRUECKE).signature.startswith("model:trained-grid|")
    assert not pairs_read


def run_offline(tmp_path, **variables):
    """In a process of its own, with an empty cache of the model hub."""
    return subprocess.run(
        [sys.executable, "-m", "segue", "score", "--language", "de", "--format", "jsonl"],
        input=" ".join(BIENEN),
        env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)} | variables,
        capture_output=True,
        encoding="utf-8",
    )


def test_no_other_model_stands_in_for_the_one_that_was_asked_for(tmp_path):
    result = run_offline(tmp_path, SEGUE_MULTILINGUAL_DIR=str(folder_of(MULTILINGUAL)))
    assert (result.returncode, result.stdout) == (2, "")
    assert "SEGUE_GERMAN_BERT_DIR" in result.stderr and "--model grid" in result.stderr


def test_a_wrong_folder_is_an_error(tmp_path):
    result = run_offline(tmp_path, SEGUE_GERMAN_BERT_DIR=str(tmp_path))
    assert (result.returncode, result.stdout) == (2, "")
    assert f"SEGUE_GERMAN_BERT_DIR names {tmp_path}, which has no" in result.stderr
