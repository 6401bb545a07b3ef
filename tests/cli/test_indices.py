import json

import pandas as pd
import pytest

import segue
from segue.cohesion.rows import numeric_columns

TEXTS = ["The dog chased the cat. The cat climbed a tree.", "It rained."]


@pytest.fixture
def essays(tmp_path):
    rows = [{"id": f"e{i}", "text": t, "grade": i, "order": "x"} for i, t in enumerate(TEXTS)]
    path = tmp_path / "essays.jsonl"
    path.write_text(f"{json.dumps(rows[0])}\n{{broken\n{json.dumps(rows[1])}\n")
    return path


@pytest.mark.parametrize(
    ("ending", "read"),
    [
        ("csv", pd.read_csv),
        ("jsonl", lambda path: pd.read_json(path, lines=True)),
        ("parquet", pd.read_parquet),
    ],
)
def test_each_format_holds_the_functions_values_around_a_bad_record(cli, essays, ending, read):
    output = essays.with_name(f"out.{ending}")
    assert cli("indices", essays, "--output", output).exit_code == 1
    table = read(output)
    assert table["error"].notna().tolist() == [False, True, False]
    columns = list(numeric_columns())
    expected = pd.DataFrame(map(segue.indices, TEXTS))[columns].astype(float)
    assert table.loc[[0, 2], columns].to_numpy() == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_a_kept_field_never_replaces_an_index(cli, essays):
    result = cli("indices", essays, "--keep", "grade,order,language", "--format", "jsonl")
    row = result.rows[2]
    assert list(row)[-4:] == ["signature", "grade", "input_order", "language"]
    assert (row["grade"], row["order"], row["input_order"]) == (1, 0, "x")
    assert "--keep language: no record has such a field" in result.stderr


def test_a_grid_file_is_refused(cli, tmp_path):
    (tmp_path / "a.grid").write_text("dog S - O\ncat - S -\n")
    [row] = cli("indices", tmp_path / "a.grid", "--format", "jsonl").rows
    assert "holds no text" in row["error"]


def test_workers_give_the_same_rows(cli, essays):
    assert cli("indices", essays, "--jobs", 2).stdout == cli("indices", essays).stdout


@pytest.mark.parametrize("name", ["indices.csv", "indices.jsonl"])
def test_a_table_in_the_folder_is_not_read_as_a_text(cli, tmp_path, name):
    (tmp_path / "a.txt").write_text(TEXTS[0])
    tables = []
    for _ in range(2):
        assert cli("indices", tmp_path, "--output", tmp_path / name).exit_code == 0
        tables.append((tmp_path / name).read_text())
    assert tables[0] == tables[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--language", "de"], "not 'de'"), (["--format", "parquet"], "needs --output")],
)
def test_a_command_that_cannot_run_prints_no_header(cli, essays, options, message):
    result = cli("indices", essays, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
