"""Small files that unpack to a great deal."""

import gzip
import json
import sys
import zipfile
import zlib

import pytest

from segue.core import limits
from segue.core.errors import SegueError
from segue.reading import ooxml
from segue.reading.tables import excel
from tests.ooxml import sheet_parts, word_parts, zipped
from tests.saving import ESSAY, PARAGRAPHS, as_pdf, paragraphs_in, records


def test_millions_of_empty_paragraphs():
    with pytest.raises(SegueError, match="over the limit of 5,000,000 XML elements"):
        records(zipped(word_parts("<w:p/>" * 5_000_000)), "a.docx")


def test_the_elements_of_a_workbook_count_over_all_its_parts(monkeypatch):
    monkeypatch.setattr(excel, "MAX_WORKBOOK_ELEMENTS", 1000)
    with pytest.raises(SegueError, match="over the limit of 1,000 XML elements"):
        records(zipped(sheet_parts("<row/>" * 600, strings="<si/>" * 600)), "a.xlsx")


def test_only_what_is_held_at_once_counts_as_held(monkeypatch):
    monkeypatch.setattr(ooxml, "MAX_HELD_XML_NODES", 30_000)
    assert records(zipped(word_parts("<w:p/>" * 50_000)), "a.docx")[0].text == ""
    with pytest.raises(SegueError, match="paragraph, table or row over the limit of 30,000"):
        records(zipped(word_parts(f"<w:p>{'<w:r/>' * 50_000}</w:p>")), "a.docx")


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_packing_that_has_no_bound(method):
    with pytest.raises(SegueError, match="packed by a method that Office does not use"):
        records(zipped(word_parts(""), method), "a.docx")


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("Not to be read.")
    parts = word_parts("<w:p><w:r><w:t>It rained.&many;&file;</w:t></w:r></w:p>")
    declared = f'<!ENTITY many "ha ha"><!ENTITY file SYSTEM "{(tmp_path / "other.txt").as_uri()}">'
    parts["word/document.xml"] = f"<!DOCTYPE d [{declared}]>{parts['word/document.xml']}"
    assert records(zipped(parts), "a.docx")[0].text == "It rained."


@pytest.mark.parametrize("kind", ["txt", "json", "jsonl", "csv", "conllu", "docx"])
def test_gzip_that_swells(kind):
    with pytest.raises(SegueError, match="over the limit of 500 times its size"):
        records(gzip.compress((b" " * 10_000 + b"\n") * 1000), f"a.{kind}.gz")


def test_gzip_of_one_record_many_times_is_no_bomb():
    line = json.dumps({"text": ESSAY[0] * 3}).encode() + b"\n"
    assert len(records(gzip.compress(line * 3000), "a.jsonl.gz")) == 3000


def pdf_of(content, forms=()):
    """Each form is known as /F and its number, from 0."""
    named = " ".join(f"/F{number} {number + 5} 0 R" for number in range(len(forms)))
    shared = f"/Resources <</XObject <<{named}>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R{shared}>>".encode(),
    ]
    for stream in map(zlib.compress, [content, *forms]):
        head = f"<</Subtype/Form/BBox[0 0 9 9]{shared}/Filter/FlateDecode/Length {len(stream)}>>"
        objects.append(head.encode() + b"stream\n" + stream + b"\nendstream")
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, start=1))
    return b"%PDF-1.4\n" + body + b"trailer <</Root 1 0 R>>"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_PDF_MEMORY_BYTES", 150_000_000, "of 150 MB"),
        ("MAX_PDF_SECONDS", 0.1, "seconds to lay out"),
    ],
)
def test_a_pdf_that_draws_without_end_spares_the_next(monkeypatch, limit, value, cause):
    forms = [b"/F%d Do " % (number + 1) * 10 for number in range(12)]
    with monkeypatch.context() as patch:
        patch.setattr(limits, limit, value)
        with pytest.raises(SegueError, match=cause):
            records(pdf_of(b"/F0 Do", [*forms, b"0 0 1 1 re f"]), "a.pdf")
    assert paragraphs_in(as_pdf(ESSAY), "a.pdf") == PARAGRAPHS
