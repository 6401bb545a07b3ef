import pytest

from segue.core.errors import named


@pytest.mark.parametrize(
    ("name", "message", "said"),
    [
        ("a.csv:3", "a.csv:4: no text", "a.csv:4: no text"),
        ("stdin", "stdin is not text", "stdin is not text"),
        ("essay-7", "a.csv:4: no text", "essay-7: a.csv:4: no text"),
        (1, "1,200 sentences are too many", "1: 1,200 sentences are too many"),
        ("a", "a cell is too long", "a: a cell is too long"),
    ],
)
def test_a_message_names_its_record_once(name, message, said):
    assert named(name, message) == said
