"""The examples of docs/architecture.md do what the page says."""

import re
from pathlib import Path
from unittest.mock import patch

import pytest

import segue
from segue.diagnosis import rules
from segue.languages import LANGUAGES
from segue.models.weighted.groups import GROUPS
from segue.pretrained.rows import SMOLLM, SMOLLM_360M
from tests.texts import BRIDGE

PAGE = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")


def example(heading):
    return re.search(rf"### {heading}\n.*?```python\n(.*?)```", PAGE, re.DOTALL)[1]


def model_of(heading):
    exec(example(heading), names := {})
    return names["model"]


@pytest.fixture(autouse=True)
def registries_are_restored():
    with patch.dict(GROUPS), patch.dict(LANGUAGES):
        yield
    rules.all_rules.cache_clear()


def test_a_rule_is_found_by_being_in_the_folder(cli, tmp_path, monkeypatch):
    (tmp_path / "unfinished.py").write_text(example("A rule"))
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path)])
    rules.all_rules.cache_clear()
    (draft := tmp_path / "draft.txt").write_text(f"{BRIDGE[0]} It cost TODO pounds to mend.")
    result = cli("lint", draft, "--model", "fast", "--select", "unfinished", "--no-cache")
    assert result.exit_code == 1
    assert "A note to yourself is still in the text" in result.stdout


def test_a_group_adds_its_term_and_is_saved_with_the_model(light_model, tmp_path):
    text = [*BRIDGE[:3], "Who will pay for the bridge?"]
    model_of("A group of signals").save(tmp_path / "own")
    own, base = segue.load(tmp_path / "own").explain(text), light_model.explain(text)
    assert [(t.sentence, t.value) for t in own.terms if t.name == "question"] == [(3, -3 / 4)]
    assert own.total == pytest.approx(base.total - 3 / 4)


def test_a_model_fetches_the_row_that_it_names():
    rows = model_of("A model on another network").scorer.pretrained
    assert SMOLLM_360M in rows and SMOLLM not in rows


def test_a_language_needs_only_a_code_and_a_name():
    result = model_of("A language").score(
        "Mae'r bont ar gau ers dydd Llun. Bydd y bont yn agor eto ym mis Mehefin. "
        "Ym mis Mehefin bydd llawer o ymwelwyr yn dod i'r dref."
    )
    assert (result.language, result.n_sentences, result.reason) == ("cy", 3, None)
