import pytest
from playwright.sync_api import expect

from tests.browser import chromium

expect.set_options(timeout=60_000)


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser
