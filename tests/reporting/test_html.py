"""The report's figures and names, as plain values."""

import pytest

import segue
from segue.core.results import Move
from segue.reporting.html.figures import (
    before_and_after,
    histogram,
    link_bars,
    out_of_place,
)
from segue.reporting.html.places import Locator
from segue.reporting.html.report import shared_folder
from segue.reporting.html.templating import as_sentence
from segue.reporting.html.text import order_lines
from segue.reporting.html.threads import Thread, map_rows, threads_of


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


def test_a_thread_is_held_dropped_and_taken_up_again():
    bee = Thread("bee", [(sentence, (0, 3)) for sentence in (2, 3, 4, 7)])
    rows = map_rows([bee], [[0, 1], [2, 3], [4], [5, 6], [7], [8]])
    assert [row.cells[0] for row in rows] == [
        ([], "", ""),
        ([2, 3], "", "held"),
        ([4], "held", "dropped"),
        ([], "dropped", "dropped"),
        ([7], "dropped", ""),
        ([], "", ""),
    ]


def test_a_thread_has_a_whole_name_and_is_no_date(grid_model):
    text = "Ana Reyes sells milk. She drives the milk to town on Monday. Reyes rests on Monday."
    document = grid_model.explain(text).document
    assert threads_of(document) == [
        ("Ana Reyes", [(0, (0, 9)), (2, (0, 5))]),
        ("milk", [(0, (16, 20)), (1, (15, 19))]),
    ]


@pytest.mark.parametrize(
    ("marked", "name", "quote"),
    [
        ("# [Two] ways", "a heading", ("", "Two", " ways")),
        ("| Logs | [90 days] |", "a table", ("Logs | ", "90 days", "")),
        ("or [9]", "sentence 1", ("Wait 9 or ", "9", " days.")),
        ("[Then go.]", "sentence 2", ("", "Then go.", "")),
    ],
)
def test_a_span_is_quoted_where_it_lies(marked, name, quote):
    text = (
        "# Two ways\n\nWait **9** or 9 days. Then go.\n\n| A | B |\n|--|--|\n| Logs | 90 days |\n"
    )
    at = text.index(marked.replace("[", "").replace("]", ""))
    span = at + marked.index("["), at + marked.index("]") - 1
    place = Locator(segue.load("fast").explain(text), text).place(span)
    assert (place.name, place.quote) == (name, quote)


@pytest.mark.parametrize(
    "message", ['It repeats "Go home."', 'It repeats "Go..."', "Why?", "回家。"]
)
def test_a_message_gets_no_second_stop(message):
    assert as_sentence(message) == message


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
