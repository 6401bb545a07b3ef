"""What the commands do when they are told little: the gate, formats, warnings and reports."""

import csv
import json
import subprocess
import sys

import pytest

from segue.reporting.scores import write_rows
from tests.saving import PLAIN


@pytest.fixture(autouse=True)
def essays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "essays").mkdir()
    (folder / "a.txt").write_text(PLAIN)
    return folder


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("e.txt", "", 3),
        ("e.jsonl", "", 3),
        ("e.txt", "One sentence.", 3),
        ("e.pages", "x", 3),
        ("e.png", "x", 0),
    ],
)
def test_what_was_not_judged_does_not_pass(cli, essays, name, text, status):
    (essays / name).write_text(text)
    result = cli("score", essays, "-m", "overlap", "--fail-under", "0")
    assert (result.exit_code, name in result.stderr) == (status, True)
    assert cli("score", essays, "-m", "overlap").exit_code == 0


@pytest.mark.parametrize(
    ("command", "ending", "format"),
    [
        ("score", "CSV", "csv"),
        ("score", "ndjson", "jsonl"),
        ("score", "txt", "table"),
        ("explain", "html", "html"),
        ("order", "md", "text"),
        ("compare essays", "html", "html"),
        ("grid", "csv", "csv"),
        ("evaluate --tasks adjacent", "jsonl", "jsonl"),
    ],
)
def test_the_format_follows_the_ending(cli, tmp_path, command, ending, format):
    arguments = [*command.split(), "essays", "-m", "grid" if command == "grid" else "overlap"]
    cli(*arguments, "-o", f"out.{ending}")
    assert (tmp_path / f"out.{ending}").read_text() == cli(*arguments, "-f", format).stdout != ""


def test_an_ending_that_cannot_be_written_is_refused_unless_a_format_is_named(cli, tmp_path):
    result = cli("score", "essays", "-m", "overlap", "-o", "out.html")
    assert (result.exit_code, (tmp_path / "out.html").exists()) == (2, False)
    assert "writes no .html file" in result.stderr
    cli("score", "essays", "-m", "overlap", "-o", "out.html", "-f", "csv")
    assert (tmp_path / "out.html").read_text().startswith("id,score,")


def test_a_shared_warning_is_given_once_with_its_count(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"sentences": ["It rained.", "", "We left."]}\n' * 300)
    assert cli("score", "a.jsonl", "-m", "overlap").stderr == (
        "segue: warning: a.jsonl:1 and 299 more records: "
        "1 of 3 sentences have no words, and are left out\n"
    )


def test_csv_has_the_aspects(tmp_path):
    with (tmp_path / "out.csv").open("w+") as file:
        write_rows([{"id": 1, "score": 0.5, "aspects": {"flow": 0.25}}], "csv", [], file)
        file.seek(0)
        assert json.loads(next(csv.DictReader(file))["aspects"]) == {"flow": 0.25}


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        *((verb, ending) for verb in ("score", "explain") for ending in ("csv", "jsonl", "txt")),
        ("explain", "html"),
        ("compare essays", "html"),
    ],
)
def test_a_report_among_the_texts_is_left_out_the_next_time(cli, essays, command, ending):
    report = essays / f"report.{ending}"
    arguments = [*command.split(), "essays", "-m", "overlap", "-o", report]
    cli(*arguments)
    first = report.read_text()
    assert (cli(*arguments).exit_code, report.read_text()) == (0, first)
    result = cli("score", "essays", "-m", "overlap", "-f", "jsonl")
    assert [row["id"] for row in result.rows] == ["essays/a.txt"]
    assert report.name in result.stderr


def test_the_file_that_takes_standard_output_is_no_text(essays):
    command = [sys.executable, "-m", "segue", "score", "essays", "-m", "overlap", "-f", "jsonl"]
    with (essays / "report.txt").open("w") as out:
        subprocess.run(command, stdout=out, check=True)
    assert json.loads((essays / "report.txt").read_text())["id"] == "essays/a.txt"
