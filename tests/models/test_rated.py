import json

import numpy as np
import pytest

import segue
from segue.batch.isolation import SkippedRecord
from segue.core.errors import SetupError
from tests.texts import ALL, BEES, BRIDGE, KITTEN, STUDY


def summaries():
    """For each topic: a whole text, one with a gap, and one of unrelated sentences."""
    for topic, text in enumerate(ALL):
        strays = [other[topic] for other in ALL]
        for kind, sentences, rating in (("a", text, 7), ("b", text[::2], 4), ("c", strays, 1)):
            judged = {"cluster": topic, "rating": rating, "human": kind == "a"}
            yield {"id": f"{topic}{kind}", "sentences": sentences, **judged}


RATED = list(summaries())
PAIRS = [(f"{t}{a}", f"{t}{b}") for t in range(len(ALL)) for a, b in ("ab", "ac", "bc")]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def model():
    return segue.train(RATED, model="grid", cost=1000.0)


def test_ratings_are_noticed_and_learned(model):
    training = model.state.settings["training"]
    assert (training["learned_from"], training["pairs"], model.scorer.options.length) == (
        "ratings",
        12,
        2,
    )
    scores = np.reshape([result.score for result in model.score_many(RATED)], (-1, 3))
    assert (scores[:, 0] > scores[:, 2]).all()


def test_scores_rank_different_texts_as_the_learned_weights_do(model):
    explanations = [model.explain(record) for record in RATED]
    by_score = sorted(explanations, key=lambda explanation: explanation.score)
    assert np.diff([explanation.total for explanation in by_score]).min() > -1e-9
    assert by_score[0].score < 0.3 < 0.7 < by_score[-1].score


def test_pairs_teach_what_the_same_ratings_do(model):
    paired = segue.train(RATED, model="grid", pairs=PAIRS, cost=1000.0)
    assert paired.scorer.weights == pytest.approx(
        model.scorer.weights, abs=0.05 * np.abs(model.scorer.weights).max()
    )


def test_records_outside_the_pairs_are_not_learned_from():
    named = segue.train(RATED[:3], model="grid", pairs=PAIRS[:3])
    among_others = segue.train(RATED, model="grid", pairs=PAIRS[:3])
    assert named.state.fingerprint() == among_others.state.fingerprint()


def test_references_need_no_ratings_and_read_none():
    upside_down = [record | {"rating": -record["rating"]} for record in RATED]
    bare = [record | {"rating": None} for record in RATED]
    a, b = (segue.train(r, model="grid", learn_from="references") for r in (upside_down, bare))
    assert a.state.fingerprint() == b.state.fingerprint()
    assert a.score(BEES).score > a.score([BEES[0], KITTEN[1], STUDY[2], BRIDGE[3]]).score


def test_orders_can_be_asked_for_in_spite_of_ratings():
    trained = segue.train(RATED, model="grid", learn_from="orders", ranks="standard", cost=10.0)
    assert not trained.scorer.is_rated


@pytest.mark.parametrize("rating", ["good", "4,5", True, [4], float("inf")])
def test_a_bad_rating_costs_only_its_record(model, rating):
    bad = RATED[0] | {"id": "odd", "rating": rating}
    with pytest.warns(SkippedRecord, match="odd: 'rating' must be a number"):
        trained = segue.train([*RATED, bad], model="grid", cost=1000.0)
    assert trained.state.fingerprint() == model.state.fingerprint()


@pytest.mark.parametrize(
    ("records", "options", "cause"),
    [
        ([r | {"rating": 3} for r in RATED], {}, "different ratings"),
        (RATED, {"rating_field": "marks"}, "different ratings"),
        (RATED, {"pairs": [("0a", "zz")]}, "'zz', and no usable record"),
        (RATED * 2, {"pairs": PAIRS}, "two records have that id"),
        (RATED, {"pairs": ["0a"]}, "a pair needs the ids"),
        (RATED, {"pairs": [("0a", "0a")]}, "two different"),
        (RATED, {"learn_from": "pairs"}, "go together"),
        (RATED, {"learn_from": "references", "metric": "tau"}, "continuity or edit"),
        (RATED[1:3], {"learn_from": "references"}, "'human': true"),
        (RATED, {"model": "overlap", "pairs": PAIRS}, "only from orders"),
    ],
)
def test_what_cannot_be_learned_is_refused_with_its_cause(records, options, cause):
    with pytest.raises(SetupError, match=cause):
        segue.train(records, **{"model": "grid"} | options)


def test_a_rated_model_has_every_verb(model):
    assert model.score("One sentence.").score is None
    assert "too few nouns" in model.score(["Run.", "Go away."]).reason
    assert [link.score for link in model.explain(["Dogs bark."] * 2).links] == [0.5]
    assert sorted(model.order(KITTEN).order) == [0, 1, 2, 3]


def test_the_command_line_trains_on_pairs_and_evaluates_on_ratings(cli, tmp_path):
    texts = write(tmp_path / "texts.jsonl", RATED)
    pairs = write(tmp_path / "pairs.jsonl", [{"better": a, "worse": b} for a, b in PAIRS])
    trained = cli("train", texts, "-m", "grid", "--pairs", pairs, "-o", tmp_path / "m")
    assert "learned from pairs" in trained.stderr
    [report] = cli("evaluate", texts, "-m", tmp_path / "m", "--pairs", pairs, "-f", "jsonl").rows
    scores = {result.id: result.score for result in segue.load(tmp_path / "m").score_many(RATED)}
    expected = np.mean([scores[better] > scores[worse] for better, worse in PAIRS])
    assert report["preferences"] == report["within_clusters"] == pytest.approx(expected)
    assert report["pairs"] == {
        "preferences": 12,
        "within_clusters": 12,
        "across_clusters": 36,
        "all_pairs": 48,
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "holds no pairs"), ('\n{"better": "0a"}', ":2: expected"), ("0a,0b", ":1: expected")],
)
def test_a_broken_file_of_pairs_names_its_line(cli, tmp_path, content, cause):
    (tmp_path / "pairs").write_text(content)
    result = cli("evaluate", write(tmp_path / "t.jsonl", RATED), "--pairs", tmp_path / "pairs")
    assert result.exit_code == 2 and cause in result.stderr
