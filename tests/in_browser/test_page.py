"""The page, as a writer uses it."""

import io
import re
import threading

import docx
import pytest
from playwright.sync_api import expect

import segue
from segue.progress import step, track
from segue.reporting.terminal import score_text
from tests import world_texts
from tests.browser import fits_a_phone, watched_page
from tests.ooxml import word_parts, zipped
from tests.released.scoring import SAVED
from tests.saving import ESSAY, PLAIN, TITLE, as_docx
from tests.server.conftest import running  # noqa: F401
from tests.texts import BEES, BRIDGE, KITTEN

# The emoji is two characters in a browser and one in Python.
SOUND = f"# Why do bees 🐝 matter?\n\n{' '.join(BEES)}\n\n## And bridges?\n\n{' '.join(BRIDGE)}\n"
SOUND = SOUND.replace("little but lay", "**little but lay**")
REPEATED = SOUND.replace(BEES[-1], f"{BEES[-1]} {BEES[2]}")
TWICE = REPEATED.replace(BRIDGE[-1], f"{BRIDGE[-1]} {BRIDGE[1]}")


class Slow:
    """A real model that stays at the second of four steps until its work is stopped."""

    def __init__(self, model):
        self.scorer, self.stopped = model.scorer, threading.Event()

    def explain_records(self, records, rules):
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
def page(browser, home, request):
    with watched_page(browser, home) as page:
        page.set_viewport_size({"width": getattr(request, "param", 1280), "height": 720})
        page.goto(home)
        yield page


on_a_phone = pytest.mark.parametrize("page", [320], indirect=True)
at_both_widths = pytest.mark.parametrize("page", [1280, 320], indirect=True)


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


def saved(page, control="Save"):
    with page.expect_download() as download:
        button(page, control).click()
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


def picture_only():
    return zipped(word_parts("<w:p><w:r><w:drawing/></w:r></w:p>"))


@on_a_phone
def test_files_that_cannot_be_opened_are_named_and_change_nothing(page):
    draft(page).press_sequentially("Mine.")
    for name, data, cause in [
        ("empty.txt", b"", "holds no text."),
        ("My essay.docx", b"PK\x03\x04 cut short", "is damaged, or is no DOCX file."),
        ("scan.docx", picture_only(), "holds no text."),
        ("big.txt", b"a" * 1_000_001, "is too large: the limit is 1 MB."),
    ]:
        open_file(page, name, data)
        expect(page.get_by_role("status")).to_have_text(f"{name} {cause} Nothing was changed.")
    expect_draft(page, "Mine.")


def test_two_dropped_files_get_an_answer_and_a_word_file_is_said_to_be_converted(page):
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
    expect(page.get_by_text("Shown as Markdown")).to_be_visible()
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
    expect(page.locator("#proposal")).to_contain_text("no order of the sentences around the list")


def test_a_summary_is_judged_with_its_source(page, light_model):
    summary, source = " ".join(BRIDGE[index] for index in (0, 3, 5)), " ".join(BRIDGE)
    paste(page, summary)
    page.get_by_role("tab", name="Findings").press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    paste(page, source, into="Source text")
    expect(page.get_by_text("Judged as a summary of")).to_be_visible()
    expect_score(page, segue.load(SAVED / "summary-1").score({"text": summary, "source": source}))
    button(page, "Remove the source").click()
    expect_score(page, light_model.score(summary))


def test_progress_is_shown_and_stopping_ends_the_work(page, slow):
    page.get_by_role("tab", name="Details").click()
    page.get_by_role("combobox").select_option("slow")
    paste(page, SOUND)
    expect(page.get_by_role("progressbar", name="Reading")).to_have_js_property("value", 0.25)
    button(page, "Stop").click()
    assert slow.stopped.wait(30)
    page.get_by_role("combobox").select_option("overlap")
    draft(page).press("ControlOrMeta+Enter")
    expect(page.locator("footer code")).to_contain_text("model:overlap")
    expect_draft(page, SOUND)


def test_on_a_phone_undo_and_the_change_are_in_view(page):
    assert fits_a_phone(page)
    button(page, "Try an example").click()
    card = page.locator(".card", has_text="Repetition")
    card.locator("q").first.click()
    expect(page.locator(".at-fault")).to_be_in_viewport()
    card.get_by_role("button", name="Apply").click()
    expect(draft(page)).not_to_contain_text("Again, the county")
    expect(draft(page).get_by_text("The rest will have to be borrowed.")).to_be_in_viewport()
    expect(button(page, "Undo")).to_be_in_viewport(ratio=1)
    button(page, "Undo").click()
    expect(draft(page)).to_contain_text("Again, the county")
    assert fits_a_phone(page)


def test_the_writers_words_stay_text(page):
    hostile = "The `<img src=x onerror=alert(1)>` tag \\<script>alert(1)\\</script> runs at once."
    open_file(page, "<img src=x>.md", " ".join([hostile, *BEES[::-1], hostile]))
    expect(page.locator(".card q").last).to_contain_text(
        "<img src=x onerror=alert(1)> tag <script>"
    )
    assert page.locator("main script, main img:not(.cm-widgetBuffer)").count() == 0
    draft(page).fill("One sentence.")
    expect(page.locator(".notice")).to_contain_text("One sentence has no links")
    expect(page.get_by_text("Nothing is underlined")).to_be_hidden()


@at_both_widths
def test_a_double_click_applies_one_fix(page):
    paste(page, TWICE)
    expect(page.locator(".card")).to_have_count(2)
    first = page.get_by_role("button", name="Apply").first
    first.dblclick()
    first.dispatch_event("click", {"detail": 2})  # as if the next card's button had moved under it
    assert saved(page)[1].decode() == SOUND.replace(BRIDGE[-1], f"{BRIDGE[-1]} {BRIDGE[1]}")


@on_a_phone
def test_an_ignored_finding_shows_in_another_draft(page):
    open_file(page, "one.md", REPEATED)
    button(page, "Ignore").click()
    open_file(page, "two.md", REPEATED + "\nThe ferry runs until then.\n")
    expect(page.locator(".card")).to_have_count(1)
    button(page, "Undo").click()
    expect(button(page, "Show 1 ignored")).to_be_visible()


@on_a_phone
def test_after_an_edit_and_stop_the_score_is_out_of_date(page, light_model):
    paste(page, SOUND)
    expect_score(page, light_model.score(SOUND))
    page.route("**/page/check", lambda route: None)  # it is never answered
    draft(page).press_sequentially("More.")
    button(page, "Stop").click()
    expect(page.get_by_text("Out of date")).to_be_in_viewport()
    expect(page.locator("#verdict .verdict")).to_be_hidden()
    page.unroute("**/page/check")
    button(page, "Check").click()
    expect_score(page, light_model.score(SOUND + "More."))
    expect(page.get_by_text("Out of date")).to_be_hidden()


@on_a_phone
def test_a_source_stays_in_view_and_undo_takes_back_the_last_change_of_either_text(page):
    source, banner = page.get_by_role("textbox", name="Source text"), page.locator("#has-source")
    draft(page).fill("Mine.")
    page.get_by_role("tab", name="Source").click()
    paste(page, " ".join(BRIDGE), into="Source text")
    page.get_by_role("tab", name="Findings").click()
    open_file(page, "kitten.txt", " ".join(KITTEN))
    expect(banner).to_contain_text(f"Judged as a summary of: {BRIDGE[0]}")
    expect(banner).to_be_in_viewport()
    assert fits_a_phone(page)

    button(page, "Remove").click()
    expect(banner).to_be_hidden()
    page.reload()
    button(page, "Undo").click()
    expect(source).to_have_text(" ".join(BRIDGE))
    expect_draft(page, " ".join(KITTEN))
    button(page, "Undo").click()
    expect_draft(page, "Mine.")
    button(page, "Undo").click()
    expect(banner).to_be_hidden()
    expect_draft(page, "Mine.")


@on_a_phone
def test_a_list_gets_an_order_or_the_reason_for_none(page):
    bullets = "\n".join(f"- {KITTEN[index]}" for index in (3, 1, 0, 2))
    page.get_by_role("tab", name="Order").click()
    for text, control, answer in [
        (f"{BEES[0]}\n\n{bullets}", "Order sentences", "Nothing was ordered"),
        (f"{' '.join(BEES)}\n\n{bullets}", "Order sentences", "items of a list were not ordered"),
        (bullets, "Order paragraphs", "items of a list were not ordered"),
        (world_texts.SWAHILI, "Order sentences", "Nothing was ordered: the text is in"),
        (bullets, "Order sentences", "Move"),
    ]:
        draft(page).press("ControlOrMeta+a")
        paste(page, text)
        expect_draft(page, text)
        button(page, control).click()
        expect(page.locator("#proposal")).to_contain_text(answer)
    button(page, "Apply this order").click()
    expect_draft(page, "\n".join(f"- {sentence}" for sentence in KITTEN))


@on_a_phone
def test_the_editor_takes_a_text_as_it_is_typed(page):
    draft(page).press("ControlOrMeta+s")
    expect(page.get_by_role("status")).to_have_text("There is nothing to save: the draft is empty.")
    expect(draft(page)).to_have_js_property("spellcheck", True)

    paste(page, f"{BRIDGE[0]}\n\n# of visitors rose\n\n{BRIDGE[1]}")
    line = draft(page).locator('[data-number="2"]')
    expect(line).to_have_text("# of visitors rose")
    expect(line.get_by_text("of visitors")).to_have_css("font-weight", "400")

    draft(page).fill(f"{BRIDGE[0]}\n{world_texts.story('ar')}")
    expect(draft(page).locator(".cm-line").first).to_have_css("direction", "ltr")
    expect(draft(page).locator(".cm-line").last).to_have_css("direction", "rtl")


@at_both_widths
def test_every_finding_can_be_applied_or_ignored_by_keyboard(page, light_model):
    paste(page, TWICE)
    expect(page.locator(".card")).to_have_count(2)
    for key, quoted in [("F8", BEES[2]), ("F8", BRIDGE[1]), ("Shift+F8", BEES[2])]:
        page.keyboard.press(key)
        expect(page.locator(".card:focus-within q").first).to_have_text(quoted)
    for key in ("Tab", "Tab", "Enter"):  # past the other place, to Apply
        page.keyboard.press(key)
    expect_score(page, light_model.score(TWICE.replace(f" {BEES[2]}\n", "\n")))
    expect(page.locator(".card:focus-within q").first).to_have_text(BRIDGE[1])
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(button(page, "Show 1 ignored")).to_be_visible()
    expect(page.get_by_role("tabpanel", name="Findings")).to_be_focused()


@on_a_phone
def test_a_finding_shows_both_of_its_places_and_goes_between_them(page):
    paste(page, " ".join([*BEES, *BRIDGE, *KITTEN, BEES[2]]))
    card = page.locator(".card", has_text="Repetition")
    expect(card.locator("q")).to_have_text([BEES[2]] * 2)
    assert not re.search(r'\.["”]?\.$', card.locator(".message").inner_text().replace("...", "…"))
    card.get_by_role("button", name="Go to the other place").click()
    expect(page.locator(".related")).to_be_in_viewport()
    expect(page.locator(".at-fault")).not_to_be_in_viewport()
    button(card, "Repetition").click()
    expect(page.locator(".at-fault")).to_be_in_viewport()


@on_a_phone
def test_rules_can_be_turned_on_and_off(page):
    paste(page, REPEATED)
    expect(page.locator(".card")).to_have_count(1)
    page.get_by_text("Choose the rules").click()
    assert fits_a_phone(page)
    for box in page.get_by_role("checkbox", checked=True).element_handles():
        box.uncheck()
    page.get_by_role("checkbox", name="Garbled").check()
    page.reload()
    expect(page.locator("#remarks")).to_contain_text("garbled needs the default model")
    expect(page.locator(".card")).to_have_count(0)


@at_both_widths
def test_a_thread_of_the_map_marks_its_mentions(page):
    paste(page, f"# 🐝 **Bees**\n\n*{BEES[0]}* {' '.join(BEES[1:])}")
    page.get_by_role("tab", name="Map").click()
    thread = button(page, "queen")
    thread.press("Enter")
    expect(thread).to_have_attribute("aria-pressed", "true")
    expect(draft(page).get_by_text("queen", exact=True)).to_have_count(
        " ".join(BEES).count("queen")
    )
    expect(page.locator(".mention").first).to_be_in_viewport()
    assert fits_a_phone(page)
    thread.click()
    expect(page.locator(".mention")).to_have_count(0)


@at_both_widths
def test_a_word_file_comes_back_with_the_findings_as_comments(page):
    paragraphs = [" ".join([*BEES, BEES[2]]), " ".join([*BRIDGE, BRIDGE[1]])]
    open_file(page, "Essay.docx", as_docx(paragraphs))
    expect(page.locator(".card")).to_have_count(2)
    button(page, "Ignore").first.click()
    page.reload()
    name, data = saved(page, "Save as Word comments")
    reviewed = docx.Document(io.BytesIO(data))
    assert name == "Essay (reviewed).docx"
    assert [paragraph.text for paragraph in reviewed.paragraphs] == [TITLE, *paragraphs]
    (comment,) = reviewed.comments
    assert "(repetition)" in comment.text and BRIDGE[1] in comment.text
    assert fits_a_phone(page)
