"""CSV, TSV, XLSX, JSON arrays and Parquet."""

import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.core.errors import SegueError, SegueWarning
from segue.reading.record import BadRecord
from tests.saving import ESSAY, PLAIN, csv_of, parquet_of, records, xlsx_of
from tests.texts import BEES

HEADER = ["id", "name", "text", "mark"]
BODY = [["a", "Lee, Ann", PLAIN, "3,5"], ["b", "Bo", ESSAY[1], ""], ["c", "Cy", ESSAY[2], "4"]]
EXPECTED = [(row[0], row[2]) for row in BODY]
SAVERS = {
    "comma": lambda rows: (csv_of(rows), "a.csv"),
    "semicolon": lambda rows: (csv_of(rows, delimiter=";"), "a.csv"),
    "declared": lambda rows: ("sep=|\n" + csv_of(rows, delimiter="|", quoting=1), "a.csv"),
    "tab": lambda rows: (csv_of(rows, delimiter="\t"), "a.tsv"),
    "excel": lambda rows: (xlsx_of(Essays=rows), "a.xlsx"),
}
LAYOUTS = {
    "clean": [HEADER, *BODY],
    "letter case": [[" ID", "Name", "Text ", "Mark"], *BODY],
    "another name": [["id", "name", "What they wrote", "mark"], *BODY],
    "empty rows": [[], HEADER, [""] * 4, BODY[0], [], [" "], *BODY[1:], [""] * 4],
    "title": [["Essays of class 4, spring; marked"], [], HEADER, *BODY],
    "title that is a sentence": [["These are the essays of class 4.", "", "", ""], HEADER, *BODY],
    "title that is Text": [["Text"], HEADER, *BODY],
    "titles and another name": [
        ["These are the essays of class 4."],
        ["Teacher", "Mr Po"],
        ["id", "name", "answer", "mark"],
        *BODY,
    ],
    "questions for names": [["id", "Who are you?", "Please write your essay here.", "mark"], *BODY],
    "text as a value": [["id", "type", "body"], *([row[0], "text", row[2]] for row in BODY)],
    "a count of sentences": [["id", "sentences", "essay"], *([r[0], "4", r[2]] for r in BODY)],
    "margins": [["", *row, ""] for row in [HEADER, *BODY]],
    "joined files": [HEADER, BODY[0], HEADER, *BODY[1:]],
}


def texts(data, name, **options):
    found = records(data, name, **options)
    return [(r.id, r.error if isinstance(r, BadRecord) else r.text) for r in found]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sheet_as_people_save_it(saver, layout):
    assert texts(*SAVERS[saver](LAYOUTS[layout])) == EXPECTED


@given(
    st.lists(st.text('ab ,;|\t"\n\r.é', min_size=1).filter(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
)
def test_any_cell_comes_back(cells, separator):
    rows = [["id", "text"], *([f"r{number}", cell] for number, cell in enumerate(cells))]
    found = records(csv_of(rows, delimiter=separator), "a.csv")
    assert [record.text.lstrip(" ") for record in found] == [cell.lstrip(" ") for cell in cells]


@pytest.mark.filterwarnings("ignore::segue.SegueWarning")
@given(st.text('text id,;\t"\n.[', max_size=60))
def test_any_csv_gives_records_or_a_clear_error(text):
    try:
        records(text, "a.csv")
    except SegueError as error:
        assert str(error).startswith("a.csv")


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize(
    ("header", "options", "message"),
    [
        (["id", "draft", "final"], {}, "in 'draft' or 'final'; name one of 'id', 'draft', 'final'"),
        (["id", "Text", "TEXT"], {}, "could be in 'Text' or 'TEXT'"),
        (["id", "text", "text"], {}, r"could be in 'text' or 'text \(2\)'"),
        (["id", "text", "b"], {"text_field": "c"}, "no column 'c'; its columns are 'id', 'text'"),
        (["id", "text", "b"], {"id_field": "key"}, "no column 'key'"),
    ],
)
def test_an_unclear_column_gets_the_list_of_columns(saver, header, options, message):
    with pytest.raises(SegueError, match=message):
        records(*SAVERS[saver]([header, ["a", *ESSAY[:2]]]), **options)


def test_a_table_with_no_prose():
    with pytest.raises(SegueError, match="no column looks like text; name one of 'name', 'mark'"):
        records("name,mark\nAnn,3\nBo,4\n", "a.csv")


def test_named_columns_and_the_source():
    data = csv_of([["Key", "source", "draft", "final"], ["k", *ESSAY]])
    (record,) = records(data, "a.csv", text_field="FINAL", id_field="key")
    assert (record.id, record.source, record.text) == ("k", ESSAY[0], ESSAY[2])


@pytest.mark.parametrize("header", ["text\n", "Essay\n"])
def test_one_column_is_not_split_at_the_commas_of_its_prose(header):
    found = texts(f'{header}{ESSAY[1]}\n"Stop," she said. He did.\n', "a.csv")
    assert found == [("a.csv:2", ESSAY[1]), ("a.csv:3", '"Stop," she said. He did.')]


@pytest.mark.parametrize("rows", [[[text] for text in ESSAY], list(enumerate(ESSAY))])
def test_with_no_header_no_row_is_lost(rows):
    with pytest.warns(SegueWarning, match="no header row"):
        assert [text for _, text in texts(csv_of(rows), "a.csv")] == ESSAY


def test_a_bad_row_costs_only_itself():
    data = 'id,text\na,"Never closed.\nb,"Fine, this."\nc,Not, quoted.\nd, "Padded." \ne,\n'
    found = texts(data, "a.csv")
    assert found[0][1].startswith("a.csv:2: a quote is not closed")
    assert found[2][1].startswith("a.csv:4: the row has 3 cells and the header 2")
    assert [found[1], *found[3:]] == [("b", "Fine, this."), ("d", "Padded."), ("e", "")]


def test_a_cell_can_be_a_book():
    assert texts(csv_of([["text"], [PLAIN * 300]]), "a.csv") == [("a.csv:2", PLAIN * 300)]


def test_a_cell_can_hold_a_list_of_sentences():
    (record,) = records(csv_of([["id", "sentences"], ["a", json.dumps(BEES)]]), "a.csv")
    assert record.sentences == tuple(BEES)


def test_every_visible_sheet_with_texts_is_read():
    book = xlsx_of(
        Marks=[["name", "mark"], ["Ann", 3]],
        Spring=[["text"], [ESSAY[0]]],
        hidden=[["text"], [ESSAY[1]]],
        Autumn=[["id", "essay", "day"], [7.0, ESSAY[2], datetime(2020, 3, 1)]],
    )
    with pytest.warns(SegueWarning, match="skipped a sheet: a.xlsx:Marks"):
        spring, autumn = records(book, "a.xlsx")
    assert (spring.id, spring.text) == ("a.xlsx:Spring:2", ESSAY[0])
    assert (autumn.id, autumn.fields["day"]) == (7, "2020-03-01")


OBJECTS = [{"id": key, "body": text} for key, text in EXPECTED]


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (json.dumps(OBJECTS), "a.json"),
        (json.dumps({"version": 1, "data": OBJECTS}, indent=2), "a.json"),
        ("\n".join(json.dumps({"id": k, "text": t}) for k, t in EXPECTED), "a.json"),
        (parquet_of(OBJECTS, row_group_size=2), "a.parquet"),
        (json.dumps(OBJECTS, indent=2), "a.jsonl"),
        (f"```json\n{json.dumps(OBJECTS)}\n```\n", "a.json"),
        (f"```csv\n{csv_of([HEADER, *BODY])}```\n", "a.csv"),
    ],
    ids=["array", "wrapped", "lines", "parquet", "misnamed", "fenced", "fenced csv"],
)
def test_rows_that_name_their_columns(data, name):
    assert texts(data, name) == EXPECTED


def test_parquet_lists_and_nulls():
    rows = [{"text": None, "sentences": BEES}, {"text": None, "sentences": None}]
    good, bad = records(parquet_of(rows), "a.parquet")
    assert good.sentences == tuple(BEES)
    assert bad.error.startswith("a.parquet:2: 'text' is null")


@pytest.mark.parametrize(
    ("text", "message"),
    [('["One.", "Two."]', "expected records"), ('[\n{"text": "A."},\n]', r"line 3, column 1")],
)
def test_json_that_holds_no_records(text, message):
    with pytest.raises(SegueError, match=message):
        records(text, "a.json")


@pytest.mark.parametrize("saver", ["semicolon", "excel"])
def test_keep_carries_columns_into_the_results(cli, tmp_path, saver):
    data, name = SAVERS[saver]([HEADER, *BODY])
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    rows = cli("score", tmp_path, "-m", "overlap", "-f", "jsonl", "--keep", "Name,mark").rows
    assert [(r["Name"], r["mark"]) for r in rows] == [
        ("Lee, Ann", "3,5"),
        ("Bo", None),
        ("Cy", "4"),
    ]


@pytest.mark.parametrize("last", ["", "\t3"])
def test_quotation_marks_in_a_tsv_with_no_quoting_join_no_rows(last):
    cells = ['"Wait, she called. He ran on.', "It got dark. He stopped.", 'She said, come back."']
    lines = [f"{number}\t{cell}{last}\n" for number, cell in enumerate(cells)]
    found = records(f"id\ttext{last}\n{''.join(lines)}", "a.tsv")
    assert [record.text for record in found] == cells


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (
            "text\tpart",
            ['"Wait, she called. He ran.\tA nail', 'It got dark. He hid.\tA pipe of 5"'],
        ),
        (
            "part\ttext",
            ['A nail\t"Wait, she called. He ran.', 'A pipe of 5"\tIt got dark. He hid.'],
        ),
        ("text", ['"Wait, she called. He ran.', 'It got dark. He cut 5"']),
    ],
)
def test_an_inch_mark_closes_no_quotation(header, rows):
    column = header.split("\t").index("text")
    found = records("\n".join([header, *rows, ""]), "a.tsv")
    assert [record.text for record in found] == [row.split("\t")[column] for row in rows]


def test_fences_inside_a_cell_stay():
    text = "Run this.\n```\nmake\n```\n\nThen wait."
    assert texts(f"```csv\n{csv_of([['text'], [text]])}```\n", "a.csv") == [("a.csv:3", text)]


def test_rows_of_units_and_totals_are_no_records():
    rows = [HEADER, ["", "", "", "(points)"], *BODY, ["d", "Di", "", "0"], ["Total", "", "", "7"]]
    with pytest.warns(SegueWarning, match="a.csv:[27]: skipped a row of totals or units"):
        assert texts(csv_of(rows), "a.csv") == [*EXPECTED, ("d", "")]
