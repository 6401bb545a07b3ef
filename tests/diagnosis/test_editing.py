import textwrap
from collections import Counter

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.drafts import draft_of
from tests.texts import BEES, BRIDGE

STYLED = ["**Bold from the start.**", "It has [a link](http://a.b/c).", "`code` comes *first*."]


def moved(text, start, place, joins_next=False, length=1, markup="auto"):
    fix = draft_of(text, markup).editor.move("", start, start + length, place, joins_next)
    return fix and fix.apply(text)


def without(text, index, markup="auto"):
    fix = draft_of(text, markup).editor.deletion("", index, index + 1)
    return fix and fix.apply(text)


@pytest.mark.parametrize(
    ("text", "move", "expected"),
    [
        ("# T\n\nOne.  Two. Three.\n", (0, 3), "# T\n\nTwo. Three. One.\n"),
        ("One.\r\nTwo.\r\nThree.", (2, 0, True), "Three.\r\nOne.\r\nTwo."),
        ("One. Two.\n\nThree. Four.", (3, 2, False), "One. Two. Four.\n\nThree."),
        ("One. Two.\n\nThree. Four.", (0, 2, True), "Two.\n\nOne. Three. Four."),
        ("# T\n\nOne.\n\nTwo. Three.\n\nFour.\n", (0, 3), "# T\n\nTwo. Three.\n\nOne.\n\nFour.\n"),
        ("**One.** Two. Three.", (0, 2), "Two. **One.** Three."),
        ("> One. Two.\n> Three. Four.", (0, 3), "> Two.\n> Three. One. Four."),
        ("**One. Two.** Three. Four.", (1, 4), None),
        ("**One. Two.** Three. Four.", (3, 1), None),
        ('She said "Go. Now." Then she left. We went.', (1, 4), None),
        ("One is here. Two is here. Three has no stop", (2, 1), None),
    ],
)
def test_a_move_keeps_the_layout_or_is_not_offered(text, move, expected):
    assert moved(text, *move) == expected


def test_a_paragraph_of_a_web_page_moves_with_its_tags():
    page = "<h1>T</h1>\n<p>One.</p>\n<p>Two <b>now</b>. Three.</p>\n<p>Four.</p>"
    assert moved(page, 1, 4, length=2, markup="html") == (
        "<h1>T</h1>\n<p>One.</p>\n<p>Four.</p>\n<p>Two <b>now</b>. Three.</p>"
    )
    assert moved("<p>One. Two. Three <b>now.</b></p>", 2, 1, markup="html") is None


@pytest.mark.parametrize(
    ("text", "index", "expected"),
    [
        ("One. Two.\nThree.", 1, "One.\nThree."),
        ("One.\nTwo. Three.", 1, "One.\nThree."),
        ("# T\n\nOne.\n\n## U\n\nTwo.\n", 0, "# T\n\n## U\n\nTwo.\n"),
        ("# T\n\nOne.\n\n## U\n\nTwo.\n", 1, "# T\n\nOne.\n\n## U\n"),
        ("\ufeffOne.\n\n## U\n\nTwo.\n", 0, "\ufeff## U\n\nTwo.\n"),
        ("Do:\n\n- One.\n- Two.\n- Three.\n", 2, "Do:\n\n- One.\n- Three.\n"),
        ("Do:\n\n- One.\n- Two.\n  - Its part.\n", 2, None),
        ("One.\n\n<!-- keep -->\n\nTwo.\n\nThree.", 1, "One.\n\n<!-- keep -->\n\nThree."),
    ],
)
def test_a_deletion_takes_one_gap_along(text, index, expected):
    assert without(text, index) == expected


def test_a_break_uses_the_files_own_line_ends():
    text = "# T\r\n\r\nOne. Two."
    assert draft_of(text).editor.paragraph_break("", 1).apply(text) == "# T\r\n\r\nOne.\r\n\r\nTwo."
    assert draft_of("- One. Two.").editor.paragraph_break("", 1) is None


@st.composite
def sources(draw):
    sentences = st.lists(st.sampled_from(BRIDGE + BEES + STYLED), min_size=1, max_size=4)
    between = st.sampled_from(["", "", "", "## Part\n\n", "```\ncode\n```\n\n", "- An item.\n\n"])
    width = draw(st.sampled_from([45, 999]))
    parts = [
        draw(between) + textwrap.fill(" ".join(own), width, break_long_words=False)
        for own in draw(st.lists(sentences, min_size=2, max_size=4))
    ]
    text = draw(st.sampled_from(["", "\ufeff"])) + "# Title\n\n" + "\n\n".join(parts) + "\n"
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def other_blocks(draft):
    return [(block.kind, block.text) for block in draft.document.blocks if not block.is_prose]


@settings(max_examples=150)
@given(sources(), st.data())
def test_any_move_gives_the_promised_order_and_can_be_undone(text, data):
    draft = draft_of(text)
    index = data.draw(st.integers(0, draft.n - 1))
    unit = data.draw(st.sampled_from([range(index, index + 1), draft.paragraphs[index]]))
    stretch = draft.stretches[index]
    place = data.draw(st.integers(stretch.start, stretch.stop))
    assume(place < unit.start or place > unit.stop)
    joins_next = place == stretch.start or (place < stretch.stop and data.draw(st.booleans()))
    fix = draft.editor.move("", unit.start, unit.stop, place, joins_next)
    result, texts = fix.apply(text), draft.document.texts
    order = sorted(range(draft.n), key=lambda other: place - 0.5 if other in unit else other)
    after = draft_of(result)
    # A sentence that starts with code in lower case is not always told from the one before.
    assert " ".join(after.document.texts) == " ".join(texts[other] for other in order)
    assert other_blocks(after) == other_blocks(draft)
    assert Counter("".join(result.split())) == Counter("".join(text.split()))
    assert fix.undoing(text).apply(result) == text


@settings(max_examples=80)
@given(sources(), st.data())
def test_a_deletion_takes_nothing_else(text, data):
    draft = draft_of(text)
    index = data.draw(st.integers(0, draft.n - 1))
    assume(not draft.in_list[index])
    after = draft_of(draft.editor.deletion("", index, index + 1).apply(text))
    texts = draft.document.texts
    assert " ".join(after.document.texts) == " ".join(texts[:index] + texts[index + 1 :])
    assert other_blocks(after) == other_blocks(draft)
