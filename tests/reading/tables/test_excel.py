import pytest

from tests.ooxml import STRICT, TRANSITIONAL, sheet_parts, zipped
from tests.saving import ESSAY, csv_of, records, xlsx_of


def inline(text, place=""):
    return f'<c t="inlineStr" {place and f"r={place!r}"}><is><t>{text}</t></is></c>'


def read_cell(cell, **parts):
    rows = f"<row>{inline('text')}{inline('x')}</row><row>{inline('It rained.')}{cell}</row>"
    (record,) = records(zipped(sheet_parts(rows, **parts)), "a.xlsx")
    return record.fields.get("x")


@pytest.mark.parametrize("form", [TRANSITIONAL, STRICT])
@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        ("<t>a_x000D__x000a_b_x0009_c</t>", "a\r\nb\tc"),
        ("<t>a_x005F_x000A_b</t>", "a_x000A_b"),
        ("<t>_xD83D__xDE00_ _xD83D_ _x12_</t>", "\U0001f600 \ufffd _x12_"),
        ("<r><t>bo</t></r><r><rPr><b/></rPr><t>ld</t></r><rPh><t>sound</t></rPh>", "bold"),
    ],
)
def test_strings(form, saved, shown):
    assert read_cell('<c t="s"><v>0</v></c>', strings=f"<si>{saved}</si>", form=form) == shown
    assert read_cell(f'<c t="inlineStr"><is>{saved}</is></c>', form=form) == shown


STYLES = """<numFmts><numFmt numFmtId="164" formatCode="d.m.yyyy hh:mm"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/>
    <xf numFmtId="2"/></cellXfs>"""


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ('<c t="str"><f>A1</f><v>one_x000A_two</v></c>', "one\ntwo"),
        ('<c s="3"><v>4.5</v></c>', 4.5),
        ("<c><v>7.0</v></c>", 7),
        ("<c><v>12345678901234567</v></c>", 12345678901234567),
        ('<c t="b"><v>0</v></c>', False),
        ('<c s="1"><v>36526</v></c>', "2000-01-01"),
        ('<c s="2"><v>36526.75</v></c>', "2000-01-01T18:00:00"),
        ('<c s="1"><v>1e12</v></c>', 10**12),
        ('<c t="d"><v>2000-01-01T00:00:00</v></c>', "2000-01-01"),
        ('<c s="1"/>', None),
    ],
)
def test_values(cell, value):
    assert read_cell(cell, styles=STYLES) == value


def test_dates_counted_from_1904():
    settings = '<workbookPr date1904="true"/>'
    assert read_cell('<c s="1"><v>366</v></c>', styles=STYLES, settings=settings) == "1905-01-01"


def test_a_far_off_cell_adds_one_field_and_no_more():
    header = f"<row>{inline('text')}{inline('x', 'XFD1')}</row>"
    rows = f'<row r="1048576">{inline(ESSAY[0])}{inline("far", "XFD1048576")}</row>'
    (record,) = records(zipped(sheet_parts(header + rows)), "a.xlsx")
    assert (record.id, record.fields) == ("a.xlsx:1048576", {"text": ESSAY[0], "x": "far"})
    (record,) = records(csv_of([["text", *[""] * 16_382, "x"], [ESSAY[0]]]), "a.csv")
    assert record.fields == {"text": ESSAY[0]}


def test_a_remark_beyond_the_header_is_no_fault():
    (record,) = records(xlsx_of(One=[["text"], [ESSAY[0], None, "late"]]), "a.xlsx")
    assert record.fields == {"text": ESSAY[0], "column 3": "late"}
