"""The formats that are read through pandoc or aligned with their source."""

import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.annotation.annotator import segment
from segue.core import limits
from segue.core.blocks import Block, Kind
from segue.core.errors import SegueError
from segue.languages import ENGLISH
from segue.reading.documents.aligning import aligned
from segue.reading.documents.pandoc import program, reader
from tests.saving import records, saved

PRIME = "The pump must be primed with clean water before use."
PUMP = f"{PRIME} Open the valve slowly. {PRIME} Watch the gauge."
MARKDOWN = """\
# Tides

The *tide* turned at noon. We ran `ebb. Now` twice.

1. Cast off.
2. Row out.

| Port | Tide |
|---|---|
| Deal | Low |

## Boats

> The boats came home.
"""


def document_in(data, name):
    (record,) = records(data, name)
    return segment(record, ENGLISH)


def converted(writer):
    command = [program._program(), "--standalone", "--to", writer, "--output", "-", "-M", "lang=en"]
    return subprocess.run(command, input=MARKDOWN.encode(), capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("writer", "ending"),
    [
        ("asciidoc", "adoc"),
        ("org", "org"),
        ("typst", "typ"),
        ("mediawiki", "wiki"),
        ("epub", "epub"),
    ],
)
def test_each_format_gives_the_blocks_of_markdown(writer, ending):
    def outline(document):
        blocks = [b for b in document.blocks if b.text != "UNTITLED"]
        return [(b.kind, b.text, b.number, b.verbatim) for b in blocks]

    found, wanted = document_in(converted(writer), f"a.{ending}"), document_in(MARKDOWN, "a.md")
    assert outline(found) == outline(wanted)


@pytest.mark.parametrize("writer", ["odt", "rtf"])
def test_word_processors_files_are_told_by_their_bytes(writer):
    document = document_in(converted(writer), "stdin")
    assert (document.texts[0], document.texts[-1]) == (
        "The tide turned at noon.",
        "The boats came home.",
    )
    assert [b.text for b in document.blocks if b.kind == Kind.HEADING] == ["Tides", "Boats"]


def notebook(*cells):
    listed = [{"cell_type": kind, "metadata": {"source": 1}, "source": s} for kind, s in cells]
    return json.dumps({"cells": listed, "nbformat": 4}, indent=1)


SOURCES = {
    "a.adoc": f"= Pump\r\n\r\n// {PRIME}\r\n{PUMP}\r\n",
    "a.org": f"* Pump\n# {PRIME}\n\n{PUMP}\n",
    "a.typ": f"\ufeff= Pump\n/* {PRIME} */\n\n{PUMP}\n",
    "a.wiki": f"== Pump ==\n<!-- {PRIME} -->\n\n{PUMP}\n",
    "a.srt": f"1\n00:00:01,000 --> 00:00:09,000\n{PUMP}\n",
    "a.ipynb": notebook(("code", [f"# {PRIME}"]), ("markdown", ["# Pümp\n", "\n", PUMP])),
}


def test_lint_takes_a_folder_and_points_into_each_source(cli, tmp_path):
    for name, text in SOURCES.items():
        (tmp_path / name).write_bytes(text.encode())
    rows = cli("lint", tmp_path, "-m", "fast", "--select", "repetition", "-f", "jsonl").rows
    assert [row["file"] for row in rows] == [str(tmp_path / name) for name in sorted(SOURCES)]
    for row, name in zip(rows, sorted(SOURCES), strict=True):
        line = SOURCES[name].splitlines()[row["line"] - 1]
        assert line[row["column"] - 1 :].startswith(f"{PRIME} Watch")
        assert line[: row["end_column"] - 1].endswith(f"slowly. {PRIME}")
        assert row.get("cell") == (2 if name == "a.ipynb" else None)


@pytest.mark.parametrize(
    ("text", "is_fixed"),
    [(PUMP, True), (f"NOTE: {PUMP}", False), (f"[.lead]\n{PUMP}", False), (f"#{PUMP}#", False)],
)
def test_a_fix_needs_an_exact_place(cli, tmp_path, text, is_fixed):
    (file := tmp_path / "a.adoc").write_text(f"== Pump\n\n{text}\n")
    cli("lint", file, "-m", "fast", "--select", "repetition", "--fix")
    fixed = text.replace(f"slowly. {PRIME}", "slowly.") if is_fixed else text
    assert file.read_text() == f"== Pump\n\n{fixed}\n"


@given(
    st.lists(st.tuples(st.lists(st.sampled_from("abcd"), min_size=1), st.booleans()), max_size=8)
)
def test_each_word_is_found_behind_its_markup(paragraphs):
    texts = [f"\u201c{' '.join(words)}.\u201d" for words, _ in paragraphs]
    typed = [f'"{" ".join(f"*{w}*" if bold else w for w in words)}."' for words, bold in paragraphs]
    source = "".join(f"// x. y\n{text}\n\n" for text in typed)
    found = aligned([Block(text) for text in texts], source)
    assert [source[block.start : block.end] for block in found] == typed


def test_pandoc_reads_no_other_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("Not this.")
    tree = program.syntax_tree(f'#+INCLUDE: "{other}"\n\nOnly this.'.encode(), "org")
    assert "Only" in str(tree)
    assert "Not" not in str(tree)


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_PANDOC_MEMORY_BYTES", 10**7), ("MAX_PANDOC_SECONDS", 0), ("MAX_PANDOC_TREE_BYTES", 100)],
)
def test_pandoc_is_stopped_at_a_limit(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(SegueError, match=r"a\.org takes over the limit"):
        records(f"{PUMP}\n\n" * 1000, "a.org")


def test_an_archive_is_measured_unpacked(monkeypatch):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("content.xml", bytes(10_000))

    monkeypatch.setattr(reader, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SegueError, match="unpacks to over the limit"):
        records(saved(write), "a.odt")


def test_without_the_extra_only_that_file_is_lost(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(program, "_program", program._program.__wrapped__)
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    monkeypatch.setenv("PATH", "")
    for name in ("a.org", "b.md"):
        (tmp_path / name).write_text(PUMP)
    result = cli("lint", tmp_path, "-m", "fast")
    assert "a.org needs pypandoc, of the extra `formats`" in result.stderr
    assert "b.md:1:" in result.stdout
