import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from segue.batch.journal import work_folder
from segue.model import Model
from tests.batch import corpus


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SEGUE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def source(tmp_path):
    rows = corpus.records(300)
    return corpus.write(tmp_path / "in.jsonl", [*rows[:5], "{broken", *rows[5:]])


@pytest.fixture
def scored(monkeypatch):
    """The ids that the model is asked for. Past `scored.limit` of them, Ctrl-C is pressed."""

    class Ids(list):
        limit = 10**6

    ids, original = Ids(), Model.score_records

    def score_records(self, records):
        if len(ids) >= ids.limit:
            ids.limit = Ids.limit
            raise KeyboardInterrupt
        ids.extend(record.id for record in records)
        return original(self, records)

    monkeypatch.setattr(Model, "score_records", score_records)
    return ids


def score(cli, source, output, *more, format="jsonl"):
    return cli("score", source, "--model", "fast", f"--format={format}", "-o", output, *more)


def assert_alike(rows, expected):
    assert rows == [
        row | {"score": pytest.approx(row["score"], abs=1e-6)} if "score" in row else row
        for row in expected
    ]


@pytest.mark.parametrize("format", ["jsonl", "csv", "table", "parquet"])
def test_a_resumed_run_scores_each_record_once(cli, source, tmp_path, scored, format):
    output = tmp_path / "out"
    scored.limit = 100
    assert score(cli, source, output, format=format).exit_code == 130
    assert not output.exists()
    assert 100 <= len(scored) < 300
    result = score(cli, source, output, "--resume", format=format)
    assert scored == list(range(300))
    assert result.exit_code == 1  # the broken line came before the stop, and still counts
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out"]
    if format == "parquet":
        from pyarrow.parquet import read_table

        ids = read_table(output)["id"].to_pylist()
        assert ids == [*"01234", f"{source}:6", *map(str, range(5, 300))]


def test_a_line_that_a_kill_cut_short_is_done_again(cli, source, tmp_path, scored):
    output, journal = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.resume" / "rows"
    scored.limit = 100
    score(cli, source, output)
    last = scored[-1]
    journal.write_bytes(journal.read_bytes()[:-1])
    score(cli, source, output, "--resume")
    assert scored == [*range(last + 1), *range(last, 300)]
    score(cli, source, tmp_path / "whole.jsonl")
    assert_alike(corpus.read(output), corpus.read(tmp_path / "whole.jsonl"))


@pytest.mark.parametrize("limit", [100, 1000], ids=["stopped", "finished"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("text", "has changed|other content"),
        ("shorter", "the input now ends before the record 3"),
        ("ids", "the input has 7 where it had 0"),
        ("--model=overlap", "scored with model:fast.* not with model:overlap"),
        ("--keep=text", '--keep was not given, and is now \\["text"\\]'),
        ("--text-field=other", '--text-field was not given, and is now "other"'),
    ],
)
def test_other_input_or_settings_are_refused(cli, source, tmp_path, scored, limit, change, cause):
    output, scored.limit = tmp_path / "out.jsonl", limit
    score(cli, source, output)
    before = output.exists() and output.read_bytes()
    if change == "text":
        source.write_text(source.read_text().replace("Monday", "Friday"))
    elif change in ("shorter", "ids"):
        corpus.write(source, corpus.records(3) if change == "shorter" else corpus.records(9)[7:])
    os.utime(source, (0, 0))
    more = [change] if change.startswith("--") else []
    for _ in range(2):  # a refusal leaves nothing that the next try would trust
        result = score(cli, source, output, "--resume", *more)
        assert result.exit_code == 2
        assert re.search(f"({cause}).*Leave out --resume to start afresh", result.stderr)
    assert (output.exists() and output.read_bytes()) == before
    assert score(cli, source, output, *more).exit_code in (0, 1)


def test_finished_output_is_used_while_it_is_as_written(cli, source, tmp_path, scored):
    output = tmp_path / "out.jsonl"
    score(cli, source, output)
    whole = output.read_bytes()
    assert score(cli, source, output, "--resume").exit_code == 1
    assert (len(scored), output.read_bytes()) == (300, whole)
    output.write_bytes(whole.replace(b'"score": 0.', b'"score": 0.0'))
    score(cli, source, output, "--resume")
    assert (len(scored), output.read_bytes()) == (600, whole)
    source.write_text(source.read_text() + '{"id": "new", "text": "It came late. It waited."}\n')
    score(cli, source, output, "--resume")
    assert (scored[600:], corpus.read(output)[-1]["id"]) == (["new"], "new")


def test_resume_needs_a_file_and_a_file_takes_one_run(cli, source, tmp_path):
    assert "needs --output" in cli("score", source, "--resume").stderr
    with work_folder(tmp_path / "out.jsonl", {}, resume=False):
        assert "another run is writing" in score(cli, source, tmp_path / "out.jsonl").stderr


def test_a_real_kill_loses_and_repeats_nothing(cli, tmp_path):
    rows = corpus.records(2000)
    output, journal = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.resume" / "rows"
    command = [sys.executable, "-m", "segue", "score", "-", "-m", "fast", "-f", "jsonl", "-j", "2"]
    command += ["-o", output]
    text = corpus.write(tmp_path / "in.jsonl", rows).read_bytes()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdin.write(text[: len(text) * 3 // 4])  # the rest never comes, so it cannot end
        first.stdin.flush()
        while first.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.05)
        first.kill()
        first.stdout.read()  # ends only when the orphaned workers have left too
    assert first.returncode == -signal.SIGKILL
    assert not output.exists()
    subprocess.run([*command, "--resume"], input=text, check=True)
    whole = cli("score", tmp_path / "in.jsonl", "-m", "fast", "-f", "jsonl").stdout
    assert_alike(corpus.read(output), list(map(json.loads, whole.splitlines())))
