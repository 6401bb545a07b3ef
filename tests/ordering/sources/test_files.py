import csv
import io
import json
import shutil

import pytest

from tests.storm import EXAMPLES, REPORTS, SUMMARY

TEXT, FOLDER = EXAMPLES / "storm-summary.txt", EXAMPLES / "storm"
FILES = sorted(FOLDER.iterdir())


@pytest.fixture
def order(cli):
    return lambda *arguments: cli("order", *arguments, "-m", "overlap", "--method", "chronological")


@pytest.mark.parametrize(
    "arguments",
    [
        [TEXT, "--documents", FOLDER],
        [TEXT, "--documents", *FILES],
        [TEXT, f"--documents={FILES[2]}", FILES[1], "--documents", FILES[0]],
        ["--documents", *FILES, "--split", "lines", TEXT],
    ],
)
def test_documents_beside_a_text_file(order, arguments):
    (row,) = order(*arguments, "-f", "jsonl").rows
    assert row["sentences"] == SUMMARY
    assert row["support"][2][0]["document"] == str(FILES[1])
    assert row["support"][2][0]["date"] == "2024-03-06"


def test_documents_from_records_carry_their_ids_and_dates(order, tmp_path):
    (tmp_path / "wire.jsonl").write_text("\n".join(map(json.dumps, REPORTS[::-1])))
    lines = order(TEXT, "--documents", tmp_path / "wire.jsonl").stdout.splitlines()
    assert lines[4:6] == [
        "  1  The army brought generators and water.",
        "       from courier (2024-03-06), sentence 2: "
        "Soldiers arrived on Wednesday with generators and drinkin...",
    ]


def test_the_summary_is_no_source_of_itself(order, tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    text = shutil.copy(TEXT, tmp_path)
    (row,) = csv.DictReader(io.StringIO(order(text, "--documents", tmp_path, "-f", "csv").stdout))
    assert json.loads(row["sentences"]) == SUMMARY
    assert TEXT.name not in row["support"]
    assert "apart from the text being ordered" in order(text, "--documents", text).stderr


def test_a_source_that_cannot_be_read_stops_the_command(order, tmp_path):
    (tmp_path / "wire.jsonl").write_text(json.dumps(REPORTS[0]) + "\n{broken\n")
    for name, cause in (("wire.jsonl", "wire.jsonl:2: not valid JSON"), ("gone", "no such file")):
        result = order(TEXT, "--documents", tmp_path / name)
        assert (result.exit_code, result.stdout) == (2, "")
        assert cause in result.stderr


def test_a_record_without_documents_fails_alone(order, tmp_path):
    records = [{"sentences": SUMMARY}, {"sentences": SUMMARY[::-1], "documents": REPORTS}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    result = order(tmp_path / "in.jsonl", "-f", "jsonl")
    assert result.exit_code == 1
    assert "needs source documents" in result.rows[0]["error"]
    assert result.rows[1]["order"] == [4, 3, 2, 1, 0]


def test_a_source_cannot_steer_the_terminal(order, tmp_path):
    source = {"id": "\x1b[2Jwire", "text": "The army \x1b[31m brought generators."}
    (tmp_path / "wire.jsonl").write_text(json.dumps(source))
    printed = order(TEXT, "--documents", tmp_path / "wire.jsonl").stdout
    assert r"from \x1b[2Jwire, sentence 1: The army \x1b[31m" in printed
