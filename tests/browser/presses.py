"""Pressing controls on a slow link, and comparing the page with the database afterwards.

A feature joins by writing a test that asks for the `slow_page` fixture:

    page = slow_page(alice, "/films/1/")
    page.press_twice(button)
    page.press_quickly(one, other)
    page.check(shown=lambda: ..., stored=lambda: ..., expected=...)
"""

import time
from threading import Event

import pytest
from django.core.signals import request_started

LATENCY_SECONDS = 0.4
PATIENCE_SECONDS = 30


class SlowPage:
    """A Playwright page whose requests each take 400 ms longer from a press until a check."""

    def __init__(self, page, slow):
        self.page, self.slow = page, slow
        self.unfinished = set()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("request", lambda request: self.unfinished.add(request))
        for event in ["requestfinished", "requestfailed"]:
            page.on(event, lambda request: self.unfinished.discard(request))

    def __getattr__(self, name):
        return getattr(self.page, name)

    def press_twice(self, control):
        """Two separate clicks, which the browser doesn't count as a double click."""
        self.press_quickly(control, control)

    def press_quickly(self, *controls):
        """Press each before the server has answered the first, and wait for the page to settle."""
        self.slow.set()
        # Playwright's own click would wait for a navigation to end, which no member does.
        self.page.evaluate(
            "controls => controls.forEach((each, n) => setTimeout(() => each.click(), 60 * n))",
            [control.element_handle() for control in controls],
        )
        self.settle()

    def settle(self):
        quiet = 0
        while quiet < 4:
            self.page.wait_for_timeout(50)
            quiet = 0 if self.unfinished else quiet + 1
        self.slow.clear()

    def check(self, *, shown, stored, expected):
        """The page and the database agree now, after Back, and after a reload."""
        self._expect(shown, stored, expected, "after the presses")
        self.page.goto("about:blank")
        self.page.go_back()
        self._expect(shown, stored, expected, "after Back")
        self.page.reload()
        self._expect(shown, stored, expected, "after a reload")

    def _expect(self, shown, stored, expected, when):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (shown(), stored()) != (expected, expected) and time.monotonic() < deadline:
            self.page.wait_for_timeout(50)
        assert (shown(), stored()) == (expected, expected), when


@pytest.fixture
def slow_page(page_as, live_server):
    """Call it with a member, or None, and an address. Options are those of `page_as`."""
    slow = Event()

    def delay(environ, **_):
        if slow.is_set() and not environ["PATH_INFO"].startswith("/static/"):
            time.sleep(LATENCY_SECONDS)

    def opened(user, url, **options):
        page = SlowPage(page_as(user, **options), slow)
        # Pages vary by cookie, so without this one Back would never find the first page stored.
        page.context.add_cookies([{"name": "csrftoken", "value": "a" * 32, "url": live_server.url}])
        page.goto(url)
        return page

    request_started.connect(delay)
    yield opened
    request_started.disconnect(delay)
