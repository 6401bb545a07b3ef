"""The report: its figures as numbers, and the file in real Chromium."""

import json
import re

import pytest

from segue.core.document import Document, Mention, Role, Sentence
from segue.core.results import Move
from segue.reporting.html.figures import before_and_after, grid_panels, histogram, link_bars
from tests.browser import chromium, fits_a_phone, watched_page
from tests.saving import paragraphs_in
from tests.texts import ALL, BEES

SCRAMBLED = [BEES[index] for index in (4, 1, 5, 2, 0, 3)]
HOSTILE = '"><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7 * 7 }}'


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


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def report(browser, cli, tmp_path):
    """Opens the report on some records, and gives it with their rows from `explain`."""
    source, file = tmp_path / "texts.jsonl", tmp_path / "report.html"
    with watched_page(browser, file.as_uri()) as page:

        def open_report(*records):
            source.write_text("\n".join(map(json.dumps, records)))
            cli("explain", source, "-m", "grid", "-f", "html", "-o", file)
            page.goto(file.as_uri())
            return page, cli("explain", source, "-m", "grid", "-f", "jsonl").rows

        yield open_report


def test_one_text(report):
    page, (row,) = report({"id": "bees", "sentences": SCRAMBLED})
    weak = [(index, link) for index, link in enumerate(row["links"]) if link["weak"]]
    assert weak and row["moves"]
    assert page.locator(".score").inner_text() == f"{row['score']:.2f}"
    assert page.locator(".sentence bdi").all_inner_texts() == SCRAMBLED
    for note, (index, link) in zip(page.get_by_role("note").all(), weak, strict=True):
        assert f"Weak link, {index + 1} → {index + 2}" in note.text_content()
        assert note.locator("span").all_text_contents() == link["reasons"]
    after = page.locator(".move").first.locator(".sides > div").last.locator("li > b")
    order = "".join(str(index + 1) for index in Move(**row["moves"][0]).apply(6))
    assert "".join(after.all_inner_texts()) in order
    assert page.locator(".plot a").count() == 5
    assert page.get_by_role("img", name=re.compile(r"^queen: S in 2, \w in 5$")).count() == 1
    assert page.locator("#overview").count() == 0

    page.locator(".plot a.weak").first.press("Enter")
    assert page.locator(":target bdi").inner_text() == SCRAMBLED[weak[0][0] + 1]
    printed = [text for paragraph in paragraphs_in(page.pdf(), "a.pdf") for text in paragraph]
    assert "honeybee colony" in " ".join(printed)
    assert fits_a_phone(page)


def test_several_texts_get_an_overview_that_sorts_by_keyboard(report):
    records = [
        {"id": f"text {n}", "sentences": text} for n, text in enumerate([*ALL, SCRAMBLED], 8)
    ]
    page, rows = report({"id": "short", "text": "One."}, *records, {"id": "bad", "text": 3})
    ranked = [row["id"] for row in sorted(rows[1:-1], key=lambda row: row["score"])]
    names = page.locator("tbody th")
    for expected in (ranked, ranked[::-1]):
        page.get_by_role("button", name="Score").press("Enter")
        assert names.all_inner_texts() == [*expected, "short", "bad"]
    page.get_by_role("button", name="Text").press("Space")
    assert names.all_inner_texts() == ["bad", "short", *(f"text {n}" for n in range(8, 13))]
    assert sum(int(count or 0) for count in page.locator(".histogram b").all_inner_texts()) == 5
    page.get_by_role("link", name="bad").press("Enter")
    assert "must be a string" in page.locator(":target").text_content()
    assert fits_a_phone(page)


def test_texts_and_ids_stay_text(report):
    sentences = [f"{HOSTILE} {sentence}" for sentence in SCRAMBLED]
    page, _ = report({"id": HOSTILE, "sentences": sentences}, {"id": "\x1b\ud800é", HOSTILE: 1})
    assert page.locator("tbody th").all_inner_texts() == [HOSTILE, r"\x1b\ud800é"]
    assert page.locator(".sentence bdi").all_text_contents() == sentences
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
