"""PDFs from two typesetters, fpdf2 and Chromium."""

import html
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from fpdf import FPDF
from PIL import Image

from segue.core import limits
from segue.core.errors import SegueError, SegueWarning
from segue.reading.documents.pdf.spelling import as_typed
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
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(SegueError, match="over the limit"):
        records(as_pdf(ESSAY, height=60), "a.pdf")


def typeset(*lines):
    """Each line is its x and y in points, its text, and perhaps its size and style."""
    pdf = FPDF(unit="pt")
    pdf.add_page()
    for x, y, text, *face in lines:
        pdf.set_font("Times", "".join(face[1:]), face[0] if face else 11)
        pdf.text(x, y, text)
    return bytes(pdf.output())


def wrapped(text, top=200, leading=14, left=90):
    return [(left, top + n * leading, line) for n, line in enumerate(textwrap.wrap(text, 70))]


def prose(*lines):
    (record,) = records(typeset(*lines), "a.pdf")
    return [block.text for block in record.blocks if block.is_prose]


@pytest.mark.parametrize(
    ("initial", "rest", "opening"),
    [("S", "now fell.", "Snow fell."), ("A", "fter all.", "After all."), ("I", "ran.", "I ran.")],
)
@pytest.mark.parametrize(("size", "depth", "is_set_last"), [(20, 0, 0), (32, 1, 1), (50, 2, 0)])
def test_a_drop_cap_joins_its_word(initial, rest, opening, size, depth, is_set_last):
    lines = wrapped(f"{rest} {ESSAY[1]}")
    lines = [(x + 0.75 * size * (n <= depth), y, text) for n, (x, y, text) in enumerate(lines)]
    cap = (90, 200 + 14 * depth, initial, size)
    page = [*lines, cap] if is_set_last else [cap, *lines]
    assert prose(*wrapped(ESSAY[0], top=100), *page) == [ESSAY[0], f"{opening} {ESSAY[1]}"]


@pytest.mark.parametrize(("x", "size"), [(65, 11), (72, 8), (500, 9)])
@pytest.mark.parametrize("step", [1, 5])
@pytest.mark.parametrize("is_interleaved", [False, True])
def test_line_numbers_are_left_out(x, size, step, is_interleaved):
    text = f"12 of them stayed. {' '.join(ESSAY * 2)}"
    lines = wrapped(text, leading=22)
    numbers = [(x, y, str(n), size) for n, (_, y, _) in enumerate(lines, start=96) if n % step == 0]
    page = sorted(lines + numbers, key=lambda li: li[1::-1]) if is_interleaved else numbers + lines
    assert prose(*page) == [text]


@pytest.mark.parametrize(("x", "size"), [(66, 11), (73, 9), (500, 9)])
@pytest.mark.parametrize("paragraphs", [2, 3])
def test_a_short_page_numbers_only_a_line_or_two(x, size, paragraphs):
    lines = wrapped(text := " ".join(ESSAY[:paragraphs]), leading=22)
    numbers = [(x, y, str(n), size) for n, (_, y, _) in enumerate(lines, start=101) if n % 5 == 0]
    assert 0 < len(numbers) < 3
    page = sorted(lines + numbers, key=lambda li: li[1::-1])
    assert prose(*page, (300, 800, "7")) == [text]


@pytest.mark.parametrize(("count", "width", "shift"), [(2, 45, 0), (2, 45, 8), (3, 28, 0)])
def test_columns_that_are_drawn_row_by_row(count, width, shift):
    lines = textwrap.wrap(text := " ".join(ESSAY), width)
    height = -(-len(lines) // count)
    placed = [
        (60 + n // height * 480 / count, 200 + n % height * 14 + n // height * shift, line)
        for n, line in enumerate(lines)
    ]
    title = (150, 150, "The bridge at Alder Creek and its bees", 16, "B")
    assert " ".join(prose(title, *sorted(placed, key=lambda li: li[1::-1]))) == text


def test_a_table_of_two_columns_is_no_prose():
    cells = [(x, 300 + 14 * n, f"Span {n} of the old bridge") for n in range(5) for x in (90, 300)]
    assert prose(*wrapped(ESSAY[0]), *cells) == [ESSAY[0]]


def test_the_front_and_back_of_a_paper():
    found = prose(
        (150, 60, "Cracks in old bridges", 18, "B"),
        (170, 90, "Ada Quill, Ben van Oort and Cy Marsh"),
        (130, 104, "School of Engineering, University of Tarn, Tarn."),
        (190, 118, "quill@example.org"),
        *wrapped(f"Abstract. {ESSAY[0]}", top=150),
        (90, 240, "Works Cited"),
        (90, 265, "Orr, Pia. Stone Arches and Their Faults, with Some Notes on Floods."),
        (110, 279, "Firth Books, 2004."),
        (90, 320, "Appendix", 13, "B"),
        *wrapped(ESSAY[1], top=345),
        (90, 440, "[1] P. Orr, Stone Arches. Leith: Firth Books, 2004."),
    )
    assert found == ESSAY[:2]


def test_names_that_open_the_prose_are_no_byline():
    lines = ["In May 1990 Ada Quill and Ben Oort of the University of", "Tarn found the cracks."]
    title = (150, 60, "Cracks", 18, "B")
    assert prose(title, (90, 90, lines[0]), (90, 104, lines[1])) == [" ".join(lines)]


@pytest.mark.parametrize(
    ("start", "end", "word"),
    [
        ("so", "lid", "solid"),
        ("high", "way", "highway"),
        ("neigh", "bouring", "neighbouring"),
        ("labour", "intensive", "labour-intensive"),
        ("water", "resistant", "water-resistant"),
        ("pre", "tokenized", "pretokenized"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(start, end, word):
    lines = (90, 90, f"It was one of the most {start}-"), (90, 104, f"{end} things in the town.")
    assert prose(*lines) == [f"It was one of the most {word} things in the town."]


@pytest.mark.parametrize("codes", ["\x1b\x1c\x1d\x1e", "\x0b\x0c\x0e\x0f", "\x01\x04\x05\x06"])
def test_ligatures_with_no_letters(codes):
    text = "The staff of the office found a flaw in the first of the files."
    coded = text
    for letters, code in zip(["ffi", "ff", "fi", "fl"], codes[-1] + codes, strict=False):
        coded = coded.replace(letters, code)
    assert prose((90, 90, coded)) == [text]


def test_ligatures_as_other_letters():
    texts = [
        "The na\u019fon got a le\u01a9er, and the \uf001rst was \ufb02at.",
        "The \u014cta river.",
    ]
    assert as_typed(texts) == ["The nation got a letter, and the first was flat.", texts[1]]


def test_blocks():
    page = typeset(
        (90, 60, "Cracks", 18, "B"),
        *wrapped(ESSAY[0], top=90),
        (90, 170, "Ways round", 13, "B"),
        (90, 195, "Drivers have a choice:"),
        (100, 215, "1. Take the road through the hills, which is long and"),
        (112, 229, "often icy."),
        (124, 243, "- Fill the tank first."),
        (100, 257, "2. Wait for the ferry."),
        (200, 285, "t = 2 d / v"),
        (90, 315, "Most of them wait."),
    )
    assert [(b.kind, b.level or b.depth, b.text) for b in records(page, "a.pdf")[0].blocks] == [
        ("heading", 1, "Cracks"),
        ("paragraph", 0, ESSAY[0]),
        ("heading", 2, "Ways round"),
        ("paragraph", 0, "Drivers have a choice:"),
        ("item", 1, "Take the road through the hills, which is long and often icy."),
        ("item", 2, "Fill the tank first."),
        ("item", 1, "Wait for the ferry."),
        ("math", 0, "t = 2 d / v"),
        ("paragraph", 0, "Most of them wait."),
    ]


def test_threads_read_at_once():
    files = [as_pdf([text]) for text in ESSAY]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda data: records(data, "a.pdf")[0].blocks[1].text, files)) == ESSAY
