"""Fixtures that open the dashboard in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# The headless shell opens a page in a fifth of the whole browser's time.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
FLAGS = "gpu quic background-networking component-update sync"
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        pytest.skip(f"not installed: {PROGRAMS[0]}")
    with sync_playwright() as playwright:
        flags = [f"--disable-{name}" for name in FLAGS.split()]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Open the dashboard. No script may fail, break the content policy or ask another host."""
    faults, contexts = [], []

    def open_page(server, fragment="", **options):
        usual = {"locale": "zh-CN", "timezone_id": "America/Chicago", "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**usual | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda note: "Content Security" in note.text and faults.append(note))
        page.on("request", lambda one: one.url.startswith(server.url) or faults.append(one.url))
        page.goto(f"{server.url}#{fragment}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def terms(page):
    return page.locator(".terms b")
