import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import Visitor

# Chromium itself would otherwise call its maker.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, its thread can start no other event loop."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        stop = pytest.fail if os.environ.get("REQUIRE_CHROMIUM") else pytest.skip
        stop("The console's browser tests need `chromium` on PATH.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visitor(browser, gateway):
    """A test fails on any script error, policy violation or request to another origin."""
    with browser.new_context(locale="en-GB", timezone_id="Asia/Kolkata") as context:
        visiting = Visitor(context.new_page(), gateway)
        yield visiting
    assert visiting.faults == []
