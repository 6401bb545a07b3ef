"""Real Chromium. It is taken from $CHROMIUM or the PATH; scripts/test.sh installs it on Debian."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
_CUT_OFF = """[...document.querySelectorAll("button, select, td")].filter((one) => {
    const own = one.getBoundingClientRect();
    const room = (one.closest(".sheet") ?? document.body).getBoundingClientRect();
    return own.width && (own.left < room.left || own.right > room.right);
}).map((one) => one.textContent)"""


@contextmanager
def chromium():
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    assert found, "these tests need Chromium: install it, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which(found) or found)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, home):
    """A page that must raise no error, open no dialog, and ask for nothing outside `home`."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(120_000)  # for a busy machine
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda asked: asked.url.startswith(home) or faults.append(asked.url))
    yield page
    context.close()
    assert not faults


def fits_a_phone(page):
    """At 360 and 320 px, the page is no wider, and no control or cell is cut off at its side."""
    for width in (360, 320):
        page.set_viewport_size({"width": width, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(_CUT_OFF) == []
    return True
