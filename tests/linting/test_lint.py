"""`segue lint`, from the user's side."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from segue.annotation.parser import Parser
from segue.diagnosis.rules import all_rules
from segue.model import Model
from tests.texts import BEES, BRIDGE

MESSAGE = (
    'This was said already, in the same words: "A honeybee colony is made up of..." '
    "Keep one of them."
)
SOUND = f"Zoë’s café.\r\n\r\n{BEES[0]}  {BEES[1]} \r\n"
FAULTY = SOUND.replace("eggs.", f"eggs. {BEES[0]}")


def linted(cli, *arguments):
    return [row["file"] for row in cli("lint", "-f", "jsonl", *arguments).rows]


def test_a_finding_is_a_line_and_fails_the_run(cli, project):
    project("docs/a.md")
    project("docs/sound.md", " ".join(BRIDGE))
    result = cli("lint")
    assert (result.exit_code, result.stdout) == (
        1,
        f"docs/a.md:4:8: repetition {MESSAGE} (see docs/a.md:3:1)\n",
    )
    assert result.stderr.startswith("1 finding in 2 texts. 1 can be fixed")
    assert cli("lint", "docs/sound.md").exit_code == cli("lint", "--exit-zero").exit_code == 0


def test_rules_that_cannot_run_do_not_pass(cli, project):
    project("a.md", " ".join(BRIDGE))
    project("b.md", " ".join(BEES))
    result = cli("lint", "--select", "garbled", "--exit-zero")
    assert result.exit_code == 2
    assert "could run: garbled needs the default model" in result.stderr
    assert cli("lint", "--select", "garbled,repetition").exit_code == 0


def test_a_file_in_a_language_that_no_chosen_rule_reads_does_not_pass(cli, project):
    project("a.md", "Le pont est fermé depuis lundi. Il rouvrira au mois de juin.")
    result = cli("lint", "--select", "cut-off", "--model", "overlap", "--language", "fr")
    assert result.exit_code == 1
    assert "a.md was not checked: none of the chosen rules runs in French" in result.stderr


def test_excluded_standard_input_comes_back_as_it_was(project):
    project("segue.toml", 'model = "fast"\nexclude = ["made/"]\n')
    command = [sys.executable, "-m", "segue", "lint", "-", "--fix", "--force-exclude"]
    command += ["--stdin-filename", "made/a.md"]
    done = subprocess.run(command, input=FAULTY.encode(), capture_output=True)
    assert (done.returncode, done.stdout) == (0, FAULTY.encode())


def test_what_git_or_the_settings_ignore_is_left_out_unless_named(cli, project):
    for name in ("a.md", "build/b.md", "docs/c.tmp.md", "docs/keep.tmp.md", "old/d.md", "e.csv"):
        project(name)
    project(".gitignore", "/build/\n*.tmp.md\n")
    project("docs/.gitignore", "!keep.*\n")
    project("segue.toml", 'model = "fast"\n[lint]\nexclude = ["old/"]\n')
    assert linted(cli) == ["a.md", "docs/keep.tmp.md"]
    assert linted(cli, "docs", "./docs/keep.tmp.md") == ["docs/keep.tmp.md"]
    assert linted(cli, "build", "old/d.md") == ["build/b.md", "old/d.md"]
    assert linted(cli, "old/d.md", "--force-exclude") == []


def test_the_nearest_settings_count_and_flags_go_before_them(cli, project):
    for name in ("a.md", "quiet/b.md", "python/c.md", "python/faq.md", "other/d.md"):
        project(name)
    project("quiet/segue.toml", 'model = "fast"\nignore = ["repetition"]')
    project("other/pyproject.toml", '[project]\nname = "unrelated"')
    project(
        "python/pyproject.toml",
        '[tool.segue.lint]\nmodel = "fast"\nper-file-ignores = {"faq.md" = ["all"]}',
    )
    assert linted(cli) == ["a.md", "other/d.md", "python/c.md"]
    assert linted(cli, "quiet", "--select", "repetition,cut-off") == ["quiet/b.md"]
    assert linted(cli, "--ignore", "repetition") == []


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('select = ["repitition"]', "did you mean 'repetition'?"),
        ('ignores = ["repetition"]', "did you mean 'ignore'?"),
        ('select = "repetition"', "select must be a list of strings"),
        ("select = [", "not valid TOML"),
    ],
)
def test_bad_settings_are_named(cli, project, settings, said):
    project("a.md")
    project("segue.toml", settings)
    result = cli("lint")
    assert result.exit_code == 2
    assert said in result.stderr
    assert "segue.toml" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_fix_keeps_every_other_byte(cli, project, encoding):
    path = project("a.txt", FAULTY.encode(encoding))
    path.chmod(0o640)
    assert cli("lint", "--fix").exit_code == 0
    assert path.read_bytes() == SOUND.encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_diff_changes_nothing(cli, project):
    path = project("a.txt", f"{BEES[0]} {BEES[1]} {BEES[0]}")
    result = cli("lint", "--diff")
    ending = "\n\\ No newline at end of file\n"
    change = f"-{path.read_text()}{ending}+{BEES[0]} {BEES[1]}{ending}"
    assert (result.exit_code, result.stdout) == (1, f"--- a.txt\n+++ a.txt\n@@ -1 +1 @@\n{change}")


def test_a_record_of_a_corpus_is_linted_but_not_rewritten(cli, project):
    line = json.dumps({"id": "x", "text": FAULTY})
    path = project("a.jsonl", line)
    assert linted(cli, "a.jsonl") == ["a.jsonl#x"]
    assert "was not fixed" in cli("lint", "a.jsonl", "--fix").stderr
    assert path.read_text() == line


def test_standard_input_is_fixed_to_standard_output(project):
    command = [sys.executable, "-m", "segue", "lint", "-", "--fix", "--no-cache"]
    assert subprocess.check_output(command, input=FAULTY.encode()) == SOUND.encode()


def test_a_file_that_is_no_text_does_not_stop_the_others(cli, project):
    project("a.md", b"\x89PNG\r\n\x1a\n\0\0")
    project("b.md")
    result = cli("lint")
    assert "a.md is not text" in result.stderr
    assert result.stdout.startswith("b.md:4:8")


def test_only_what_changed_is_read_again(cli, project, monkeypatch):
    project("a.md")
    project("b.md", " ".join(BRIDGE))
    first = cli("lint", "-m", "light", "-f", "json").stdout
    read, parsed, findings, parse = [], [], Model.findings, Parser.parse
    monkeypatch.setattr(Model, "findings", lambda m, r, s: read.append(r.id) or findings(m, r, s))
    monkeypatch.setattr(Parser, "parse", lambda p, texts: parsed.extend(texts) or parse(p, texts))
    project("b.md", " ".join([*BRIDGE, "The county has not answered them."]))
    assert cli("lint", "-m", "light", "-f", "json").stdout == first
    assert (read, parsed) == (["b.md"], ["The county has not answered them."])


def test_only_its_owner_can_read_the_cache(cli, project, tmp_path):
    (folder := tmp_path / "cache" / "lint").mkdir(0o755, parents=True)
    project("a.md")
    cli("lint")
    assert {path.stat().st_mode & 0o077 for path in (folder, folder / "cache.db")} == {0}


@pytest.mark.parametrize("obstacle", ["lint", "lint/cache.db"])
def test_a_cache_that_cannot_be_used_costs_no_finding(cli, project, tmp_path, obstacle):
    (path := tmp_path / "cache" / obstacle).parent.mkdir(parents=True)
    path.write_text("neither a folder nor a database" * 10)
    project("a.md")
    result = cli("lint")
    assert (result.exit_code, MESSAGE in result.stdout) == (1, True)
    assert "went without the cache" in result.stderr


def test_a_line_that_git_cannot_use_matches_nothing(cli, project):
    project("obj/a.md")
    project("b.md")
    project(".gitignore", "obj\\\n[z-a]\n!\nb.md\n")
    assert linted(cli) == ["obj/a.md"]
    result = cli("lint", "--exclude", "obj\\")
    assert (result.exit_code, "exclude must be a list of patterns" in result.stderr) == (2, True)


def test_every_file_is_linted_named_or_counted(cli, project):
    for name in ("a.md", "b.qmd", "c.Rmd", "d.ltx", "d.org", "e.docx", "f.py", "g.py"):
        project(name, FAULTY)
    project("empty.md", "# Only a title\n")
    result = cli("lint", "-f", "jsonl")
    assert [row["file"] for row in result.rows] == ["a.md", "b.qmd", "c.Rmd", "d.ltx", "d.org"]
    assert "Skipped 3 files (e.docx, 2 .py)." in result.stderr
    assert "empty.md holds no prose" in result.stderr


def test_a_text_that_cannot_be_judged_does_not_pass(cli, project):
    project(
        "fr.md",
        "Le train est arrivé en retard dans la petite gare. Les voyageurs qui attendaient sur le "
        "quai ne sont pas contents. Ils vont écrire une lettre à la direction pour se plaindre.",
    )
    result = cli("lint")
    assert (result.exit_code, "fr.md was not checked" in result.stderr) == (1, True)
    assert "No findings in no texts, and 1 error." in result.stderr


@pytest.mark.parametrize(
    ("flags", "settings", "is_reported"),
    [
        ([], "", False),
        (["--select", "all"], "", False),
        (["--min-severity", "suggestion"], "", True),
        (["--extend-select", "repetition"], "", True),
        ([], 'min-severity = "suggestion"', True),
        ([], 'select = ["repetition"]', True),
        (["--select", "default"], 'select = ["repetition"]', False),
        (["--min-severity", "error"], 'select = ["repetition"]', False),
    ],
)
def test_a_suggestion_counts_only_if_asked_for(
    cli, project, monkeypatch, flags, settings, is_reported
):
    rule = replace(all_rules()["repetition"], severity="suggestion")
    monkeypatch.setitem(all_rules(), "repetition", rule)
    project("segue.toml", f'model = "fast"\n{settings}')
    path = project("a.md", FAULTY)
    result = cli("lint", *flags)
    assert (result.exit_code, bool(result.stdout)) == (is_reported, is_reported)
    cli("lint", "--fix", *flags)
    assert path.read_bytes() == (SOUND if is_reported else FAULTY).encode()


def test_a_named_file_brings_those_that_it_includes(cli, project):
    project("main.tex", f"{BEES[3]}\n\n\\input{{parts/one}}\n\\input{{lost}}\n")
    project("parts/one.tex", FAULTY)
    result = cli("lint", "-f", "jsonl", "main.tex")
    assert [(row["file"], row["line"]) for row in result.rows] == [("parts/one.tex", 3)]
    assert "not read: lost.tex" in result.stderr


def test_a_finding_in_a_notebook_names_its_cell(cli, project):
    cells = [{"cell_type": "code", "source": "x = 1"}, {"cell_type": "markdown", "source": FAULTY}]
    project("a.ipynb", json.dumps({"cells": cells}))
    assert f"repetition {MESSAGE} (cell 2)" in cli("lint").stdout


def test_a_file_is_fixed_in_the_encoding_that_is_named(cli, project):
    path = project("a.txt", FAULTY.replace("’", "'").encode("cp850"))
    assert cli("lint", "--fix", "--encoding", "cp850").exit_code == 0
    assert path.read_bytes() == SOUND.replace("’", "'").encode("cp850")


def test_segues_own_report_is_not_linted(cli, project):
    project("a.md")
    cli("explain", "a.md", "-m", "fast", "-o", "report.html")
    assert "Skipped 1 file (report.html)" in cli("lint").stderr
