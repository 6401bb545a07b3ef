import pytest

from segue.reading.line_breaks import runs_on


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
