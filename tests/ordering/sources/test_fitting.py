import json
from dataclasses import replace

import pytest

import segue
from segue.batch.isolation import SkippedRecord
from segue.core.errors import SetupError
from segue.model import build
from tests.storm import REPORTS, SUMMARY, dated
from tests.texts import ALL


def newest_first(sentences):
    """A house style that the shipped weights get wrong: one report a day, told backwards."""
    documents = [{"date": f"2024-05-0{k + 1}", "text": text} for k, text in enumerate(sentences)]
    return {"sentences": sentences[::-1], "documents": documents}


RECORDS = [newest_first(sentences) for sentences in ALL] * 15
UNSEEN = newest_first(SUMMARY)


@pytest.fixture(scope="module")
def trained():
    return segue.train(RECORDS, model="overlap")


def ordered(model):
    return model.order(SUMMARY, UNSEEN["documents"]).sentences


def test_training_learns_how_the_summaries_follow_their_sources(trained):
    assert ordered(segue.load("overlap"))[0] == SUMMARY[0]
    assert ordered(trained) == UNSEEN["sentences"]


def test_the_weights_survive_saving_and_training_without_documents(trained, tmp_path):
    trained.save(tmp_path / "first")
    again = segue.train(ALL, model=tmp_path / "first")
    assert again.state.settings["sources"] == trained.state.settings["sources"]
    assert again.state.card.count("Ordering from sources") == 1
    assert ordered(again) == UNSEEN["sentences"]


def test_further_training_starts_from_the_weights_already_learned(trained):
    again = segue.train([{"sentences": SUMMARY, "documents": REPORTS}, *ALL], model=trained)
    assert again.state.settings["sources"] != trained.state.settings["sources"]
    assert ordered(again)[0] == SUMMARY[-1]


def test_texts_without_documents_leave_the_shipped_weights_in_use():
    assert "sources" not in segue.train(ALL, model="overlap").state.settings


def test_rated_summaries_teach_no_order():
    rated = [{**record, "rating": k, "cluster": "a"} for k, record in enumerate(RECORDS[:4])]
    assert "sources" not in segue.train(rated, model="grid").state.settings


def test_a_record_with_a_faulty_date_is_reported_and_the_rest_are_used():
    faulty = {"id": "x", "sentences": SUMMARY, "documents": dated("01/02/2024", None, None)}
    empty = {"sentences": SUMMARY, "documents": [""]}
    with pytest.warns(SkippedRecord, match="x: document gazette: the date '01/02/2024' is ambig"):
        model = segue.train([*RECORDS[:2], faulty, empty], model="overlap")
    assert model.state.settings["sources"]["summaries"] == 2


@pytest.mark.parametrize("setting", [[], {"weights": {"date": "1"}}, {"weights": {"date": 1e999}}])
def test_damaged_weights_are_named(trained, setting):
    model = build(replace(trained.state, settings={"sources": setting}), "mine", None)
    with pytest.raises(SetupError, match="damaged: the setting 'sources'"):
        ordered(model)


def test_from_the_command_line(cli, tmp_path):
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    (tmp_path / "new.jsonl").write_text(json.dumps({**UNSEEN, "sentences": SUMMARY}))
    folder = tmp_path / "model"
    assert cli("train", tmp_path / "train.jsonl", "-m", "overlap", "-o", folder).exit_code == 0
    (row,) = cli("order", tmp_path / "new.jsonl", "-m", folder, "-f", "jsonl").rows
    assert row["order"] == [4, 3, 2, 1, 0]
