"""Runs every command of docs/guides/getting-started.md as it stands there."""

import json
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "guides" / "getting-started.md").read_text(encoding="utf-8")


@pytest.fixture
def run_task(cli, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)

    def run(command):
        program, *words = shlex.split(command)
        if program == "python":
            monkeypatch.setattr(sys, "argv", words)
            runpy.run_path(words[0], run_name="__main__")
            return capsys.readouterr().out
        result = cli(*words)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def run_all(heading):
        commands = re.search(rf"## {heading}\n\n```sh\n(.*?)```", PAGE, re.DOTALL)[1]
        return [run(command) for command in commands.splitlines()]

    return run_all


def test_check_a_draft(run_task):
    explained, _, scored = run_task("Check a draft")
    assert "Move sentence" in explained
    assert "<summary>1 weak link<" in Path("report.html").read_text()
    assert "examples/essay.txt" in scored


def test_compare_two_summarisers(run_task):
    table, row = run_task("Compare two summarisers")
    assert "a.jsonl is clearly above" in table
    assert json.loads(row)["n_pairs"] == 8


def test_filter_a_corpus(run_task):
    _, dropped = run_task("Filter a corpus")
    assert Path("scores.csv").read_text().count(",shop\n") == 2
    assert [json.loads(line)["id"] for line in Path("kept.jsonl").read_text().splitlines()] == [
        "1",
        "3",
    ]
    assert "dropped 5: one sentence" in dropped


def test_train_on_your_own_text(run_task):
    assert "model:my-model" in run_task("Train on your own text")[1]


def test_order_retrieved_sentences(run_task):
    best, from_sources, script = run_task("Order retrieved sentences")
    assert best.startswith("  3  One rainy evening")
    assert "from examples/storm" in from_sources
    assert script.startswith("A honeybee colony")
