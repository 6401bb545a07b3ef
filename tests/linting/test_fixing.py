"""`segue lint --fix` loses nothing: no word, no markup, and nothing of the file."""

import errno
import os
import re
import struct
import sys
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from segue.core.findings import Finding
from segue.diagnosis.rules import all_rules
from segue.linting.linter import Linter
from segue.linting.run import Run
from tests.texts import BEES

SOUND = f"{BEES[0]} {BEES[1]}"
FAULTY = f"{SOUND} {BEES[0]}"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's attributes")


def test_an_unsafe_fix_is_applied_only_on_request(cli, project):
    path = project("a.md", text := f"{SOUND}\n\n{BEES[2]} {BEES[0]}")
    assert [row["fix"]["safe"] for row in cli("lint", "-f", "jsonl").rows] == [False]
    result = cli("lint", "--fix")
    assert (result.exit_code, path.read_text(), cli("lint", "--diff").stdout) == (1, text, "")
    assert "1 can be fixed only with --unsafe-fixes" in result.stderr
    assert cli("lint", "--fix", "--unsafe-fixes").exit_code == 0
    assert path.read_text() == f"{SOUND}\n\n{BEES[2]}"


def test_a_notice_that_is_off_topic_stays(cli, project):
    text = (
        "The choir meets on Thursdays in the church hall. We sing folk songs and short sacred "
        "pieces. New singers need no audition. Cars parked in the lane will be towed away. "
        "The choir gives two concerts a year. Singers wear black for both."
    )
    path = project("a.md", text)
    cli("lint", "--fix", "--model", "default", "--select", "off-topic")
    assert path.read_text() == text


SENTENCES = [
    "The hall seats three hundred guests at long tables.",
    "The hall seats five hundred guests at long tables.",
    "Priya keeps the store at -18 degrees all night.",
    "Priya keeps the store at 18 degrees all night.",
    "Jonas keeps the store at 18 degrees all night.",
    "A seat at the evening show costs $20 at the door.",
    "A seat at the evening show costs €20 at the door.",
    "1984. That was the year of the flood.",
]
SPANS = ["{}"] * 6 + ["**{}**", "=={}==", "<b>{}</b>", '<a href="a">{}</a>', "[{}](b)", "({})"]
sentences = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map(" ".join)
spans = st.builds(str.format, st.sampled_from(SPANS), sentences)
paragraphs = st.builds(
    lambda marker, joint, own: marker + joint.join(["Read this first.", *own]),
    st.sampled_from(["", "", "", "- ", "1. ", "> ", "## Part\n\n"]),
    st.sampled_from([" ", "\n"]),
    st.lists(spans, min_size=1, max_size=4),
)


def rendered(markdown):
    """As XML, which parses only if every tag is closed where it should be."""
    html = MarkdownIt().render(markdown)
    return etree.fromstring("<r>" + re.sub(r"(?s)==(.*?)==", r"<mark>\1</mark>", html) + "</r>")


def statements(markdown):
    return re.findall(r"[\w$€-][^.\n]*\.", re.sub(r"</?[ab][^>]*>|\]\(b\)", "", markdown))


@pytest.fixture
def break_at(monkeypatch):
    """Has a rule ask for a paragraph break before the sentence whose number it is given."""
    wanted = [0]

    def check(draft):
        index = wanted[0] % draft.n
        fix = draft.editor.paragraph_break("Break", index)
        return [Finding(sentence=index, reason="", span=draft.span(index), fix=fix)]

    rule = replace(all_rules()["repetition"], id="cut-off", check=check)
    monkeypatch.setitem(all_rules(), "cut-off", rule)
    return wanted


@pytest.fixture
def linter():
    return Linter({"select": ["repetition", "cut-off"]})


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(own=st.lists(paragraphs, min_size=1, max_size=3), place=st.integers(0, 20))
def test_plain_fixing_loses_only_copies_within_a_paragraph(project, break_at, linter, own, place):
    break_at[0] = place
    path = project("a.md", text := "# Title\n\n" + "\n\n".join(own) + "\n")
    list(Run(linter, fixes=True, writes=True).over(["a.md"]))
    fixed = path.read_text()
    for before, after in zip(own, fixed.split("Read this first.")[1:], strict=True):
        was, now = (statements(part.split("Read this first.")[-1]) for part in (before, after))
        now = [statement for statement in now if statement != "1."]  # the next item's marker
        assert list(dict.fromkeys(now)) == list(dict.fromkeys(was))
        assert Counter(now) <= Counter(was)
    was, now = (Counter(e.tag for e in rendered(version).iter()) for version in (text, fixed))
    assert set(now) - {"p"} == set(was) - {"p"}
    assert all(now[tag] == was[tag] for tag in ("li", "ol", "h2", "blockquote"))
    assert (fixed.count("("), fixed.count("==") % 2) == (fixed.count(")"), 0)


def acl(*entries):
    """Linux's form: a version, then each entry's kind, rights and id."""
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


@on_linux
@pytest.mark.parametrize("is_linked", [False, True])
def test_a_fixed_file_keeps_its_links_acl_and_attributes(cli, project, is_linked):
    path = project("a.md", FAULTY)
    attributes = {
        "user.origin": b"mail",
        "system.posix_acl_access": acl(
            (1, 6, -1), (2, 6, 4321), (4, 0, -1), (16, 6, -1), (32, 0, -1)
        ),
    }
    for name, value in attributes.items():
        try:
            os.setxattr(path, name, value)
        except OSError as error:
            pytest.skip(f"this file system takes no {name}: {error}")
    if is_linked:
        os.link(path, "b.md")
    assert cli("lint", "--fix", "a.md").exit_code == 0
    assert {name: os.getxattr(path, name) for name in attributes} == attributes
    assert {own.read_text() for own in path.parent.glob("*.md")} == {SOUND}


def test_a_linked_file_stays_one_file(cli, project):
    os.link(path := project("a.md", FAULTY), "b.md")
    assert cli("lint", "--fix", "a.md").exit_code == 0
    assert (path.samefile("b.md"), path.read_text()) == (True, SOUND)


def test_a_failed_write_leaves_the_file_and_reports_its_findings(cli, project, monkeypatch):
    os.link(path := project("a.md", FAULTY), "b.md")

    def write_half(file, data):
        monkeypatch.setattr("segue.atomic._overwrite", type(file).write_bytes)
        file.write_bytes(data[:9])
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr("segue.atomic._overwrite", write_half)
    result = cli("lint", "--fix", "a.md")
    assert (result.exit_code, path.read_text()) == (1, FAULTY)
    assert "a.md was not fixed: No space left" in result.stderr
    assert "repetition" in result.stdout
