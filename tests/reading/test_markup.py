import pytest

from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from segue.reading.record import Record


@pytest.mark.parametrize("markup", ["auto", "plain", "markdown"])
@pytest.mark.parametrize("end", ["_x000D_\n", "_x000D_", "_x000d__x000a_"])
def test_a_line_end_as_excel_escapes_it_is_one(markup, end):
    sentences = ["Tom planted a tree.", "It grew.", "He made jam."]
    text = "{0}{end}{1}{end}{end}{2}{end}".format(*sentences, end=end)
    document = segment(Record(text=text, markup=markup), ENGLISH)
    assert list(document.texts) == sentences
    assert [text[own.start : own.end] for own in document.sentences] == sentences
    assert len({(own.block, own.paragraph) for own in document.sentences}) == 2


def test_the_escape_stays_where_it_is_quoted_as_code():
    [sentence] = segment(Record(text="Excel writes `_x000D_` there."), ENGLISH).texts
    assert "_x000D_" in sentence
