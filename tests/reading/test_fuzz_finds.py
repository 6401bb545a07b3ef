"""What `scripts/fuzz.py` has found. The slow ones are long enough to hang if they come back."""

from tests.saving import paragraphs_in


def test_a_line_of_spaces_is_searched_once_for_signs_of_markdown():
    assert paragraphs_in(f"It rained.\n{' ' * 500_000}\nWe left.", "a.md") == [
        ["It rained."],
        ["We left."],
    ]
