import json

import numpy as np
import pytest

import segue
from segue.annotation.discourse.parser import bundled_arrays
from segue.signals.grid.extensions import discourse_roles, entity_specific
from segue.signals.grid.extensions.related_entities import THRESHOLDS
from tests.documents import from_rows
from tests.texts import ALL, BRIDGE, KITTEN

FEATURES = ["entity-specific", "discourse-roles", "related-entities", "cues"]
QUICK = {"model": "grid", "ranks": "standard", "cost": 100, "n_permutations": 10}


@pytest.fixture(scope="module")
def extended():
    return segue.train(ALL, features=",".join(FEATURES), **QUICK)


@pytest.fixture
def texts(tmp_path):
    lines = (json.dumps({"id": n, "sentences": text}) for n, text in enumerate(ALL))
    (tmp_path / "texts.jsonl").write_text("\n".join(lines))
    return tmp_path / "texts.jsonl"


def test_it_learns_its_texts_and_orders_them(extended):
    assert extended.scorer.annotator.named_entities
    assert extended.state.arrays["related-entities.threshold"] in THRESHOLDS
    assert all(extended.score(text).score > extended.score(text[::-1]).score for text in ALL)
    assert extended.order(KITTEN[::-1]).sentences == KITTEN


def test_explain_names_the_terms_of_each_extension(extended):
    explanation = extended.explain(BRIDGE)
    names = {term.name for term in explanation.terms}
    assert {"likelihood of the next roles", "shared words", "bridge: first mention"} <= names
    assert {"entity (singular): S -", "bridge (related): O -"} <= names
    assert "word: nil Exp.Arg2" in names


def test_a_saved_model_needs_nothing_that_is_bundled(extended, tmp_path, monkeypatch):
    extended.save(tmp_path / "model")
    expected = extended.score(BRIDGE).score
    monkeypatch.delattr(discourse_roles, bundled_arrays.__name__)
    monkeypatch.delattr(entity_specific, "bundled_heads")
    assert segue.load(tmp_path / "model").score(BRIDGE).score == expected
    assert ", ".join(FEATURES) in (tmp_path / "model" / "README.md").read_text()


def test_training_keeps_the_bases_features_unless_told(extended):
    options = QUICK | {"model": extended}
    assert segue.train(ALL[:1], **options).scorer.features == FEATURES
    plain = segue.train(ALL, features="none", **options)
    assert (plain.scorer.features, list(plain.state.arrays)) == ([], ["weights"])
    assert not plain.scorer.annotator.named_entities


def test_auto_finds_the_feature_that_tells_the_order(cli, tmp_path):
    """No noun recurs, so the grid is blind. Only an opening has no connective."""
    nouns = [
        "dog",
        "cat",
        "bird",
        "horse",
        "cow",
        "goat",
        "sheep",
        "fox",
        "wolf",
        "bear",
        "lion",
        "tiger",
    ]
    with (tmp_path / "texts.jsonl").open("w") as file:
        for a, b in zip(nouns[::2], nouns[1::2], strict=True):
            print(json.dumps({"sentences": [f"A {a} ran.", f"Then a {b} ran."]}), file=file)
    arguments = ["--model", "grid", "--features", "auto,related-entities,cues", "--output"]
    assert cli("train", file.name, *arguments, tmp_path / "model").exit_code == 0
    assert segue.load(tmp_path / "model").scorer.features == ["cues"]


def test_features_are_learned_from_ratings_too():
    rated = [
        {"sentences": text[::step], "rating": step, "cluster": number}
        for number, text in enumerate(ALL)
        for step in (1, -1)
    ]
    model = segue.train(rated, model="grid", features=["cues"], cost=100)
    assert np.any(model.scorer.weights[-20:])
    assert model.score(BRIDGE).score > model.score(BRIDGE[::-1]).score
    with pytest.raises(segue.SegueError, match="with ratings, name the features"):
        segue.train(rated, model="grid", features="auto")


def test_a_grid_without_words_is_refused(extended):
    with pytest.raises(segue.SegueError, match="a grid file has no words"):
        extended.score(from_rows(["SX", "O-"]))


def test_the_grid_command_draws_each_feature(cli, texts):
    rows = cli("grid", texts, "--features", ",".join(FEATURES), "--format", "jsonl").rows
    assert [(row["id"], row["feature"]) for row in rows] == [
        (number, feature) for number in range(4) for feature in FEATURES
    ]
    assert all(len(row["grid"]) == len(ALL[row["id"]]) for row in rows)
    assert "3: discourse-roles" in cli("grid", texts, "--features", "discourse-roles").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grid --features fields", "English has no feature 'fields'"),
        ("grid --features cues --format cohere", "holds only the entity grid"),
        ("train --model grid --features cue", "there is no feature 'cue'"),
        ("train --language de --features discourse-roles", "German has no feature"),
    ],
)
def test_a_feature_that_cannot_be_had_is_named(cli, texts, tmp_path, arguments, message):
    result = cli(*arguments.split(), texts, "--output", tmp_path / "out")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "out").exists()
