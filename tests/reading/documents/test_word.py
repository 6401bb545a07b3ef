import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from segue.core.errors import SegueError
from segue.reading.documents import word
from tests.saving import ESSAY, PARAGRAPHS, as_docx, paragraphs_in, records, saved


def read(document):
    return paragraphs_in(saved(document.save), "a.docx")


def test_only_the_prose_is_read():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "This is the header."
    document.styles.add_style("Chapter", 1).base_style = document.styles["Heading 1"]
    document.add_paragraph("Why was it closed?", "Chapter")
    document.add_paragraph(ESSAY[0]).add_run("12").font.superscript = True
    document.add_paragraph("This shows the bridge.", "Caption")
    document.add_table(1, 1).cell(0, 0).text = "It is wet there."
    document.add_paragraph("")
    document.add_paragraph().add_run("What comes next?").bold = True
    document.add_paragraph().add_run("And after that?").font.size = Pt(20)
    document.add_paragraph().add_run("print('Code is not prose.')").font.name = "Consolas"
    document.add_paragraph().add_run("Nobody at all was hurt.").bold = True
    document.add_paragraph("Take the detour", "List Bullet")
    document.add_paragraph("Wait for the ferry", "List Number 2")
    assert read(document) == [
        PARAGRAPHS[0],
        ["Nobody at all was hurt.", "Take the detour", "Wait for the ferry"],
    ]


def test_tracked_changes_are_accepted_and_what_is_hidden_is_left_out():
    document = docx.Document()
    body = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
        <w:r><w:t xml:space="preserve">The </w:t></w:r>
        <w:del><w:r><w:delText>new </w:delText></w:r></w:del>
        <w:ins><w:r><w:t>old</w:t><w:tab/></w:r></w:ins>
        <w:moveFrom><w:r><w:t>moved </w:t></w:r></w:moveFrom>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>secret </w:t></w:r>
        <w:r><w:instrText>PAGEREF x</w:instrText></w:r>
        <w:hyperlink><w:r><w:t>foot</w:t><w:noBreakHyphen/><w:t>bridge</w:t></w:r></w:hyperlink>
        <w:r><w:pict><w:txbxContent>
            <w:p><w:r><w:t>A box.</w:t></w:r></w:p>
        </w:txbxContent></w:pict></w:r>
        <w:r><w:br/><w:t>was clo</w:t><w:softHyphen/><w:t>sed.</w:t></w:r>
        <w:r><w:footnoteReference w:id="2"/></w:r>
    </w:p></w:sdtContent></w:sdt>"""
    document.element.body.insert(0, parse_xml(body))
    assert read(document) == [["The old foot-bridge was closed."]]


def test_an_essay_typed_into_a_form_is_found_in_its_table():
    document = docx.Document()
    document.add_paragraph("Answer sheet")
    document.add_table(1, 1).cell(0, 0).text = ESSAY[0]
    assert read(document) == PARAGRAPHS[:1]


def test_an_essay_set_wholly_in_courier_is_no_code():
    document = docx.Document()
    for text in ESSAY:
        document.add_paragraph().add_run(text).font.name = "Courier New"
    assert read(document) == PARAGRAPHS


def test_the_size_of_the_xml_is_limited(monkeypatch):
    monkeypatch.setattr(word, "MAX_DOCUMENT_XML_BYTES", 1000)
    with pytest.raises(SegueError, match="over the limit of 1,000"):
        records(as_docx(ESSAY), "a.docx")
