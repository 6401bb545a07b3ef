import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import segue
from segue.annotation.parser import Parser
from segue.integrations.spacy_component import make_component
from segue.languages import ENGLISH
from segue.pretrained.loading import pipeline_of
from tests import texts


def test_the_docs_own_parse_is_used(monkeypatch, grid_model):
    nlp = spacy.load(pipeline_of(ENGLISH.pipeline), exclude=["ner"])
    nlp.add_pipe("segue", config={"model": "grid"})
    expected = grid_model.score(texts.KITTEN).score
    monkeypatch.setattr(Parser, "parse", lambda *_: pytest.fail("parsed a second time"))
    result = nlp(" ".join(texts.KITTEN))._.segue
    assert "parser:given" in result["signature"]
    assert (result["score"], result["n_sentences"]) == (pytest.approx(expected), 4)


def test_a_saved_pipeline_scores_in_worker_processes(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("segue", config={"model": "fast"})
    nlp.to_disk(tmp_path / "pipeline")
    given = [*map(" ".join, texts.ALL), ""]
    docs = spacy.load(tmp_path / "pipeline").pipe(given, n_process=2, batch_size=2)
    stored = DocBin(store_user_data=True, docs=docs).to_bytes()
    results = [doc._.segue for doc in DocBin().from_bytes(stored).get_docs(nlp.vocab)]
    expected = [result.score for result in segue.load("fast").score_many(given)]
    assert [result["score"] for result in results] == pytest.approx(expected)
    assert results[-1]["reason"] == "the text is empty"


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    value = project["project"]["entry-points"]["spacy_factories"]["segue"]
    assert EntryPoint("segue", value, "spacy_factories").load() is make_component
