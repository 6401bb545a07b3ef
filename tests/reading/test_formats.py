"""Every kind of file gives the same sentences and score as the plain text."""

import gzip
import subprocess
import sys
import zipfile
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.core.errors import SegueError, SetupError
from segue.reading import binary, ooxml
from tests.saving import ESSAY, PARAGRAPHS, PLAIN, SENTENCES, WRITERS, paragraphs_in, records, saved

TEXTUAL = ["txt", "md", "html", "csv", "tsv", "json", "jsonl"]


@cache
def essay_as(kind):
    return WRITERS[kind](ESSAY)


def test_a_folder_of_one_essay_in_every_format_gets_one_score(cli, tmp_path, grid_model):
    for kind in WRITERS:
        (tmp_path / f"essay.{kind.upper()}").write_bytes(essay_as(kind))
    result = cli("explain", tmp_path, "--model", "grid", "--format", "jsonl")
    assert (result.exit_code, result.stderr, len(result.rows)) == (0, "", len(WRITERS))
    for row in result.rows:
        assert row["sentences"] == SENTENCES
        assert row["paragraphs"] == [0] * 3 + [1] * 4 + [2] * 6
        assert row["score"] == grid_model.score(PLAIN).score


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=8)
@given(
    st.lists(st.lists(st.sampled_from(SENTENCES), min_size=3, max_size=7), min_size=1, max_size=4)
)
def test_any_prose_comes_back_as_it_was_saved(kind, paragraphs):
    data = WRITERS[kind]([" ".join(paragraph) for paragraph in paragraphs])
    assert paragraphs_in(data, f"a.{kind}") == paragraphs


@pytest.mark.filterwarnings("ignore::segue.SegueWarning")
@pytest.mark.parametrize("kind", TEXTUAL)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_other_encodings_and_line_ends(kind, encoding, line_end):
    text = essay_as(kind).decode().replace("\r\n", "\n").replace("\n", line_end)
    assert paragraphs_in(text.encode(encoding), f"a.{kind}") == PARAGRAPHS


@pytest.mark.parametrize("kind", WRITERS)
def test_gzip(kind):
    assert paragraphs_in(gzip.compress(essay_as(kind)), f"a.{kind}.gz") == PARAGRAPHS


@pytest.mark.parametrize("kind", ["html", "docx", "pdf", "xlsx", "json", "jsonl", "parquet"])
def test_a_file_with_no_name_is_told_by_its_start(kind):
    assert paragraphs_in(essay_as(kind), "stdin") == PARAGRAPHS


def test_a_word_file_can_be_piped_in():
    command = [sys.executable, "-m", "segue", "score", "-m", "overlap", "-f", "jsonl", "-"]
    result = subprocess.run(command, input=essay_as("docx"), capture_output=True, check=True)
    assert b'"n_sentences": 13' in result.stdout


@pytest.mark.filterwarnings("ignore::segue.SegueWarning")
@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=15)
@given(place=st.floats(0, 1), damage=st.binary(max_size=8), cut=st.booleans())
def test_damage_gives_records_or_an_error_that_names_the_file(kind, place, damage, cut):
    data = essay_as(kind)
    at = int(place * len(data))
    try:
        records(data[:at] + damage + (b"" if cut else data[at + len(damage) :]), f"a.{kind}")
    except SegueError as error:
        assert str(error).startswith(f"a.{kind}")


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.doc", binary.OLD_OFFICE + bytes(600), "save it as DOCX"),
        ("a.xls", binary.OLD_OFFICE + bytes(600), "save it as XLSX"),
        ("a.odt", b"PK\x03\x04mimetype", "is damaged"),
        ("a.textile", b"h1. Tides", "a markup that Segue cannot read"),
        ("a.xml", b"<book><para>Hello.</para></book>", "a markup that Segue cannot read"),
        ("a.docx", binary.OLD_OFFICE + bytes(600), "has a password"),
        ("a.zip", b"PK\x03\x04photos/", "is not text"),
        ("a.docx", b"Only some text.", "is no DOCX file"),
    ],
)
def test_formats_that_cannot_be_read_say_what_to_do(name, data, advice):
    with pytest.raises(SegueError, match=advice):
        records(data, name)


@pytest.mark.parametrize(
    ("kind", "module", "package"),
    [
        ("xlsx", "openpyxl", "openpyxl"),
        ("pdf", "pypdfium2", "pypdfium2"),
        ("parquet", "pyarrow.parquet", "pyarrow"),
    ],
)
def test_a_missing_extra_names_the_command_that_mends_it(monkeypatch, kind, module, package):
    data = essay_as(kind)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SetupError, match=f"run: pip install .*'{package}>="):
        records(data, f"a.{kind}")


@pytest.mark.parametrize("kind", ["docx", "xlsx"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch, kind):
    def write(file):
        file.write(essay_as(kind))
        with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("padding", bytes(5_000_000))

    monkeypatch.setattr(ooxml, "MAX_UNPACKED_BYTES", 4_000_000)
    assert paragraphs_in(essay_as(kind), f"a.{kind}") == PARAGRAPHS
    with pytest.raises(SegueError, match=r"unpacks to .* over the limit of 4,000,000"):
        records(saved(write), f"a.{kind}")


@pytest.mark.parametrize("kind", ["docx", "xlsx", "pdf", "json", "parquet"])
def test_a_file_that_is_held_whole_has_a_limit(monkeypatch, kind):
    monkeypatch.setattr(binary, "MAX_FILE_BYTES", 500)
    with pytest.raises(SegueError, match="over the limit of 500 bytes"):
        records(essay_as(kind), f"a.{kind}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<div>" * 100_000 + "Deep."),
        ("a.md", ">" * 100_000 + " Deep."),
        ("a.md", "- " * 150 + "Deep."),
        ("a.json", "[" * 100_000),
        ("a.json", "[" * 300 + "]" * 300),
    ],
    ids=range(5),
)
def test_nesting_past_the_limit_is_refused_and_not_cut(name, text):
    with pytest.raises(SegueError, match="nested over the limit"):
        records(text, name)
