import textwrap

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from segue.core.errors import SegueError, SegueWarning
from segue.reading.documents.word import reader
from tests.ooxml import STRICT, TRANSITIONAL, word_parts, zipped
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
    monkeypatch.setattr(reader, "MAX_DOCUMENT_XML_BYTES", 1000)
    with pytest.raises(SegueError, match="over the limit of 1,000"):
        records(as_docx(ESSAY), "a.docx")


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*content, style=""):
    runs = "".join(part if part.startswith("<") else run(part) for part in content)
    return f"<w:p><w:pPr>{style}</w:pPr>{runs}</w:p>"


def field(instruction, *result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>' for stage in ("begin", "separate", "end")
    )
    return "".join([begin, instruction, separate, *result, end])


def instruction(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


def table(*rows, first=""):
    lines = ("".join(f"<w:tc>{c if '<' in c else p(c)}</w:tc>" for c in row) for row in rows)
    return f"<w:tbl><w:tr>{first}{'</w:tr><w:tr>'.join(lines)}</w:tr></w:tbl>"


def blocks(body, **parts):
    (record,) = records(zipped(word_parts(body, **parts)), "a.docx")
    return record.blocks


def prose(body, **parts):
    return [block.text for block in blocks(body, **parts) if block.is_prose]


STYLES = """
    <w:style w:type="character" w:styleId="Quiet"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:type="character" w:styleId="Quieter"><w:basedOn w:val="Quiet"/></w:style>
    <w:style w:type="paragraph" w:styleId="Answer"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:type="paragraph" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>"""
ANSWER = '<w:pStyle w:val="Answer"/>'
PROMPT = "<w:sdt><w:sdtPr><w:showingPlcHdr {}/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"
FORMS = """<mc:AlternateContent><mc:Choice Requires="x">{}</mc:Choice>
    <mc:Fallback>{}</mc:Fallback></mc:AlternateContent>"""
THE_SAME = {
    "column break": p("The tide", '<w:r><w:br w:type="column"/></w:r>', "came in."),
    "carriage return": p("The tide", "<w:r><w:cr/></w:r>", "came in."),
    "deleted mark": p("The ti", style="<w:rPr><w:del/></w:rPr>") + p("de came in."),
    "moved mark": p("The ti", style="<w:rPr><w:moveFrom/></w:rPr>") + p("de came in."),
    "hidden mark": p("The ti", style="<w:rPr><w:vanish/></w:rPr>") + p("de came in."),
    "deleted last mark": p("The tide came in.", style="<w:rPr><w:del/></w:rPr>"),
    "drop cap": p("T", style='<w:framePr w:dropCap="margin"/>') + p("he tide came in."),
    "frame": p("The tide came in.", style='<w:framePr w:w="9"/><w:pStyle w:val="Loop"/>'),
    "off": p("The ", run("tide ", '<w:vanish w:val="off"/>'), "came in."),
    "hidden by a base style": p("The tide", run(" oh", '<w:rStyle w:val="Quieter"/>'), " came in."),
    "hidden paragraph": p("It is a secret.", style=ANSWER) + p("The tide came in."),
    "shown by hand": p(run("The tide came in.", '<w:vanish w:val="0"/>'), "No.", style=ANSWER),
    "toggled twice": p(run("The tide came in.", '<w:rStyle w:val="Quiet"/>'), style=ANSWER),
    "former look": p(
        run("The tide came in.", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")
    ),
    "prompt": p("The tide came in.", PROMPT.format("", run("Type here."))),
    "filled prompt": PROMPT.format('w:val="off"', p("The tide came in.")),
    "two forms of a paragraph": FORMS.format(*[p("The tide came in.")] * 2),
    "two forms in a run": p(
        "The ", f"<w:r>{FORMS.format('<w:x/>', '<w:t>tide</w:t>')}</w:r>", " came in."
    ),
    "nested field": p(
        "The ", field(field(instruction("REF a"), run("1")), run("tide")), " came in."
    ),
    "contents": p(field(instruction(" TOC \\o"), run("Tides 1"))) + p("The tide came in."),
    "ruby": p(
        f"<w:r><w:ruby><w:rt>{run('dhe')}</w:rt><w:rubyBase>{run('The')}</w:rubyBase></w:ruby></w:r>",
        " tide came in.",
    ),
    "text box alone": p(
        f"<w:r><w:drawing><w:txbxContent>{p('The tide came in.')}</w:txbxContent></w:drawing></w:r>"
    ),
    "typed in lines": p("The tide") + p() + p("came in."),
}


@pytest.mark.parametrize("form", [TRANSITIONAL, STRICT], ids=["transitional", "strict"])
@pytest.mark.parametrize("case", THE_SAME)
def test_text_is_read_as_word_shows_it(case, form):
    found = prose(THE_SAME[case], form=form, main="document2.xml", styles=STYLES)
    assert found == ["The tide came in."]


@pytest.mark.parametrize("ending", ["docm", "dotx", "dotm"])
def test_macros_and_templates(ending):
    assert paragraphs_in(as_docx(ESSAY), f"a.{ending}") == PARAGRAPHS


def test_equations():
    x, two, plus = (f"<m:r><m:t>{text}</m:t></m:r>" for text in ("x", "2", "+1"))
    power = f"<m:sSup><m:e>{x}</m:e><m:sup>{two}</m:sup></m:sSup>"
    half = f"<m:oMath><m:f><m:num>{power}{plus}</m:num><m:den>{two}</m:den></m:f></m:oMath>"
    alpha = '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>'
    body = p("Let ", alpha, " be ", half, " here.") + p(f"<m:oMathPara>{half}</m:oMathPara>")
    inline, displayed = blocks(body)
    assert (inline.text, inline.verbatim) == ("Let α be (x^2+1)/2 here.", ((9, 18),))
    assert (displayed.kind, displayed.text) == ("math", "(x^2+1)/2")


@pytest.mark.parametrize(
    ("framed", "is_read"),
    [
        (table([p(ESSAY[1]) + p(ESSAY[2])]), True),
        (table(["Findings", ESSAY[1]], ["Bees", ESSAY[2]]), True),
        (table([table([ESSAY[1]]), table([ESSAY[2]])]), True),
        (table(["Part", "Text"], ["A", ESSAY[1]], first="<w:trPr><w:tblHeader/></w:trPr>"), False),
        (table(*[["Alder", "11", "The road there is closed to lorries."]] * 3), False),
    ],
    ids=["frame", "labels", "nested", "header row", "grid"],
)
def test_a_table_is_read_if_it_only_places_text(framed, is_read):
    assert prose(p(ESSAY[0]) + framed) == (ESSAY if is_read else ESSAY[:1])


@pytest.mark.parametrize("width", [45, 60, 72])
def test_lines_that_were_each_ended_with_enter(width):
    lines = [line for text in ESSAY for line in [*textwrap.wrap(text, width), ""]]
    assert prose("".join(map(p, lines))) == ESSAY


def test_lines_with_no_stop_are_kept_and_kept_apart():
    body = (
        p("The tide came in") + p("We ran", "<w:r><w:br/></w:r>", "The dog swam") + p("It ended.")
    )
    found = paragraphs_in(zipped(word_parts(body)), "a.docx")
    assert found == [["The tide came in"], ["We ran", "The dog swam"], ["It ended."]]


def test_lists_by_numbering_and_by_hand():
    levels = "".join(
        f'<w:lvl w:ilvl="{index}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for index, (form, text) in enumerate([("decimal", "%1."), ("bullet", "o"), ("bullet", " ")])
    )
    numbering = f"""<w:abstractNum w:abstractNumId="5">{levels}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="5"/></w:num>"""
    listed = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr>'
    body = "".join(p("Row", style=listed.format(n)) for n in range(3)) + p("- Row") + p("2) Row")
    found = [(b.text, b.depth, b.numbered, b.continues) for b in blocks(body, numbering=numbering)]
    assert found == [
        ("Row", 1, True, False),
        ("Row", 2, False, False),
        ("Row", 3, False, True),
        ("Row", 1, False, False),
        ("Row", 1, True, False),
    ]


def test_what_is_left_out_has_its_reason():
    entry = "Orr, P. (2004). Tides of the north. Leith: Firth Books."
    body = p(ESSAY[0]) + PROMPT.format("", p("Type here.")) + p("References") + p(entry)
    found = blocks(body, footnotes=f"<w:footnote>{p('See the chart.')}</w:footnote>")
    assert [(block.text, block.why_left_out) for block in found[1:]] == [
        ("Type here.", "a prompt that was not filled in"),
        ("References", "a heading"),
        (entry, "a reference"),
        ("See the chart.", "a footnote"),
    ]


def test_a_section_about_references_is_prose():
    assert prose(p("References", style='<w:pStyle w:val="Heading2"/>') + p(ESSAY[0])) == ESSAY[:1]


def test_an_embedded_file_is_announced():
    with pytest.warns(SegueWarning, match="left out an embedded file"):
        assert prose("<w:altChunk/>" + p(ESSAY[0])) == ESSAY[:1]


def test_code_between_the_paragraphs_of_an_item_lies_in_its_list():
    number, code, more = (
        f'<w:pStyle w:val="{name}"/>' for name in ("ListNumber", "SourceCode", "ListContinue")
    )
    listing = p("if wet:", "<w:r><w:br/></w:r>", "  wait()", style=code)
    found = blocks(p("Run this:", style=number) + listing + p("It waits.", style=more))
    assert [(b.text, b.depth, b.numbered, b.continues) for b in found] == [
        ("Run this:", 1, True, False),
        ("if wet:\n  wait()", 1, False, False),
        ("It waits.", 1, True, True),
    ]
