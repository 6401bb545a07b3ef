"""Findings as comments in a Word file."""

import io
import re
import shutil
import subprocess
import zipfile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from segue.core.findings import Finding, Span
from segue.reading.formats import read_stream
from segue.reading.record import ReadOptions
from segue.reporting.word import with_comments
from tests.ooxml import STRICT, TRANSITIONAL, word_parts, zipped
from tests.texts import BEES

TYPES = '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>'
BY = 'w:author="Ana" w:date="2026-01-05T09:00:00Z"'
BODY = f"""
<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>The pump</w:t></w:r></w:p>
<w:p><w:commentRangeStart w:id="0"/>
  <w:r><w:rPr><w:b/><w:rPrChange w:id="1" {BY}><w:rPr/></w:rPrChange></w:rPr>
    <w:t xml:space="preserve">Prime  the pump</w:t><w:tab/><w:t>first.</w:t></w:r>
  <w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>
  <w:r><w:footnoteReference w:id="2"/></w:r>
  <w:del w:id="3" {BY}><w:r><w:delText>Never ever </w:delText></w:r></w:del>
  <w:ins w:id="4" {BY}>
    <w:r><w:t xml:space="preserve"> Open the 🐝 val\u00adve. Wait</w:t></w:r></w:ins>
  <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
  <w:hyperlink w:anchor="top">
    <w:r><w:t xml:space="preserve"> for the gauge. It</w:t></w:r></w:hyperlink>
  <w:r><w:t xml:space="preserve"> rises slowly.</w:t><w:br/><w:t>Then stop.</w:t></w:r></w:p>
<w:p/>
<w:p><w:r><w:t>1. Prime the pump first.</w:t></w:r></w:p>
"""
OTHERS = {
    "styles": '<w:style w:styleId="Heading1"><w:name w:val="heading 1"/></w:style>',
    "footnotes": '<w:footnote w:id="2"><w:p><w:r><w:t>With water.</w:t></w:r></w:p></w:footnote>',
}
EARLIER = f'<w:comment w:id="0" {BY}><w:p><w:r><w:t>Why?</w:t></w:r></w:p></w:comment>'


def word_file(body=BODY, form=TRANSITIONAL, **others):
    return zipped({"[Content_Types].xml": TYPES} | word_parts(body, form, **OTHERS | others))


def text_of(data):
    return next(read_stream(io.BufferedReader(io.BytesIO(data)), "a.docx", ReadOptions())).text


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def name_of(element):
    return etree.QName(element).localname


def id_of(element):
    return element.get(f"{{{etree.QName(element).namespace}}}id")


def commented(data):
    """The words between each comment's marks, by its id, less white space and typed bullets."""
    words, open_ids = {}, set()
    for element in etree.fromstring(parts_of(data)["word/document.xml"]).iter():
        if name_of(element) == "commentRangeStart":
            open_ids.add(id_of(element))
        elif name_of(element) == "commentRangeEnd":
            open_ids.remove(id_of(element))
        elif name_of(element) == "t" and element.getparent().find(".//{*}vanish") is None:
            words |= {own: words.get(own, "") + element.text for own in open_ids}
    return {own: re.sub(r"[\s\u00ad]|1\.", "", text) for own, text in words.items()}


def content(data, but=()):
    """Each character and mark of the body, with its looks and all that it lies in."""
    found = []
    for element in etree.fromstring(parts_of(data)["word/document.xml"]).iter():
        if len(element) or (name_of(element).startswith("comment") and id_of(element) in but):
            continue
        above = [*element.iterancestors()]
        if name_of(element) != "rPr" and "rPr" not in map(name_of, above):
            looks = element.getparent().iterfind("{*}rPr//*")
            context = [(own.tag, dict(own.attrib)) for own in above], [own.tag for own in looks]
            found += [(element.tag, sign, context) for sign in element.text or [element.items()]]
    return found


@settings(max_examples=60)
@given(st.sampled_from([TRANSITIONAL, STRICT]), st.data())
def test_comments_lie_on_their_words_and_all_else_stays(form, data):
    before = word_file(form=form, comments=EARLIER)
    text = text_of(before)
    letters = st.sampled_from([at for at, sign in enumerate(text) if not sign.isspace()])
    pairs = data.draw(st.lists(st.tuples(letters, letters), min_size=1, max_size=5))
    spans = [Span(min(pair), max(pair) + 1) for pair in pairs]
    after = with_comments(before, [Finding(sentence=0, reason="", span=span) for span in spans])

    old, new = parts_of(before), parts_of(after)
    earlier, *added = etree.fromstring(new["word/comments.xml"])
    ids = list(map(id_of, added))
    expected = ["".join(text[start:end].split()) for start, end in spans]
    assert commented(after) == {"0": "Primethepumpfirst.", **dict(zip(ids, expected, strict=True))}
    assert (text_of(after), content(after, but=ids)) == (text, content(before))
    assert etree.tostring(earlier) == etree.tostring(etree.fromstring(old["word/comments.xml"])[0])
    changed = {name for name in new if new[name] != old[name]}
    assert (list(new), changed) == (list(old), {"word/document.xml", "word/comments.xml"})
    root = etree.fromstring(new["word/document.xml"])
    marks = ["commentReference", "rPrChange", "ins", "del"]
    numbers = [id_of(element) for element in root.iter() if name_of(element) in marks]
    assert len(set(numbers)) == len(numbers)
    assert {*map(id_of, root.iterfind(".//{*}p/{*}r/{*}commentReference"))} == {"0", *ids}


def test_a_comment_on_a_text_box_lies_on_the_box_and_quotes_its_words():
    box = f"<w:txbxContent><w:p><w:r><w:t>{BEES[0]} {BEES[1]}</w:t></w:r></w:p></w:txbxContent>"
    before = word_file(f"<w:p><w:r><w:pict>{box}</w:pict></w:r></w:p>")
    finding = Finding(sentence=0, reason="", message="Odd \x1b.", span=Span(0, len(BEES[0])))
    parts = parts_of(with_comments(before, [finding]))
    assert box.encode() in parts["word/document.xml"]
    assert f"On “{BEES[0]}”".encode() in parts["word/comments.xml"]


@pytest.fixture
def reviewed(cli, tmp_path):
    document = docx.Document()
    document.add_heading("Bees")
    paragraph = document.add_paragraph(f"{BEES[0]} {BEES[1]} {BEES[0][:9]}")
    paragraph.add_run(f"{BEES[0][9:]} {BEES[2]}").italic = True
    document.save(draft := tmp_path / "draft.docx")
    result = cli("lint", draft, "-m", "fast", "--no-cache", "-o", tmp_path / "reviewed.docx")
    assert (result.exit_code, result.stderr) == (1, "1 finding in 1 text.\n")
    return tmp_path / "reviewed.docx"


def test_lint_writes_a_copy_that_another_library_reads(reviewed):
    [comment] = docx.Document(reviewed).comments
    assert comment.author == "Segue"
    assert comment.text.splitlines()[1] == f"The other passage: “{BEES[0]}”"
    assert commented(reviewed.read_bytes()) == {str(comment.comment_id): BEES[0].replace(" ", "")}


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_shows_the_comment_on_its_words(reviewed, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fodt", reviewed.name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    root = etree.parse(tmp_path / "reviewed.fodt")
    [comment], [end] = root.iter("{*}annotation"), root.iter("{*}annotation-end")
    assert "This was said already" in "".join(comment.itertext())
    comment[:], comment.text, end.text = [], "|", "|"
    paragraph = "".join(next(comment.iterancestors("{*}p")).itertext())
    assert paragraph.split("|") == [f"{BEES[0]} {BEES[1]} ", BEES[0], f" {BEES[2]}"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["a.md", "-o", "b.docx"], "is no DOCX file"),
        (["a.md", "a.docx", "-o", "b.docx"], "takes one Word file"),
        (["a.docx", "-o", "b.docm"], "must end in .docx"),
        (["a.docx", "-o", "a.docx"], "is one of the inputs"),
    ],
)
def test_no_copy_is_written_of_anything_else(cli, tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.md").write_text(BEES[0])
    (tmp_path / "a.docx").write_bytes(data := word_file())
    result = cli("lint", "-m", "fast", "--no-cache", *arguments)
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert {path.name for path in tmp_path.iterdir()} == {"a.md", "a.docx"}
    assert (tmp_path / "a.docx").read_bytes() == data
