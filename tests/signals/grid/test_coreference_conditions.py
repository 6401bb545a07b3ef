import json
from dataclasses import replace

import numpy as np
import pytest

import segue
from segue.annotation.coreference.chains import with_chains
from segue.core.errors import SetupError
from segue.evaluation.shuffles import Protocol, evaluate_models
from segue.ordering.options import OrderOptions
from segue.reading.paths import read_records
from segue.reading.record import as_record
from tests.texts import ALL, KITTEN
from tests.treebank import CHAINED

QUICK = {"model": "grid", "ranks": "standard", "cost": 100.0, "n_permutations": 10}


@pytest.fixture
def chained(tmp_path):
    (tmp_path / "a.conllu").write_text(CHAINED)
    return tmp_path / "a.conllu"


@pytest.fixture(scope="module")
def oracle():
    return segue.train(ALL, coreference="oracle", **QUICK)


def columns(row):
    return dict(zip(row["entities"], map("".join, zip(*row["grid"], strict=True)), strict=True))


def test_only_oracle_reads_the_inputs_own_chains(cli, chained):
    def drawn(path, condition):
        return columns(cli("grid", path, "--coreference", condition, "-f", "jsonl").rows[0])

    assert drawn(chained, "oracle") == {
        "dog": "SO--",
        "cat": "O---",
        "cat#2": "-SSO",
        "fish": "--OS",
    }
    assert drawn(chained, "none") == {"dog": "S---", "cat": "OS--", "beast": "-O--", "fish": "--OS"}
    bare = chained.with_name("bare.conllu")
    bare.write_text(CHAINED.replace("Entity=", "Other="))
    assert drawn(chained, "resolved") == drawn(bare, "resolved") == drawn(bare, "oracle")


def test_oracle_carries_chains_into_a_shuffle_and_resolved_does_not(grid_model):
    document = grid_model.annotate([as_record(["The king sang.", "He left."])])[0]

    def subject_twice(condition):
        options = replace(grid_model.scorer.options, length=2, salience=0, coreference=condition)
        return grid_model.scorer.represent(document, options).vectors(np.array([[0, 1], [1, 0]]))[
            :, -1
        ]

    assert subject_twice("oracle").tolist() == [1, 1]
    assert subject_twice("resolved").tolist() == [1, 0]
    assert subject_twice("none").tolist() == [0, 0]


def test_ordering_with_an_oracle_model_sees_neither_chains_nor_the_written_order(oracle, chained):
    [record] = read_records([chained])
    sentences = record.document.sentences
    unchained = replace(record.document, sentences=tuple(replace(s, chains=()) for s in sentences))
    records = [record, replace(record, document=unchained.reordered([2, 0, 3, 1]))]
    a, b = oracle.order_records(records, OrderOptions(best=24))
    assert a.sentences == b.sentences
    assert [c.score for c in a.candidates] == pytest.approx([c.score for c in b.candidates])


def test_evaluation_gives_the_oracle_to_shuffles_but_not_to_ordering(oracle):
    records = [as_record(text) for text in ALL]
    resolved = segue.Model(oracle.scorer.with_coreference("resolved"))
    report = evaluate_models(oracle, resolved, records, Protocol())
    assert (report["coreference"], report["against"]["coreference"]) == ("oracle", "resolved")
    assert report["tau"] == report["against"]["tau"]
    assert report["graded"] != report["against"]["graded"]


def test_under_resolved_a_shuffle_scores_as_the_shuffled_text_does(grid_model):
    model, order = segue.Model(grid_model.scorer.with_coreference("resolved")), [2, 0, 3, 1]
    assessment = model.assess_records([as_record(KITTEN)])[0]
    shuffled = model.score([KITTEN[i] for i in order]).score
    assert assessment.scores(np.array([order]))[0] == pytest.approx(shuffled)


def test_a_saved_model_brings_its_condition_and_its_resolver(cli, tmp_path, monkeypatch):
    texts = tmp_path / "texts.jsonl"
    texts.write_text("".join(json.dumps({"sentences": text}) + "\n" for text in ALL))
    options = ["--coreference", "resolved", "--ranks", "standard", "--cost", 100]
    assert cli("train", texts, "-m", "grid", *options, "-o", tmp_path / "m").exit_code == 0
    monkeypatch.setattr("segue.annotation.coreference.resolver.bundled_resolver", lambda _: None)
    row = cli("grid", texts, "-m", tmp_path / "m", "-f", "jsonl").rows[1]
    assert columns(row)["maya"].startswith("SSS")


def test_evaluate_overrides_the_condition_and_warns_of_the_oracle(cli, chained):
    result = cli("evaluate", chained, "-m", "grid", "--coreference", "oracle")
    assert "oracle coreference knows the written order" in result.stdout
    assert "oracle" not in cli("evaluate", chained, "-m", "grid").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grid", "--coreference", "yes"], "one of none, oracle, resolved"),
        (["evaluate", "-m", "overlap", "--coreference", "oracle"], "is for grid models"),
    ],
)
def test_a_condition_that_cannot_apply_is_refused(cli, chained, arguments, cause):
    result = cli(*arguments, chained)
    assert result.exit_code == 2 and cause in result.stderr


def test_a_language_without_a_resolver_says_so(grid_model):
    with pytest.raises(SetupError, match="no coreference resolver"):
        with_chains(grid_model.annotate([as_record(KITTEN)])[0], None)
