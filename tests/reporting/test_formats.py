"""JSON Lines, CSV and escaping: users' text stays text."""

import csv
import io
import json
import math
import unicodedata
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.core.json_text import json_text
from segue.reporting.escaping import printable, spreadsheet_cell
from segue.reporting.formats import write_csv
from tests.texts import BEES


@given(st.text(st.characters() | st.characters(categories=["Cc", "Cs"])))
def test_printable_text_is_one_line_with_no_control_character(text):
    shown = printable(text)
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, shown))
    assert printable(shown) == shown


def test_only_what_steers_a_terminal_is_spelled_out():
    assert printable("é\x1b[31m\u202e\t[bold]中") == r"é\x1b[31m\u202e [bold]中"


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1", "-1+2", "@x", " =1", "\t=1", "\r=1"])
def test_a_formula_becomes_text(text):
    assert spreadsheet_cell(text).startswith("'")


def test_csv_keeps_numbers_and_writes_lists_as_json():
    out = io.StringIO()
    write_csv([{"a": -0.5, "=b": ["x,y"], "c": "1=1"}, {"a": None}], ["a", "=b", "c"], out)
    assert out.getvalue() == 'a,\'=b,c\n-0.5,"[""x,y""]",1=1\n,,\n'


def test_json_is_valid_whatever_a_kept_column_holds():
    row = {"a": [math.nan, {"b": math.inf}], "day": date(2020, 3, 1), "c": "\ud800"}
    assert json_text(row) == r'{"a": [null, {"b": null}], "day": "2020-03-01", "c": "\ud800"}'


@pytest.mark.parametrize("command", ["score", "order", "explain"])
def test_ids_and_texts_steer_neither_terminal_nor_spreadsheet(cli, tmp_path, command):
    name = "=SUM(A1) [bold]\x1b]0;title\x07"
    good = {"id": name, "sentences": [f"{name} {sentence}" for sentence in BEES]}
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(good)}\n{json.dumps({'id': name})}")
    table = cli(command, tmp_path, "-m", "overlap")
    assert r"=SUM(A1) [bold]\x1b]0;title\x07" in table.stdout
    assert "\x1b" not in table.stdout + table.stderr
    rows = csv.DictReader(io.StringIO(cli(command, tmp_path, "-m", "overlap", "-f", "csv").stdout))
    assert [row["id"] for row in rows] == [r"'=SUM(A1) [bold]\x1b]0;title\x07"] * 2
