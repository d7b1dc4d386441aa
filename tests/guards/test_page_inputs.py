"""No page gives a 500 for an awkward value in its address, its query or its form."""

from contextlib import suppress
from copy import deepcopy

from django.db import transaction
from django.http import QueryDict
from django.urls import NoReverseMatch, reverse

from tests.guards.rules import subjects

AWKWARD = ["a\0", "nan", "²", "-1", str(10**30)]


def test_no_input_gives_a_server_error(world, pages_as, monkeypatch):
    browsers = {who: pages_as(getattr(world, who)) for who in ("alice", "admin")}
    asked_for, faults = set(), {}
    for reader in ("get", "getlist"):
        monkeypatch.setattr(QueryDict, reader, noting(getattr(QueryDict, reader), asked_for))

    def send(name, method, allowed, arguments, data):
        browser = browsers["alice" if "alice" in allowed else "admin"]
        browser.raise_request_exception, cookies = False, deepcopy(browser.cookies)
        with suppress(NoReverseMatch), transaction.atomic():
            response = getattr(browser, method.lower())(reverse(name, args=arguments), data)
            transaction.set_rollback(True)
            if response.status_code >= 500:
                error = repr(response.exc_info[1])[:100]
                faults.setdefault(f"{method} {name}: {error}", (arguments, data))
        browser.cookies = cookies

    pages = [
        (name, url, method)
        for subject in subjects().values()
        for name, url in subject.URLS.items()
        if not name.startswith("api:")
        for method in url.allowed
    ]
    for name, url, method in pages:
        page, arguments = (name, method, url.allowed[method]), url.arguments(world)
        data = url.body(world) if method == "POST" else {}
        asked_for.clear()
        send(*page, arguments, data)
        for field in sorted(asked_for - {"csrfmiddlewaretoken"}):
            for value in AWKWARD:
                send(*page, arguments, data | {field: value})
        for place in range(len(arguments)):
            for value in AWKWARD:
                send(*page, [*arguments[:place], value, *arguments[place + 1 :]], data)
    assert not faults, "\n".join(f"{fault} for {sent}" for fault, sent in faults.items())


def noting(read, names):
    """A view's fields are whichever it asks its request for."""

    def noted(self, name, *args, **kwargs):
        names.add(name)
        return read(self, name, *args, **kwargs)

    return noted
