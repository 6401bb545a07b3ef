"""A Word or PDF file as Markdown keeps its notes, references and links, and reads the same."""

from hypothesis import given
from hypothesis import strategies as st

from segue.core.blocks import Block
from segue.reading.documents.prose import record_of_blocks
from segue.reading.editable import editable
from segue.reading.markup import blocks_of
from segue.reading.record import ReadOptions, Record
from tests.ooxml import TRANSITIONAL, links, word_parts, zipped
from tests.saving import ESSAY, new_pdf, paragraphs_in, records

ENTRY = "Reyes, A. (2019). Milk roads. Journal of Dairy Transport, 4, 11-19."


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def link(text, number):
    space = TRANSITIONAL.format("officeDocument", "relationships")
    return f'<w:hyperlink xmlns:r="{space}" r:id="r{number}">{run(text)}</w:hyperlink>'


def field(instruction, result):
    sign = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    asked = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return sign("begin") + asked + sign("separate") + run(result) + sign("end")


def as_markdown(data, name):
    (record,) = records(data, name)
    markdown = editable(record)
    assert paragraphs_in(markdown.encode(), "a.md") == paragraphs_in(data, name)
    return markdown


def test_a_word_file():
    footnote, endnote = (
        f'<w:r><w:{kind}noteReference w:id="7"/></w:r>' for kind in ("foot", "end")
    )
    cells = [[run("Route"), run("Miles")], [link("Ferry", 1), run("11")]]
    rows = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in cells)
    body = [
        paragraph(
            run("It fell."),
            endnote,
            run(" It fell."),
            footnote,
            run(" See "),
            link("the map", 1),
            run("."),
        ),
        paragraph(
            run("# of visitors rose, as "),
            field('HYPERLINK "https://b.example/x y"', "we said"),
            run("."),
        ),
        paragraph(run("- Take the "), link("detour", 1), run(".")),
        paragraph(run("Figure 1. The bridge &amp; its piers.")),
        f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>",
        paragraph(run("References", "<w:b/>")),
        paragraph(run(ENTRY)),
    ]
    source = paragraph(run("From "), link("a survey", 0))
    notes = {
        "footnotes": f'<w:footnote w:id="7">{source}</w:footnote>',
        "endnotes": f'<w:endnote w:id="7">{paragraph(run("In 2019."))}</w:endnote>',
    }
    parts = word_parts("".join(body), **notes)
    targets = [("footnotes", "footnotes.xml"), ("hyperlink", "https://a.example/")]
    parts["word/_rels/document.xml.rels"] = links(
        TRANSITIONAL, *targets, ("endnotes", "endnotes.xml")
    )
    parts["word/_rels/footnotes.xml.rels"] = links(
        TRANSITIONAL, ("hyperlink", "https://c.example/")
    )
    assert as_markdown(zipped(parts), "a.docx").split("\n\n") == [
        "It fell.[^1] It fell.[^2] See [the map](https://a.example/).",
        r"\# of visitors rose, as [we said](https://b.example/x%20y).",
        "-   Take the [detour](https://a.example/).",
        "<figure>\nFigure 1. The bridge &amp; its piers.\n</figure>",
        "| Route | Miles |\n| --- | --- |\n| [Ferry](https://a.example/) | 11 |",
        "# References",
        ENTRY,
        "[^1]: In 2019.",
        "[^2]: From [a survey](https://c.example/)",
    ]


def test_a_pdf_file():
    pdf = new_pdf()
    pdf.write_html(
        f'<p>{ESSAY[0]}<sup>1</sup> See <a href="https://a.example/">the county map of all the '
        f"roads that are closed to milk lorries until the autumn</a> first.<sup>2</sup></p>"
        f"<p>{ESSAY[2]}</p>"
    )
    pdf.set_y(250)
    pdf.set_font(size=8)
    pdf.multi_cell(0, 4, "1 The inspector said so.\n2 It is new.")
    paragraphs = as_markdown(bytes(pdf.output()), "a.pdf").split("\n\n")
    assert paragraphs == [
        f"{ESSAY[0]}[^1] See [the county map of all the roads that are closed to milk lorries "
        "until the autumn](https://a.example/) first.[^2]",
        ESSAY[2],
        "[^1]: The inspector said so.",
        "[^2]: It is new.",
    ]


def test_a_pdf_whose_notes_are_set_like_its_body():
    pdf = new_pdf()
    pdf.write_html(f"<p>{ESSAY[0]}<sup>1</sup></p><p>{ESSAY[2]}</p><p><sup>1</sup> It is new.</p>")
    markdown = editable(records(bytes(pdf.output()), "a.pdf")[0])
    assert markdown == f"{ESSAY[0]}[^1]\n\n{ESSAY[2]}\n\n[^1]: It is new."


@given(st.lists(st.sampled_from([*"#*_`<>[]()-+|\\", "1.", "b", "of"]), max_size=8))
def test_signs_in_the_prose_do_not_become_markup(signs):
    text = " ".join(f"{' '.join(signs)} x{''.join(signs)} rose.".split())
    markdown = editable(record_of_blocks([Block(text)], "a", ReadOptions()))
    read = blocks_of(Record(text=markdown, markup="markdown"))
    assert [(block.kind, block.text) for block in read] == [("paragraph", text)]
