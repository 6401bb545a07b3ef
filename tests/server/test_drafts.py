import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.annotation.sentences import split_text
from segue.languages import get_language
from segue.server.drafts import after_move
from tests.saving import SENTENCES


def split(text):
    return split_text(text, get_language("en"))


def moved(text, sentence, length, to):
    found = split(text)
    row = {"offsets": [(s.start, s.end) for s in found], "paragraphs": [s.paragraph for s in found]}
    return after_move(text, row, {"sentence": sentence, "length": length, "to": to, "gain": 0})


@pytest.mark.parametrize(
    ("text", "move", "expected"),
    [
        ("# T\n\nOne.  Two. Three.\n", (0, 1, 2), "# T\n\nTwo.  Three. One.\n"),
        ("One.\nTwo.\nThree.", (2, 1, 0), "Three.\nOne.\nTwo."),
        ("Do:\n1. One\n2. Two\n3. Three", (3, 1, 1), "Do:\n1. Three\n2. One\n3. Two"),
        ("One. Two.\n\n# H\n\nThree. Four.", (2, 1, 1), "One. Three. Two.\n\n# H\n\nFour."),
        ("One. Two.\n\nThree. Four.", (3, 1, 0), "Four. One. Two.\n\nThree."),
        ("One.\n\nTwo. Three.\n\nFour.", (0, 1, 2), "Two. Three.\n\nOne.\n\nFour."),
        ("- One\n- Two\n\nThree. Four.", (3, 1, 1), "- One\n- Four.\n- Two\n\nThree."),
    ],
)
def test_the_layout_stays(text, move, expected):
    assert moved(text, *move) == expected


@settings(max_examples=200)
@given(st.data(), st.sampled_from([45, 70, 999]))
def test_any_move_gives_the_same_sentences_in_the_moves_order(data, width):
    paragraphs = data.draw(
        st.lists(
            st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4), min_size=2, max_size=4
        )
    )
    gaps = [data.draw(st.sampled_from(["\n\n", "\n\n## Part\n\n"])) for _ in paragraphs]
    text = "".join(
        g + textwrap.fill(" ".join(p), width) for g, p in zip(gaps, paragraphs, strict=True)
    )
    sentences = [sentence.text for sentence in split(text)]
    length = data.draw(st.integers(1, min(3, len(sentences) - 1)))
    places = st.integers(0, len(sentences) - length)
    first, to = data.draw(st.lists(places, min_size=2, max_size=2, unique=True))
    block, rest = sentences[first : first + length], sentences[:first] + sentences[first + length :]
    result = moved(text, first, length, to)
    assert [sentence.text for sentence in split(result)] == rest[:to] + block + rest[to:]
    assert result.count("## Part") == text.count("## Part")
