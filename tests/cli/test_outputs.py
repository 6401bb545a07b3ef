"""Writing results costs no file its content, its mode or its characters."""

import io
import json
import os
import resource
import stat
import subprocess
import sys
from functools import partial

import pytest
from pyarrow import parquet

import segue
from segue.atomic import replacing

SCORE = [sys.executable, "-m", "segue", "score", "-m", "overlap", "-f", "csv"]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "Ωμέγα", "text": "One. Two."}) + "\n")
    return tmp_path / "in.jsonl"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("command", ["score", "order", "explain"])
@pytest.mark.parametrize("opened", ["a", "r+"])
def test_a_descriptor_is_written_where_it_stands(cli, source, tmp_path, command, opened):
    (log := tmp_path / "log").write_text("before\n")
    arguments = [command, source, "-m", "overlap", "-f", "csv"]
    with log.open(opened) as stream:
        stream.seek(0, io.SEEK_END)
        (tmp_path / "link").symlink_to(f"/dev/fd/{stream.fileno()}")  # as /dev/stdout is
        assert cli(*arguments, "-o", tmp_path / "link").exit_code == 0
        os.write(stream.fileno(), b"after\n")
    assert log.read_text("utf-8") == f"before\n{cli(*arguments).stdout}after\n"


def test_parquet_goes_down_a_pipe(cli, source):
    reading, writing = os.pipe()
    cli("score", source, "-m", "overlap", "-f", "parquet", "-o", f"/dev/fd/{writing}")
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert parquet.read_table(io.BytesIO(pipe.read()))["id"].to_pylist() == ["Ωμέγα"]


def test_data_on_standard_output_is_utf_8(source):
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "\nΩμέγα," in subprocess.check_output([*SCORE, source], env=env).decode("utf-8")


def test_standard_output_is_never_an_input(source):
    before = source.read_bytes()
    with source.open("a") as stdout:
        result = subprocess.run([*SCORE, source], stdout=stdout, stderr=subprocess.PIPE)
    assert (result.returncode, source.read_bytes()) == (2, before)


@pytest.mark.parametrize("command", ["score", "explain"])
@pytest.mark.parametrize("bits", [0o600, 0o664])
def test_an_output_keeps_its_mode(cli, source, tmp_path, command, bits):
    (output := tmp_path / "out").touch()
    output.chmod(bits)
    cli(command, source, "-m", "overlap", "-o", output)
    assert (mode(output), output.stat().st_size > 0) == (bits, True)


def test_a_folder_and_its_files_keep_their_modes_and_are_private_meanwhile(tmp_path):
    (folder := tmp_path / "folder").mkdir(0o710)
    (folder / "file").touch(0o600)
    with replacing(folder) as new:
        new.mkdir()
        (new / "file").write_text("new")
        assert mode(new.parent) == 0o700
    assert (mode(folder), mode(folder / "file")) == (0o710, 0o600)
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("command", ["score", "order", "explain"])
@pytest.mark.parametrize("file", ["model.json", "arrays.npz"])
def test_an_output_never_replaces_the_model(cli, source, tmp_path, command, file):
    segue.load("overlap").save(own := tmp_path / "own")
    before = (own / file).read_bytes()
    result = cli(command, source, "-m", own, "-o", own / file)
    assert (result.exit_code, (own / file).read_bytes()) == (2, before)


def test_a_write_with_no_room_names_its_path(cli, source, tmp_path):
    full = "segue: error: {}: No space left on device\n".format
    assert cli("score", source, "-m", "overlap", "-o", "/dev/full").stderr == full("/dev/full")
    with open("/dev/full", "w") as stdout:  # noqa: PTH123
        result = subprocess.run([*SCORE, source], stdout=stdout, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, full("standard output"))
    source.write_text(source.read_text() * 100)
    (output := tmp_path / "out").write_text("old")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
    command = [*SCORE, source, "-o", output]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    assert (result.stderr, output.read_text()) == (
        f"segue: error: {output}: File too large\n",
        "old",
    )


def test_a_kept_language_keeps_its_key(cli, tmp_path):
    (source := tmp_path / "in.jsonl").write_text('{"text": "One. Two.", "language": "eng_Latn"}')
    command = ["score", source, "-m", "overlap", "--keep", "language", "-f"]
    [row] = cli(*command, "jsonl").rows
    assert (row["language"], row["detected_language"]) == ("eng_Latn", "en")
    header, line = cli(*command, "csv").stdout.splitlines()
    assert header.endswith(",detected_language,language")
    assert line.endswith(",en,eng_Latn")


def test_a_table_leaves_a_missing_field_blank(cli, tmp_path):
    (source := tmp_path / "a.jsonl").write_text('{"id": "a", "text": "One. Two."}')
    row = cli("score", source, "-m", "overlap", "--keep", "topic").stdout.splitlines()[1]
    assert "  a  " in row and "None" not in row
