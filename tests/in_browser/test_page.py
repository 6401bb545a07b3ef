"""The page, as a writer uses it."""

import threading

import pytest
from playwright.sync_api import expect

import segue
from segue.progress import step, track
from segue.reporting.terminal import score_text
from tests.browser import fits_a_phone, watched_page
from tests.released.scoring import SAVED
from tests.saving import ESSAY, PLAIN, TITLE, as_docx
from tests.server.conftest import running  # noqa: F401
from tests.texts import BEES, BRIDGE, KITTEN

# The emoji is two characters in a browser and one in Python.
SOUND = f"# Why do bees 🐝 matter?\n\n{' '.join(BEES)}\n\n## And bridges?\n\n{' '.join(BRIDGE)}\n"
SOUND = SOUND.replace("little but lay", "**little but lay**")
REPEATED = SOUND.replace(BEES[-1], f"{BEES[-1]} {BEES[2]}")


class Slow:
    """A real model that stays at the second of four steps until its work is stopped."""

    def __init__(self, model):
        self.scorer, self.stopped = model.scorer, threading.Event()

    def explain_records(self, records):
        try:
            for done in track(range(4), "reading"):
                while done and not self.stopped.wait(0.02):
                    step()
        finally:
            self.stopped.set()


@pytest.fixture(scope="module")
def slow(light_model):
    return Slow(light_model)


@pytest.fixture(scope="module")
def home(running, light_model, slow):  # noqa: F811
    models = {"light": light_model, "overlap": segue.load("overlap"), "slow": slow}
    models["summary-1"] = segue.load(
        SAVED / "summary-1"
    )  # reads sources, and needs no language model
    for name in ("light", "summary-1"):  # loaded now, as `segue serve` does, and not in a request
        models[name].score(KITTEN)
    with running(models, bytes=1_000_000) as client:
        yield str(client.base_url)


@pytest.fixture
def page(browser, home):
    with watched_page(browser, home) as page:
        page.goto(home)
        yield page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def draft(page):
    return page.get_by_role("textbox", name="Your draft")


def expect_draft(page, text):
    expect(draft(page).locator(".cm-line")).to_have_text(text.split("\n"))


def paste(page, text, into="Your draft"):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_role("textbox", name=into).press("ControlOrMeta+v")


def open_file(page, name, data):
    data = data.encode() if isinstance(data, str) else data
    with page.expect_file_chooser() as chooser:
        button(page, "Open").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
    expect(page.get_by_role("status")).to_contain_text(name)
    expect(page.get_by_role("status")).not_to_contain_text("Opening")


def saved(page):
    with page.expect_download() as download:
        button(page, "Save").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def expect_score(page, result):
    expect(page.locator("#verdict:not(.stale) .score")).to_have_text(score_text(result.score, 2))


def test_a_finding_is_underlined_and_its_fix_changes_no_other_byte(page, light_model):
    def as_file(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    open_file(page, "bees.md", as_file(REPEATED))
    expect_draft(page, REPEATED)
    expect_score(page, light_model.score(REPEATED))
    expect(page.locator(".underlined")).to_have_text([BEES[2]])
    draft(page).press("F8")
    expect(page.locator(".card[aria-current] .heading")).to_have_text("Repetition")
    expect(page.locator(".related")).to_have_text([BEES[2]])

    page.get_by_role("button", name="Apply").press("Enter")
    expect_score(page, light_model.score(SOUND))
    expect(page.get_by_text("Nothing is underlined")).to_be_visible()
    assert saved(page) == ("bees.md", as_file(SOUND))
    button(page, "Copy").click()
    expect(page.get_by_role("status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == SOUND

    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator(".underlined")).to_have_text([BEES[2]])
    assert saved(page) == ("bees.md", as_file(REPEATED))


def test_one_history_for_typing_opening_and_applying_outlasts_a_reload(page):
    draft(page).press_sequentially("Mine.")
    open_file(page, "bees.md", REPEATED)
    page.get_by_role("button", name="Apply").click()
    draft(page).press("ControlOrMeta+End")
    draft(page).press_sequentially("More")
    page.reload()
    expect_draft(page, SOUND + "More")
    name = page.get_by_role("heading", level=2)

    draft(page).press("ControlOrMeta+z")
    expect_draft(page, SOUND)
    button(page, "Undo").click()
    expect_draft(page, REPEATED)
    expect(name).to_have_text("bees.md")
    page.keyboard.press("ControlOrMeta+z")
    expect_draft(page, "Mine.")
    expect(name).to_have_text("Your draft")
    button(page, "Undo").click()
    expect(button(page, "Undo")).to_be_disabled()
    for _ in range(3):
        button(page, "Redo").click()
    expect_draft(page, SOUND)
    expect(name).to_have_text("bees.md")

    other = page.context.new_page()
    other.goto(page.url)
    draft(other).press("ControlOrMeta+End")
    draft(other).press_sequentially("Elsewhere")
    expect_draft(page, SOUND + "Elsewhere")


def test_a_draft_that_the_browser_cannot_keep_is_said_to_be_at_risk(page):
    page.evaluate(
        """() => {
            for (let size = 1 << 23, key = 0; size; ) {
                try { localStorage.setItem(key++, "x".repeat(size)); } catch { size >>= 1; }
            }
        }"""
    )
    draft(page).press_sequentially("Mine.")
    expect(page.get_by_role("alert")).to_contain_text("Save or copy it before you leave")


def test_findings_follow_the_typing_and_can_be_ignored(page):
    paste(page, REPEATED)
    button(page, "Ignore").click()
    expect(page.locator(".underlined")).to_have_count(0)
    page.reload()
    button(page, "Show 1 ignored").click()
    expect(page.locator(".underlined")).to_have_count(1)

    page.route("**/page/check", lambda route: route.abort())
    draft(page).press("ControlOrMeta+Home")
    draft(page).press_sequentially("Hi\n")
    page.get_by_role("button", name="Apply").click()
    expect_draft(page, "Hi\n" + SOUND)
    expect(page.get_by_role("status")).to_contain_text("The server does not answer")

    page.unroute("**/page/check")
    button(page, "Undo").click()
    page.locator(".underlined").click()
    page.keyboard.type("x")
    assert page.locator(".underlined, .card").count() == 0  # its fix would delete the new words


def test_files_that_cannot_be_opened_are_named_and_change_nothing(page):
    draft(page).press_sequentially("Mine.")
    for name, data, cause in [
        ("empty.txt", b"", "holds no text."),
        ("My essay.docx", b"PK\x03\x04 cut short", "is damaged, or is no DOCX file."),
        ("big.txt", b"a" * 1_000_001, "is too large: the limit is 1 MB."),
    ]:
        open_file(page, name, data)
        expect(page.get_by_role("status")).to_have_text(f"{name} {cause} Nothing was changed.")
    expect_draft(page, "Mine.")


def test_two_dropped_files_get_an_answer_and_a_word_file_is_said_to_be_prose_only(page):
    dropped = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "Essay.DOCX"));
            transfer.items.add(new File(["Other words."], "notes.txt"));
            return transfer;
        }""",
        list(as_docx(ESSAY)),
    )
    draft(page).dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.get_by_role("status")).to_have_text(
        "Opened Essay.DOCX. The page takes one file at a time, so it left out notes.txt."
    )
    expect(page.get_by_text("Only the prose of Essay.DOCX is shown")).to_be_visible()
    assert saved(page) == ("Essay.md", f"# {TITLE}\n\n{PLAIN}".encode())


def test_an_order_is_shown_first_and_stays_within_its_section(page, light_model):
    scrambled = [KITTEN[index] for index in (3, 1, 0, 2)]
    before, after = (
        f"# Who cried?\n\n{' '.join(story)}\n\n# Bees\n\n- {BEES[0]}\n- {BEES[1]}"
        for story in (scrambled, KITTEN)
    )
    paste(page, before)
    page.get_by_role("tab", name="Order").click()
    button(page, "Order sentences").click()
    expect(page.locator("#proposal li > b").first).to_have_text("3")
    expect_draft(page, before)
    promised = page.locator("#proposal .gain").inner_text()
    button(page, "Apply this order").click()
    expect_draft(page, after)
    expect_score(page, light_model.score(after))
    assert promised.endswith(page.locator(".score").inner_text())
    button(page, "Order sentences").click()
    expect(page.locator("#proposal")).to_contain_text("no order of the sentences that reads better")


def test_a_summary_is_judged_with_its_source(page, light_model):
    summary, source = " ".join(BRIDGE[index] for index in (0, 3, 5)), " ".join(BRIDGE)
    paste(page, summary)
    page.get_by_role("tab", name="Findings").press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    paste(page, source, into="Source text")
    expect(page.get_by_text("Judged as a summary of the source")).to_be_visible()
    expect_score(page, segue.load(SAVED / "summary-1").score({"text": summary, "source": source}))
    button(page, "Remove the source").click()
    expect_score(page, light_model.score(summary))


def test_progress_is_shown_and_stopping_ends_the_work(page, slow):
    page.get_by_role("tab", name="Details").click()
    page.get_by_label("Model").select_option("slow")
    paste(page, SOUND)
    expect(page.get_by_role("progressbar", name="Reading")).to_have_js_property("value", 0.25)
    button(page, "Stop").click()
    assert slow.stopped.wait(30)
    page.get_by_label("Model").select_option("overlap")
    draft(page).press("ControlOrMeta+Enter")
    expect(page.locator("footer code")).to_contain_text("model:overlap")
    expect_draft(page, SOUND)


def test_on_a_phone_undo_and_the_change_are_in_view(page):
    assert fits_a_phone(page)
    button(page, "Try an example").click()
    card = page.locator(".card", has_text="Repetition")
    card.locator("blockquote").click()
    expect(page.locator(".at-fault")).to_be_in_viewport()
    card.get_by_role("button", name="Apply").click()
    expect(draft(page)).not_to_contain_text("Again, the county")
    expect(draft(page).get_by_text("The rest will have to be borrowed.")).to_be_in_viewport()
    expect(button(page, "Undo")).to_be_in_viewport(ratio=1)
    button(page, "Undo").click()
    expect(draft(page)).to_contain_text("about two million")
    assert fits_a_phone(page)


def test_the_writers_words_stay_text(page):
    hostile = "The `<img src=x onerror=alert(1)>` tag \\<script>alert(1)\\</script> runs at once."
    open_file(page, "<img src=x>.md", " ".join([hostile, *BEES[::-1], hostile]))
    expect(page.locator(".card blockquote").last).to_have_text(hostile)
    assert page.locator("main script, main img:not(.cm-widgetBuffer)").count() == 0
    draft(page).fill("One sentence.")
    expect(page.locator(".notice")).to_contain_text("One sentence has no links")
