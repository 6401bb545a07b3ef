"""PDFs from two typesetters, fpdf2 and Chromium."""

import html

import pytest
from fpdf import FPDF
from PIL import Image

from segue.core.errors import SegueError, SegueWarning
from segue.reading.documents import pdf as pdf_reader
from tests.browser import chromium
from tests.saving import ESSAY, PARAGRAPHS, as_pdf, new_pdf, paragraphs_in, records
from tests.texts import BRIDGE


@pytest.fixture(scope="module")
def printed():
    with chromium() as browser:
        page = browser.new_page()

        def print_page(body, style, **paper):
            page.set_content(f"<html lang=en><style>{style}</style>{body}")
            return page.pdf(
                display_header_footer=True,
                header_template="<div style='font: 16px serif'>A. Writer. Term paper.</div>",
                footer_template="<div style='font: 16px serif' class=pageNumber></div>",
                margin=dict.fromkeys(["top", "bottom", "left", "right"], "2.2cm"),
                **paper,
            )

        yield print_page


@pytest.mark.parametrize("height", [297, 90])
@pytest.mark.parametrize("indent", [False, True])
@pytest.mark.parametrize(("align", "leading"), [("J", 5), ("L", 8)])
def test_paragraphs_survive_any_setting(height, indent, align, leading):
    # The third paragraph fills its last line, so at a page's end only an indent shows its end.
    count = 2 if height < 297 and not indent else 3
    data = as_pdf(ESSAY[:count] * 3, height, indent, align, leading)
    assert paragraphs_in(data, "a.pdf") == PARAGRAPHS[:count] * 3


@pytest.mark.parametrize(
    "style",
    [
        "",
        "p { margin: 0; text-indent: 2em; line-height: 2 }",
        "p { margin: 0; text-indent: 1em; text-align: justify } body { columns: 2 }",
        "body { font-family: monospace } pre { display: none }",
    ],
    ids=["plain", "double-spaced", "two columns", "typewriter"],
)
@pytest.mark.parametrize("height", ["29cm", "11cm"])
def test_a_printed_page_gives_its_prose_alone(printed, style, height):
    first, second, third = (html.escape(text) for text in ESSAY)
    body = f"""<h1>Why was the bridge closed?</h1>
        <p>{first.replace("in it.", "in it.<sup>1</sup>")}</p>
        <table width=100% style="break-inside: avoid">
            <tr><td>Town<td>Miles<td>Wet. <tr><td>Alder<td>11<td>Yes.</table>
        <h4>What comes next?</h4><p>{second}</p><pre>print("Code is not prose.")</pre>
        <div>Figure 1: This shows the bridge.</div><br><p>{third}</p>
        <br><small><sup>1</sup> A footnote is left out. All of it.</small>"""
    assert paragraphs_in(printed(body, style, width="21cm", height=height), "a.pdf") == PARAGRAPHS


def test_a_sentence_runs_on_past_a_footnote_and_a_page_break():
    pdf = new_pdf()
    pdf.text(10, 30, "The old bridge at Alder Creek, which carries the only road to the dairy, was")
    pdf.text(10, 35, "closed on Monday, as the county has now told its farmers, after an in-")
    with pdf.local_context(font_size_pt=8):
        pdf.text(10, 260, "1 See the county's report. It is long.")
    with pdf.rotation(90, 5, 200):
        pdf.text(5, 200, "Draft. Do not cite.")
    pdf.add_page()
    pdf.text(10, 30, "spector found cracks in it. Nobody was hurt.")
    assert paragraphs_in(bytes(pdf.output()), "a.pdf") == [
        [
            "The old bridge at Alder Creek, which carries the only road to the dairy, was closed "
            "on Monday, as the county has now told its farmers, after an inspector found cracks "
            "in it.",
            "Nobody was hurt.",
        ]
    ]


def test_contents_and_the_accents_of_tex():
    pdf = new_pdf()
    pdf.multi_cell(0, 5, "1 The bridge . . . . . . . . 4\nZo¨e runs the caf´e.")
    assert paragraphs_in(bytes(pdf.output()), "a.pdf") == [["Zoë runs the café."]]


def test_list_items_are_sentences(printed):
    body = f"<p>{ESSAY[0]} Drivers can:<ol><li>Take the detour<li>Wait for the ferry</ol>"
    found = paragraphs_in(printed(body, ""), "a.pdf")
    assert found == [[*BRIDGE[:3], "Drivers can:", "Take the detour", "Wait for the ferry"]]


def scanned(pdf):
    pdf.add_page()
    pdf.image(Image.new("L", (20, 20)), w=150)
    return bytes(pdf.output())


def test_a_scan_is_refused_in_one_line(cli, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(scanned(FPDF()))
    result = cli("score", tmp_path / "scan.pdf", "-m", "overlap")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "no text layer" in result.stderr


def test_a_scanned_page_among_others_is_announced():
    pdf = new_pdf()
    pdf.multi_cell(0, 5, ESSAY[0])
    with pytest.warns(SegueWarning, match="left out 1 page"):
        assert paragraphs_in(scanned(pdf), "a.pdf") == PARAGRAPHS[:1]


def test_a_password_is_named():
    pdf = new_pdf()
    pdf.set_encryption("owner", "reader")
    with pytest.raises(SegueError, match="has a password"):
        records(bytes(pdf.output()), "a.pdf")


@pytest.mark.parametrize("limit", ["MAX_PDF_PAGES", "MAX_DOCUMENT_CHARACTERS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(pdf_reader, limit, 1)
    with pytest.raises(SegueError, match="over the limit"):
        records(as_pdf(ESSAY, height=60), "a.pdf")
