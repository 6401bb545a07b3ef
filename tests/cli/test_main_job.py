"""Train, evaluate and draw a grid from the command line."""

import json
import re
from pathlib import Path

import pytest

from tests.texts import ALL, BRIDGE


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "texts.jsonl"
    path.write_text("".join(json.dumps({"sentences": text}) + "\n" for text in ALL))
    return path


def test_a_trained_grid_keeps_its_options_and_fits_its_texts(cli, corpus, tmp_path):
    folder = tmp_path / "model"
    trained = cli(
        "train",
        corpus,
        "--model",
        "grid",
        "--output",
        folder,
        "--ranks",
        4,
        "--length",
        2,
        "--n-permutations",
        20,
    )
    assert trained.exit_code == 0
    settings = json.loads((folder / "model.json").read_text())["settings"]
    assert (settings["training"]["ranks"], settings["grid"]["length"]) == (4, 2)
    assert "| ranks | 4 |" in (folder / "README.md").read_text()
    [report] = cli(
        "evaluate", corpus, "--model", folder, "--against", "graph", "--format", "jsonl"
    ).rows
    low, high = report["intervals"]["discrimination"]
    assert 0.7 < low <= report["discrimination"] <= high <= 1
    assert 0 < report["p_values"]["discrimination"] <= 1


@pytest.mark.parametrize("format", ["brown", "cohere"])
def test_a_written_grid_reads_back_the_same(cli, tmp_path, format):
    (tmp_path / "a.txt").write_text(" ".join(BRIDGE))
    assert (
        cli(
            "grid", tmp_path / "a.txt", "--format", format, "--output", tmp_path / "a.grid"
        ).exit_code
        == 0
    )
    original, again = (
        cli("grid", tmp_path / name, "--format", "jsonl").rows[0] for name in ("a.txt", "a.grid")
    )
    assert again["grid"] == original["grid"]
    column = original["entities"].index("detour")
    assert [row[column] for row in original["grid"]] == list("---OS-")


def test_an_explanation_reads_well(cli, tmp_path):
    (tmp_path / "a.txt").write_text(" ".join([*BRIDGE[:2], BRIDGE[0]]))
    assert "! repeats sentence 1" in cli("explain", tmp_path / "a.txt").stdout


def test_the_readme_shows_real_output(cli, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    monkeypatch.setenv("COLUMNS", "100")
    console = Path("README.md").read_text("utf-8").split("```console\n")[1].split("```")[0]

    def words(text):  # the last digits, and so which reasons lead, vary with the processor
        return re.sub(r"[#.]{10} |\d\.\d+|(?<=weak:).*(?:\n {20}.*)*", "", text).split()

    for shown in console.split("$ segue ")[1:]:
        command, _, output = shown.partition("\n")
        assert words(cli(*command.split()).stdout) == words(output)
