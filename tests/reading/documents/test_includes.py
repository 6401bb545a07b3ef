"""A document that is kept in several files."""

import pytest

from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from segue.reading.paths import read_records
from segue.reading.record import Record
from tests.saving import records

PRIME = "The pump must be primed with clean water before use."
PUMP = f"{PRIME} Open the valve slowly. {PRIME} Watch the gauge."


def document_in(folder, **files):
    for name, text in files.items():
        path = folder / name.replace("__", "/").replace("_", ".")
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    (record,) = read_records([folder / next(iter(files)).replace("__", "/").replace("_", ".")])
    return segment(record, ENGLISH)


def test_each_sentence_has_its_own_file_and_line(tmp_path):
    document = document_in(
        tmp_path,
        main_tex="\\input{macros}\\input{glyphtounicode}\n\\begin{document}\nWe begin.\n"
        "% \\input{old}\n\\include{ch/one} We end.\n\\end{document}",
        macros_tex="\\newcommand{\\pump}{Vesta}",
        old_tex="Not this.",
        ch__one_tex="\n  The \\pump{} works.\n\\subfile{ch/two.tex}\n",
        ch__two_tex="\\documentclass{subfiles}\n\\begin{document}\nIt is red.\n\\end{document}",
    )
    assert [
        (s.text, s.part[len(str(tmp_path)) :], s.line, s.column) for s in document.sentences
    ] == [
        ("We begin.", "/main.tex", 3, 1),
        ("The Vesta works.", "/ch/one.tex", 2, 3),
        ("It is red.", "/ch/two.tex", 3, 1),
        ("We end.", "/main.tex", 5, 18),
    ]
    assert not document.warnings


@pytest.mark.parametrize(
    ("ending", "command"),
    [
        ("tex", "\\input ch"),
        ("rst", ".. include:: ch.rst"),
        ("adoc", "include::ch.adoc[leveloffset=+1]"),
        ("org", '#+INCLUDE: "ch.org" :minlevel 2'),
        ("typ", '#include "ch.typ"'),
    ],
)
def test_each_markup_includes_and_a_circle_ends(tmp_path, ending, command):
    files = {f"main_{ending}": f"We begin.\n\n{command}\n\nWe end."}
    document = document_in(tmp_path, **files, **{f"ch_{ending}": f"We go on.\n\n{command}\n"})
    assert document.texts == ["We begin.", "We go on.", "We end."]
    assert not any(block.fixable for block in document.blocks)


def test_what_lies_outside_the_folder_is_named_and_not_read(tmp_path):
    (tmp_path / "other.tex").write_text("Not this.")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "other.tex")
    text = (
        f"We begin. \\input{{../other}} \\input{{link}} \\input{{{tmp_path}/other}} \\input{{lost}}"
    )
    document = document_in(tmp_path, paper__main_tex=text)
    assert document.texts == ["We begin."]
    (warning,) = document.warnings
    assert warning.endswith(f"../other.tex, link.tex, {tmp_path}/other.tex, lost.tex")


def test_a_field_or_an_upload_opens_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ch.tex").write_text("Not this.")
    text = "We begin. \\input{ch}"
    for record in (Record(text=text, markup="latex"), *records(text, "main.tex")):
        document = segment(record, ENGLISH)
        assert document.texts == ["We begin."]
        assert "not read: ch.tex" in document.warnings[0]


def test_lint_finds_and_fixes_in_the_chapter_itself(cli, tmp_path):
    main, chapter = tmp_path / "main.tex", tmp_path / "ch.tex"
    main.write_text(text := "We bought a pump. It stands in the shed.\n\n\\input{ch}\n")
    chapter.write_text(f"{PRIME} Watch the gauge.")
    command = ("lint", main, "-m", "fast", "--select", "repetition", "-f", "jsonl")
    assert cli(*command).rows == []
    chapter.write_text(f"\n{PUMP}")
    (row,) = cli(*command).rows
    assert (row["file"], row["line"], row["column"]) == (str(chapter), 2, 77)
    cli(*command, "--fix")
    assert main.read_text() == text
    assert chapter.read_text() == f"\n{PRIME} Open the valve slowly. Watch the gauge."
