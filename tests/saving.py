"""One essay, and the files that people would save it as. Each writer returns the file's bytes."""

import csv
import html
import io
import json
import textwrap

from segue.annotation.annotator import segment
from segue.languages import get_language
from segue.reading.formats import read_stream
from segue.reading.record import ReadOptions
from tests.texts import BEES, BRIDGE

TITLE = "The bridge at Alder Creek"
CAFE = 'The café by the bridge, Zoë\'s, says "No milk, no custom" on its door.'
PARAGRAPHS = [BRIDGE[:3], [*BRIDGE[3:], CAFE], BEES]
SENTENCES = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]
ESSAY = [" ".join(paragraph) for paragraph in PARAGRAPHS]
PLAIN = "\n\n".join(ESSAY)


def records(data, name, **options):
    data = data.encode() if isinstance(data, str) else data
    return list(read_stream(io.BufferedReader(io.BytesIO(data)), name, ReadOptions(**options)))


def paragraphs_in(data, name, **options):
    """The sentences that Segue finds in a file of one text, by paragraph."""
    (record,) = records(data, name, **options)
    found = {}
    for sentence in segment(record, get_language("en")).sentences:
        found.setdefault(sentence.paragraph, []).append(sentence.text)
    return list(found.values())


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def as_txt(paragraphs):
    return "\n\n".join([TITLE, *(textwrap.fill(text, 70) for text in paragraphs)]).encode()


def as_md(paragraphs):
    return b"# " + as_txt(paragraphs)


def as_html(paragraphs):
    body = "".join(f"<p>{html.escape(text)}</p>\n" for text in paragraphs)
    return f"<!doctype html><title>{TITLE}</title><h1>{TITLE}</h1>{body}".encode()


def as_docx(paragraphs):
    import docx

    document = docx.Document()
    document.add_heading(TITLE, 0)
    for text in paragraphs:
        document.add_paragraph(text)
    return saved(document.save)


def new_pdf(height=297):
    from fpdf import FPDF

    class Paper(FPDF):
        def header(self):
            self.cell(text="A. Writer, term paper", new_x="LMARGIN", new_y="NEXT")
            self.ln(10)

        def footer(self):
            self.set_y(-12)
            self.cell(0, text=f"Page {self.page_no()}", align="C")

    pdf = Paper(format=(210, height))
    pdf.set_font("Times", size=11)
    pdf.add_page()
    return pdf


def as_pdf(paragraphs, height=297, indent=False, align="J", leading=5):
    pdf = new_pdf(height)
    with pdf.local_context(font_size_pt=16, font_style="B"):
        pdf.cell(h=12, text=TITLE, new_x="LMARGIN", new_y="NEXT")
    with pdf.text_columns(text_align=align, line_height=leading / pdf.font_size) as column:
        for text in paragraphs:
            spacing = {"first_line_indent": 8} if indent else {"bottom_margin": 4}
            with column.paragraph(**spacing) as paragraph:
                paragraph.write(text)
    return bytes(pdf.output())


def csv_of(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def xlsx_of(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def parquet_of(objects, **options):
    import pyarrow
    from pyarrow import parquet

    table = pyarrow.Table.from_pylist(objects)
    return saved(lambda file: parquet.write_table(table, file, **options))


def _rows(paragraphs):
    return [["id", "text"], ["essay", "\n\n".join(paragraphs)]]


def _objects(paragraphs):
    return [dict(zip(*_rows(paragraphs), strict=True))]


WRITERS = {
    "txt": as_txt,
    "md": as_md,
    "html": as_html,
    "docx": as_docx,
    "pdf": as_pdf,
    "csv": lambda paragraphs: csv_of(_rows(paragraphs)).encode(),
    "tsv": lambda paragraphs: csv_of(_rows(paragraphs), delimiter="\t").encode(),
    "xlsx": lambda paragraphs: xlsx_of(Essays=_rows(paragraphs)),
    "json": lambda paragraphs: json.dumps(_objects(paragraphs), indent=1).encode(),
    "jsonl": lambda paragraphs: json.dumps(_objects(paragraphs)[0], ensure_ascii=False).encode(),
    "parquet": lambda paragraphs: parquet_of(_objects(paragraphs)),
}
