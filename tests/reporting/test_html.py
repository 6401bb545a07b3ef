"""The report's figures and names, as plain values."""

import pytest

from segue.core.document import Document, Mention, Role, Sentence
from segue.core.results import Move
from segue.reporting.html.figures import (
    before_and_after,
    grid_panels,
    histogram,
    link_bars,
    out_of_place,
)
from segue.reporting.html.report import shared_folder
from segue.reporting.html.text import order_lines


def test_a_long_texts_bars_keep_its_weakest_links():
    links = [{"score": 0.9, "weak": False} for _ in range(1200)]
    links[777] = {"score": 0.1, "weak": True}
    bars = link_bars(links)
    assert len(bars) == 120
    assert [(place, bar.link) for place, bar in enumerate(bars) if bar.is_weak] == [(77, 777)]


def test_a_far_move_shows_both_of_its_ends():
    assert before_and_after(Move(sentence=2, length=1, to=9, gain=0), 20) == [
        [1, 2, 3, None, 9, 10],
        [1, 3, None, 9, 2, 10],
    ]
    assert before_and_after(Move(sentence=2, length=2, to=0, gain=0), 4) == [
        [0, 1, 2, 3],
        [2, 3, 0, 1],
    ]


def test_each_panel_of_the_grid_has_its_own_entities():
    cast = {0: ("bee", Role.SUBJECT), 2: ("bee", Role.OTHER), 25: ("hive", Role.OBJECT)}
    sentences = [
        Sentence("", mentions=(Mention(0, 0, 1, cast[i][1], cast[i][0]),) if i in cast else ())
        for i in range(75)
    ]
    assert [(panel.start, panel.rows) for panel in grid_panels(Document(tuple(sentences)))] == [
        (0, [("bee", [(0, "S"), (2, "X")])]),
        (25, [("hive", [(0, "O")])]),
        (50, []),
    ]


def test_the_histogram_takes_both_ends_of_the_scale():
    assert histogram([0, 0.09, 0.1, 0.95, 1]) == [2, 1, 0, 0, 0, 0, 0, 0, 0, 2]


@pytest.mark.parametrize(
    ("order", "moved"), [([0, 1, 2], set()), ([3, 0, 1, 2], {3}), ([1, 2, 5, 3, 4, 0], {0, 5})]
)
def test_the_fewest_items_are_said_to_move(order, moved):
    assert out_of_place(order) == moved


def test_a_new_order_is_shown_around_what_moves():
    order = [0, 1, 2, 3, 11, 4, 5, 6, 7, 8, 9, 10]
    lines = order_lines(order, list(map(str, order)))
    assert [line and (line.words, line.is_moved) for line in lines] == [
        None,
        ("2", False),
        ("3", False),
        ("11", True),
        ("4", False),
        ("5", False),
        None,
    ]


def test_the_folder_that_names_are_shortened_by(tmp_path):
    for name in ("docs", "docs-old"):
        (tmp_path / name).mkdir()
    docs = str(tmp_path / "docs")
    assert shared_folder([docs + "/"]) == shared_folder([f"{docs}/a.md", f"{docs}/b/c.md"]) == docs
    assert shared_folder([docs, f"{docs}-old"]) == str(tmp_path)
    assert shared_folder([docs, "a.md"]) == shared_folder(["-"]) == shared_folder([]) == ""
