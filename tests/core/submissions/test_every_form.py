"""Every form on every page, sent twice by a browser without JavaScript."""

from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from tests.tour import furnish, is_page, page_urls


class Forms(HTMLParser):
    """A page's POST forms, each as its action and the fields that its first button would send."""

    def __init__(self, page):
        super().__init__()
        self.found, self.fields = [], {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.fields = {}
            if given.get("method") == "post":
                self.found.append((given.get("action", ""), self.fields))
        elif tag in ("input", "textarea", "button") and "name" in given:
            self.fields.setdefault(given["name"], given.get("value") or "Words")

    def handle_endtag(self, tag):
        if tag == "form":
            self.fields = {}


def test_no_form_does_anything_when_sent_again(pages_as, trained_site, admin, alice):
    reader, forms = pages_as(admin), {}
    for url in page_urls(furnish(admin, alice, trained_site.films)).values():
        page = reader.get(url)
        for action, fields in Forms(page.text).found if is_page(page) else []:
            address = urljoin(url, action)
            forms.setdefault(resolve(urlsplit(address).path).view_name, (address, fields))

    accepted, headers = set(), {"Origin": "http://testserver"}
    for name, (address, fields) in forms.items():
        with transaction.atomic():
            browser = pages_as(admin)
            first = browser.post(address, fields, headers=headers)
            with CaptureQueriesContext(connection) as queries:
                second = browser.post(address, fields, headers=headers)
            if first.status_code < 400:
                accepted.add(name)
                assert (second.status_code, second.text) == (first.status_code, first.text), name
                touched = [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]
                assert all("submissions_submission" in sql for sql in touched), name
            transaction.set_rollback(True)
    assert {"rate", "comment_write", "comment_delete", "clubs", "account_tokens"} <= accepted
