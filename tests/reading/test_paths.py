"""Files and folders, and the bad records in them."""

import gzip
import json
import os

import pytest

from segue.reading import decoding
from segue.reading.paths import read_records
from segue.reading.record import BadRecord
from tests.saving import ESSAY, PLAIN, as_docx

PHOTO = b"\x89PNG\r\n\x1a\n" + bytes(40)


def fill(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def test_an_id_field_that_no_record_has_is_named(cli, tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "Go. On."}\n{"uid": 7, "text": "Go. On."}')
    assert "id field 'iud'" in cli("score", path, "-m", "fast", "--id-field", "iud").stderr
    assert "id field" not in cli("score", path, "-m", "fast", "--id-field", "uid").stderr


def test_a_mixed_folder(cli, tmp_path):
    ignored = ["~$b.docx", ".DS_Store", ".git/a.txt", "Thumbs.db", "__MACOSX/a.txt"]
    fill(tmp_path, dict.fromkeys([*ignored, "photo.png", "old.doc", "broken.docx"], PHOTO))
    fill(tmp_path, {"a.txt": PLAIN.encode(), "class 4/b.DOCX": as_docx(ESSAY), "empty.txt": b""})
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "loop").symlink_to(tmp_path)
    result = cli("score", tmp_path, "-m", "overlap", "-f", "jsonl")
    a, broken, empty, b = result.rows
    assert (result.exit_code, b["id"]) == (1, str(tmp_path / "class 4" / "b.DOCX"))
    assert a["score"] == b["score"] is not None
    assert (empty["score"], empty["reason"]) == (None, "the text is empty")
    assert result.stderr.replace(f"{tmp_path}/", "").splitlines() == [
        "segue: warning: skipped loop: a link to a folder",
        "segue: warning: skipped old.doc: save it as DOCX",
        "segue: warning: skipped photo.png: not a known kind of file",
        "segue: warning: skipped pipe.txt: not a regular file",
        f"segue: error: {broken['error'].replace(f'{tmp_path}/', '')}",
    ]


@pytest.mark.parametrize("command", ["score", "order", "explain"])
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("empty", "holds no file"),
        ("photos", "holds no file"),
        ("missing.txt", "no such file"),
        ("photos/a.png", "is not text"),
        ("photo.txt", "is not text"),
        ("photo.csv", "is not text"),
        ("cut.jsonl.gz", "ended before"),
    ],
)
def test_nothing_to_read_is_one_line_and_status_2(cli, tmp_path, command, path, cause):
    (tmp_path / "empty").mkdir()
    fill(tmp_path, dict.fromkeys(["photos/a.png", "photo.txt", "photo.csv"], PHOTO))
    fill(tmp_path, {"cut.jsonl.gz": gzip.compress(PLAIN.encode())[:20]})
    result = cli(command, tmp_path / path, "-m", "overlap")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_one_broken_line_among_a_hundred_thousand(tmp_path):
    lines = ['{"text": "A."}'] * 100_000
    lines[54_320] = '{"text": "A.'
    (file := tmp_path / "a.jsonl").write_text("\n".join(lines))
    kinds = [isinstance(record, BadRecord) and record.id for record in read_records([file])]
    assert (len(kinds), set(kinds)) == (100_000, {False, f"{file}:54321"})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "A.', "not valid JSON"),
        ("[1, 2]", "must be an object, not a list"),
        ('{"body": "A."}', "no 'text' or 'sentences' in a record with 'body'"),
        ('{"text": null}', "'text' is null"),
        ('{"sentences": "A. B."}', "must be a list of sentences, not a string"),
        ('{"sentences": ["A.", null]}', "'sentences[1]' must be a string, not null"),
        ('{"text": "A.", "documents": "B."}', "'documents' must be a list"),
        ('{"text": "A.", "permutations": [1]}', "list of lists"),
        ('{"text": "A.", "x": ' + "[" * 300 + "]" * 300 + "}", "nested over the limit"),
        ('{"text": "A.", "x": ' + "9" * 5000 + "}", "thousands of digits"),
    ],
    ids=range(10),
)
def test_a_bad_record_names_its_line_and_the_rest_are_scored(cli, tmp_path, line, cause):
    good = json.dumps({"Text": PLAIN, "sentences": None, "id": None})
    (file := tmp_path / "a.jsonl").write_text(f"{good}\n\n{line}\n{good}\n")
    result = cli("score", file, "-m", "overlap", "-f", "jsonl")
    first, bad, last = result.rows
    assert (result.exit_code, first["id"], last["score"]) == (1, f"{file}:1", first["score"])
    assert bad["error"].startswith(f"{file}:3: ")
    assert cause in bad["error"]


@pytest.mark.parametrize(
    ("name", "text"), [("a.jsonl", ""), ("a.json", "[]"), ("a.csv", "id,text")]
)
def test_a_file_with_no_records_is_announced(cli, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    result = cli("score", tmp_path, "-m", "overlap", "-f", "jsonl")
    assert (result.exit_code, result.rows) == (0, [])
    assert "holds no records" in result.stderr


def test_input_format_overrides_the_name(cli, tmp_path):
    (tmp_path / "a.log").write_text("id;text\nx;One. Two.")
    rows = cli("score", tmp_path, "-m", "overlap", "-f", "jsonl", "--input-format", "csv").rows
    assert [(row["id"], row["n_sentences"]) for row in rows] == [("x", 2)]
    assert "choose from txt" in cli("score", tmp_path, "--input-format", "wav").stderr


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.md", "a.jsonl", "a.csv"])
def test_a_text_past_the_limit_is_refused_unread(cli, tmp_path, monkeypatch, name):
    monkeypatch.setattr(decoding, "_MAX_BYTES", 1000)
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(b"word " * 10_000))
    result = cli("score", tmp_path, "-m", "overlap")
    assert result.exit_code == 2
    assert "over the limit of 20,000,000 characters" in result.stderr
