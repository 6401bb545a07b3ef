"""The report's file, as its reader sees it."""

import json

import pytest
from playwright.sync_api import expect

from segue.core.results import Move
from segue.reporting.terminal import band, score_text
from tests.browser import fits_a_phone, watched_page
from tests.saving import paragraphs_in
from tests.texts import ALL, BEES, BRIDGE, KITTEN, STUDY
from tests.world_texts import story

SCRAMBLED = [BEES[index] for index in (4, 1, 5, 2, 0, 3)]
HOSTILE = '"><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7 * 7 }}'


@pytest.fixture
def report_on(browser, cli, tmp_path):
    """Opens the report on a path, and gives it with the rows from `explain`."""
    file = tmp_path / "report.html"
    with watched_page(browser, file.as_uri()) as page:

        def open_report(path, model):
            cli("explain", path, "-m", model, "-f", "html", "-o", file)
            page.goto(file.as_uri())
            return page, cli("explain", path, "-m", model, "-f", "jsonl").rows

        yield open_report


@pytest.fixture
def report(report_on, tmp_path):
    def open_report(*records):
        (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, records)))
        return report_on(tmp_path / "texts.jsonl", "grid")

    return open_report


def test_one_text(report):
    page, (row,) = report({"id": "bees", "sentences": SCRAMBLED})
    weak = [index for index, link in enumerate(row["links"]) if link["weak"]]
    assert weak and row["moves"]
    assert page.locator(".score").inner_text() == score_text(row["score"], 2)
    assert page.locator(".sentence .words").all_inner_texts() == SCRAMBLED
    after = page.locator(".move").first.locator(".sides > div").last.locator("li > b")
    order = "".join(str(index + 1) for index in Move(**row["moves"][0]).apply(6))
    assert "".join(after.all_inner_texts()) in order
    assert page.locator(".plot a").count() == 5
    page.get_by_role("button", name="queen").click()
    assert page.locator(".mention.chosen").all_inner_texts().count("queen") == 2
    page.locator(".map .chosen a").last.click()
    assert "queen" in page.locator(":target .mention.chosen").all_inner_texts()
    assert page.locator("#overview").count() == 0

    page.locator(".plot a.weak").first.press("Enter")
    assert page.locator(":target .words").inner_text() == SCRAMBLED[weak[0] + 1]
    printed = [text for paragraph in paragraphs_in(page.pdf(), "a.pdf") for text in paragraph]
    assert "honeybee colony" in " ".join(printed)
    assert fits_a_phone(page)


def test_a_folder(report_on, tmp_path):
    folder = tmp_path / "essays"
    (folder / "old").mkdir(parents=True)
    files = {
        "bees.txt": " ".join(SCRAMBLED),
        "bridge.md": "# The bridge\n\n" + " ".join([*BRIDGE[:5], BRIDGE[1], BRIDGE[5]]),
        "broken.docx": "No Word file.",
        "kitten.txt": " ".join(KITTEN),
        "mixed.txt": " ".join([STUDY[2], KITTEN[2], BEES[2], BRIDGE[3]]),
        "none.jsonl": "",
        "photo.png": "",
        "old/letter.doc": "",
        "old/study.txt": " ".join([*STUDY, STUDY[1]]),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    page, rows = report_on(folder, "light")
    names = ["bees.txt", "bridge.md", "broken.docx", "kitten.txt", "mixed.txt", "old/study.txt"]
    ranked = sorted(zip(rows, names, strict=True), key=lambda own: own[0].get("score", 2))
    assert page.locator("#overview .name").all_inner_texts() == [name for _, name in ranked]
    assert page.locator("#overview h2").inner_text() == "6 texts in essays"
    assert str(tmp_path) not in page.content()
    assert page.locator("#skipped li").all_inner_texts() == [
        "photo.png: not a known kind of file",
        "old/letter.doc: save it as DOCX",
        "none.jsonl holds no records",
    ]

    def highlighted(name):
        article = page.get_by_role("article", name=name)
        return article.locator(".words:has(.flagged.warning)").all_text_contents()

    # A repeat breaks the link out of it too, but the sentence after it is not at fault.
    assert highlighted("bridge.md") == [BRIDGE[1]]
    assert highlighted("old/study.txt") == [STUDY[1]]
    assert highlighted("kitten.txt") == []
    assert page.locator(".prose h4").all_text_contents() == ["The bridge"]

    weak = [(row, name) for row, name in ranked if band(row.get("score", 1)) != "coherent"]
    assert {"bees.txt", "mixed.txt"} <= {name for _, name in weak}
    for row, name in weak:
        line = page.locator("#overview tr", has_text=name)
        assert line.locator(".why").inner_text() == row["cause"]["message"]
        quoted = line.locator("q").inner_text().strip("…")
        line.locator(".place a").click()
        assert quoted in page.get_by_role("article", name=name).locator(":target").text_content()
    assert page.locator(".cause").count() == len(weak)
    assert fits_a_phone(page)

    bridge = page.get_by_role("article", name="bridge.md")
    for link, number in [("See sentence 2", "2"), ("Repetition: see sentence 6", "6")]:
        bridge.get_by_role("link", name=link).click()
        assert bridge.locator(":target sup").inner_text() == number


def test_a_finding_in_a_heading_marks_its_words_and_leads_to_its_other_place(report):
    text = "# Three ways to pay\n\nFirst, you can pay in cash. Second, you can pay by card.\n"
    page, _ = report({"text": f"{text}\n# Bees\n\n{' '.join(BEES)}"})
    assert page.locator("h4 .flagged").inner_text() == "Three ways"
    page.get_by_role("link", name="See sentence 2").click()
    page.get_by_role("link", name="Broken promise: see a heading").click()
    assert page.locator(":target h4").inner_text() == "Three ways to pay"
    assert fits_a_phone(page)


def test_a_report_in_its_own_folder_is_left_out(browser, cli, tmp_path):
    (tmp_path / "bees.txt").write_text(" ".join(BEES))
    (tmp_path / "arabic.txt").write_text(story("ar"))
    for _ in range(2):
        cli("explain", tmp_path, "-m", "fast", "-o", file := tmp_path / "report.html")
    with watched_page(browser, file.as_uri()) as page:
        page.goto(file.as_uri())
        assert page.locator("#overview .name").all_inner_texts() == ["bees.txt", "arabic.txt"]
        assert "does not read" in page.locator("#overview .why").last.inner_text()
        expect(page.locator(".prose[lang=ar] p")).to_have_css("direction", "rtl")
        assert fits_a_phone(page)


def test_the_leaderboard(browser, cli, tmp_path):
    lines = [
        {"id": n, "system": system, "prompt": f"Tell story {n}.", "sentences": sentences}
        for n, text in enumerate(ALL)
        for system, sentences in {"whole": text, "looping": text[:2] * 3, "short": text[:2]}.items()
    ]
    (answers := tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, lines)))
    cli("compare", answers, "--by", "system", "-m", "fast", "-o", file := tmp_path / "board.html")
    with watched_page(browser, file.as_uri()) as page:
        page.goto(file.as_uri())
        assert "too few" in page.locator(".conclusion").inner_text().lower()
        axis, table = page.locator(".track").last, page.locator("table").first
        assert axis.bounding_box()["y"] + axis.bounding_box()["height"] <= table.bounding_box()["y"]
        worst = page.locator(".answer[open]").last
        assert "Tell story" in worst.locator(".prompt").inner_text() and worst.locator("li").count()
        assert fits_a_phone(page)
        assert page.locator("td:visible").count() == page.locator("td").count()


def test_several_texts_get_an_overview_that_sorts_by_keyboard(report):
    records = [
        {"id": f"text {n}", "sentences": text} for n, text in enumerate([*ALL, SCRAMBLED], 8)
    ]
    page, rows = report({"id": "short", "text": "One."}, *records, {"id": "bad", "text": 3})
    ranked = [row["id"] for row in sorted(rows[1:-1], key=lambda row: row["score"])]
    names = page.locator("#overview .name")
    for expected in (ranked[::-1], ranked):
        page.get_by_role("button", name="Score").press("Enter")
        assert names.all_inner_texts() == [*expected, "short", "bad"]
    page.get_by_role("button", name="Text").press("Space")
    assert names.all_inner_texts() == ["bad", "short", *(f"text {n}" for n in range(8, 13))]
    assert sum(int(count or 0) for count in page.locator(".histogram b").all_inner_texts()) == 5
    page.get_by_role("link", name="bad").press("Enter")
    assert "must be a string" in page.locator(":target").text_content()


def test_texts_and_ids_stay_text(report):
    sentences = [f"{HOSTILE} {sentence}" for sentence in SCRAMBLED]
    page, _ = report({"id": HOSTILE, "sentences": sentences}, {"id": "\x1b\ud800é", HOSTILE: 1})
    assert page.locator("#overview .name").all_inner_texts() == [HOSTILE, r"\x1b\ud800é"]
    assert page.locator(".sentence .words").all_text_contents() == sentences
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
