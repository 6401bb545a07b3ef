import pytest

from segue.reading.line_breaks import runs_on
from tests.saving import csv_of, paragraphs_in


@pytest.mark.parametrize(
    ("above", "below", "expected"),
    [
        ("The ferry left late", "because of the fog.", True),
        ("We sailed on to", "Bergen that night.", True),
        ("When the fog lifted at last,", "Ann went on deck.", True),
        ("The ferry was late", "The food was cold", False),
        ("The ferry was late.", "nobody minded.", False),
        ("The ferry came in", "We went ashore.", False),
        ("Dear Ann,", "The ferry was late.", False),
        ("Bring a coat and", "b) some food", False),
        ("Phones", "iPhones were banned.", False),
    ],
)
def test_whether_a_sentence_goes_on(above, below, expected):
    assert runs_on(above, below) == expected


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "sentences",
    [
        ["Next week we fly to|Oslo for the wedding of my oldest friend from school.", "It is far."],
        ["Clean rooms|", "Kind staff|", "Breakfast could be better"],
        ["The room was clean|", "We slept well.", "The staff helped us with all of our luggage."],
        ["In the hall of the old town museum we met Doctor|Ames, who showed us round the rooms."],
    ],
    ids=range(4),
)
def test_a_break_in_a_cell_drops_no_words_and_joins_no_sentences(sentences, end):
    cell = " ".join(sentences).replace("| ", end).replace("|", end)
    expected = [sentence.replace("|", " ").strip() for sentence in sentences]
    assert paragraphs_in(csv_of([["text"], [cell]]), "a.csv") == [expected]
