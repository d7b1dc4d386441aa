"""Chromium against a running site. Any console error, CSP violation included, fails the test."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.browser.presses import slow_page  # noqa: F401

# The shell is Chromium without its windows, and takes a third less time.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 60_000
# htmx logs these when a newer request replaces one. A real failure logs other errors as well.
SUPERSEDED = ("htmx:afterRequest", "htmx:sendAbort")

expect.set_options(timeout=PATIENCE_MS)


# By the module, since Playwright's event loop would otherwise outlive the tests that expect it.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not program:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Browser tests need Chromium on PATH, such as Debian's package chromium.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that loop for asynchronous code, and would refuse to run queries.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def console_errors():
    """What the browser has complained of. A test that expects an error clears it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_browser(browser, console_errors):
    """A page for the site at a URL, in a window of its own. Options are those of `new_context`."""
    contexts = []

    def note(message):
        if message.type == "error" and not message.text.startswith(SUPERSEDED):
            console_errors.append(f"{message.text} ({message.location['url']})")

    def opened(url, *, phone=False, **options):
        context = browser.new_context(
            base_url=url,
            viewport=PHONE if phone else DESKTOP,
            has_touch=phone,
            reduced_motion="reduce",
            **options,
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note)
        context.on("weberror", lambda error: console_errors.append(str(error.error)))
        return context.new_page()

    yield opened
    for context in contexts:
        context.close()


@pytest.fixture
def page_as(live_server, transactional_db, open_browser):
    """A page on the test's own database, signed in as the member, or a visitor's for None."""

    def signed_in(user, **options):
        page = open_browser(live_server.url, **options)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
            page.context.add_cookies([cookie])
        return page

    return signed_in


@pytest.fixture(scope="session")
def violations():
    """Call it with a page for what axe-core finds wrong there, a line for each element."""
    axe = Axe()

    def found(page, **options):
        # To preload, axe would copy style sheets into the page, which the CSP refuses.
        results = axe.run(
            page, options={"resultTypes": ["violations"], "preload": False, **options}
        )
        return [
            f"{page.url} {violation['id']}: {node['html'][:160]} {node['failureSummary']}"
            for violation in results.response["violations"]
            for node in violation["nodes"]
        ]

    return found
