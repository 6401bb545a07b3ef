import gzip
import re

import pytest

from segue.server.wording import for_writers
from tests.saving import ESSAY, PLAIN, TITLE, WRITERS, as_pdf, csv_of, xlsx_of

PACKED = gzip.compress(PLAIN.encode())
TABLE = "is a table or a list of records, and the page takes a file of one text."
DAMAGED = {
    "cut short": PACKED[:-20],
    "garbled": PACKED[:12] + b"\xff" * 40,
    "wrong checksum": PACKED[:-8] + bytes(8),
    "unknown method": b"\x1f\x8b\x07" + PACKED[3:],
}


def opened(client, name, data):
    return client.post("/page/open", params={"name": name}, content=data)


@pytest.mark.parametrize("damage", DAMAGED)
def test_damaged_gzip_is_the_senders_fault(client, damage):
    response = opened(client, "upload.txt", DAMAGED[damage])
    assert response.status_code == 422
    assert response.json() == {"error": "upload.txt is damaged, or is no .gz file."}


@pytest.mark.parametrize(
    ("name", "text", "markup"),
    [
        ("a.md", "# T\r\n\r\nSome **bold** words.\r\n\r\n```\r\ncode\r\n```\r\n", "auto"),
        ("a.txt", "A title\n\nLines that were\nwrapped.  Twice.\n", "plain"),
        ("a.rst", "Title\n=====\n\nSome *words*.\n", "rst"),
        ("a.org", "* T\nSome /words/ [[https://a.example][here]].\n", "org"),
        ("a.tex", "\\section{T}\nSome \\emph{words}.\n", "latex"),
    ],
)
def test_a_file_that_was_written_by_hand_keeps_its_markup(client, name, text, markup):
    answer = opened(client, name, text.encode()).json()
    assert (answer["text"], answer["markup"], answer["is_converted"]) == (text, markup, False)


@pytest.mark.parametrize("kind", ["docx", "pdf", "html"])
def test_any_other_gives_its_headings_and_prose(client, kind):
    answer = opened(client, f"a.{kind}", WRITERS[kind](ESSAY)).json()
    assert re.fullmatch(rf"#+ {TITLE}\n\n{re.escape(PLAIN)}", answer["text"])
    assert answer["is_converted"]
    assert ("links" in "".join(answer["warnings"])) == (kind == "html")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("blank.md", b"\xef\xbb\xbf \r\n", "holds no text."),
        ("none.jsonl", b"", "holds no text."),
        ("a; --b: c.png", b"\x89PNG\0\0", "is not text."),
        ("cut.pdf", as_pdf(ESSAY)[:300], "is damaged, or is no PDF file."),
        ("cut.md.gz", DAMAGED["cut short"], "is damaged, or is no .gz file."),
        ("rows.csv", csv_of([["text"], ["A."], ["B."]]), TABLE),
        ("sums.xlsx", xlsx_of(a=[["x", "y"], [1, 2]]), TABLE),
        ("keys.json", b'{"a": 1}', TABLE),
    ],
    ids=range(8),
)
def test_a_refusal_names_the_file_and_no_flag_or_library(client, name, data, cause):
    response = opened(client, name, data)
    assert response.status_code == 422
    assert response.json() == {"error": f"{name} {cause}"}


def test_advice_on_flags_is_not_for_writers():
    message = "the text does not look like English; for German, use --language de"
    assert for_writers(message) == "The text does not look like English."
