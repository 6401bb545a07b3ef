"""The writer's page, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, fits_a_phone, watched_page
from tests.saving import ESSAY, PLAIN, as_docx
from tests.texts import BEES

SCRAMBLED = [BEES[index] for index in (4, 1, 5, 2, 0, 3)]
DRAFT = "# Bees 🐝\n\n" + " ".join(SCRAMBLED)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, client):
    with watched_page(browser, str(client.base_url)) as page:
        page.goto(str(client.base_url))
        yield page


def press(page, name):
    page.get_by_role("button", name=name).first.press("Enter")


def explain(page, text):
    page.get_by_label("Your draft").fill(text)
    press(page, "Explain")
    expect(page.get_by_role("status")).not_to_contain_text("Reading")


def test_paste_explain_move_copy_and_undo_by_keyboard(page, grid_model):
    explained = grid_model.explain(DRAFT)
    better = "# Bees 🐝\n\n" + " ".join(SCRAMBLED[i] for i in explained.moves[0].apply(6))
    draft = page.get_by_label("Your draft")
    page.evaluate("text => navigator.clipboard.writeText(text)", DRAFT)
    draft.press("ControlOrMeta+v")
    draft.press("ControlOrMeta+Enter")
    expect(page.locator(".score")).to_have_text(f"{explained.score:.2f}")
    expect(page.locator(".sentence bdi")).to_have_text(SCRAMBLED)
    assert fits_a_phone(page)

    press(page, "Apply")
    expect(draft).to_have_value(better)
    expect(page.locator(".score")).to_have_text(f"{explained.score + explained.moves[0].gain:.2f}")
    press(page, "Copy")
    expect(page.get_by_role("status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == better

    press(page, "Undo")
    expect(draft).to_have_value(DRAFT)
    expect(page.locator(".score")).to_have_text(f"{explained.score:.2f}")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_move_cannot_overwrite_later_typing(page):
    explain(page, DRAFT)
    page.get_by_label("Your draft").press_sequentially("!")
    expect(page.get_by_role("button", name="Apply").first).to_be_disabled()


def test_markup_stays_text(page):
    texts = ["The <script>alert(1)</script> tag runs.", "The <img src=x onerror=alert(1)> tag too."]
    explain(page, " ".join([*texts, *BEES]))
    expect(page.locator(".sentence bdi")).to_have_text([*texts, *BEES])
    assert page.locator("#report script, #report img").count() == 0


def test_a_dropped_word_file_becomes_the_draft(page):
    dropped = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "Essay.DOCX"));
            return transfer;
        }""",
        list(as_docx(ESSAY)),
    )
    page.dispatch_event("textarea", "drop", {"dataTransfer": dropped})
    expect(page.get_by_label("Your draft")).to_have_value(PLAIN)
    expect(page.locator(".prose p")).to_have_count(3)


def test_what_cannot_be_read_or_scored_is_said(page):
    photo = {"name": "a.png", "mimeType": "image/png", "buffer": b"\x89PNG\0\0"}
    page.locator("#file").set_input_files(photo)
    expect(page.get_by_role("status")).to_contain_text("is not text")
    explain(page, "One sentence.")
    expect(page.locator(".notice")).to_contain_text("one sentence has no links")


def test_the_example_and_another_model(page):
    press(page, "Try an example")
    expect(page.locator("footer code")).to_contain_text("model:grid")
    page.get_by_label("Model").select_option("overlap")
    expect(page.locator("footer code")).to_contain_text("model:overlap")
