"""Exit status, --output, Ctrl-C and closed pipes."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from segue.model import Model
from tests.saving import PLAIN

LINE = json.dumps({"text": PLAIN}) + "\n"
COMMAND = [sys.executable, "-m", "segue", "explain", "-m", "overlap", "-f", "jsonl"]
PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)


@pytest.fixture
def source(tmp_path):
    (tmp_path / "texts.jsonl").write_text(LINE * 2)
    return tmp_path / "texts.jsonl"


def test_output_holds_what_stdout_would(cli, source, tmp_path):
    output = tmp_path / "new" / "scores.csv"
    assert cli("score", source, "-m", "overlap", "-f", "csv", "-o", output).stdout == ""
    assert output.read_text() == cli("score", source, "-m", "overlap", "-f", "csv").stdout
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.parametrize("command", ["score", "order", "explain"])
def test_output_never_replaces_an_input(cli, source, tmp_path, command):
    (tmp_path / ".link").symlink_to(source)
    for given, output in [(source, source), (source, tmp_path / ".link"), (tmp_path, source)]:
        result = cli(command, given, "-m", "overlap", "-o", output)
        assert result.exit_code == 2
        assert "is one of the inputs" in result.stderr
    assert source.read_text() == LINE * 2


def test_output_never_replaces_the_file_on_standard_input(source):
    with source.open() as stdin:
        result = subprocess.run([*COMMAND, "-o", source], stdin=stdin, capture_output=True)
    assert (result.returncode, source.read_text()) == (2, LINE * 2)


def test_an_interrupted_run_leaves_the_old_output(cli, source, tmp_path, monkeypatch):
    score_records, calls = Model.score_records, []

    def interrupted_later(model, records):
        calls.append(len(records))
        if len(calls) > 1:
            raise KeyboardInterrupt
        return score_records(model, records)

    monkeypatch.setattr(Model, "score_records", interrupted_later)
    source.write_text('{"text": "One."}\n' * 300)
    (output := tmp_path / "old.txt").write_text("old")
    result = cli("score", source, "-m", "overlap", "-o", output)
    assert (result.exit_code, result.stderr, output.read_text()) == (130, "", "old")
    assert sorted(tmp_path.iterdir()) == [tmp_path / ".old.txt.resume", output, source]


@pytest.mark.parametrize("output", ["texts.jsonl/under-a-file", "."])
def test_an_output_that_cannot_be_written_is_one_line(cli, source, tmp_path, output):
    result = cli("score", source, "-m", "overlap", "-o", tmp_path / output)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize(("ending", "status"), [("ctrl-c", 130), ("closed pipe", 141)])
def test_a_real_process_ends_quietly(source, ending, status):
    source.write_text(LINE * 2000)
    # A background shell, as in CI, hands SIGINT down as ignored.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*COMMAND, source], preexec_fn=heed_ctrl_c, **PIPES) as process:
        process.stdout.readline()
        if ending == "ctrl-c":
            os.kill(process.pid, signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", status)


def test_a_flood_of_errors_is_cut_short_on_stderr_only(cli, source):
    source.write_text("{\n" * 500)
    result = cli("score", source, "-m", "overlap", "-f", "jsonl")
    assert (result.exit_code, len(result.rows), result.stderr.count("\n")) == (1, 500, 201)
