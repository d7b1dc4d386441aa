"""Every form on every page, sent twice by a browser without JavaScript."""

from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.apps import apps
from django.contrib.messages import ERROR, get_messages
from django.db import transaction
from django.urls import resolve

from tests.tour import furnish, is_page, page_urls

# Setting a state again may write these anew.
STAMPS = {"id", "taste_version", "time"}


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


def spelled(value):
    """PostgreSQL gives binary columns as memory views, whose `repr` is an address."""
    return repr(bytes(value) if isinstance(value, memoryview) else value)


def stored_rows():
    tables = {}
    for model in apps.get_models(include_auto_created=True):
        names = [field.attname for field in model._meta.concrete_fields]
        names = [name for name in names if name not in STAMPS and not name.endswith("_at")]
        rows = model._base_manager.values_list(*names)
        tables[model._meta.label] = sorted([spelled(value) for value in row] for row in rows)
    del tables["sessions.Session"]
    return tables


def outcome(response):
    return response.status_code, response.get("Location")


def errors(response):
    return {str(each) for each in get_messages(response.wsgi_request) if each.level == ERROR}


def test_no_form_does_anything_when_sent_again(pages_as, trained_site, admin, alice):
    reader, forms = pages_as(admin), {}
    for url in page_urls(furnish(admin, alice, trained_site.films)).values():
        page = reader.get(url)
        for action, fields in Forms(page.text).found if is_page(page) else []:
            address = urljoin(url, action)
            forms.setdefault(resolve(urlsplit(address).path).view_name, (address, fields))

    accepted, faults, headers = set(), [], {"Origin": "http://testserver"}
    for name, (address, fields) in forms.items():
        with transaction.atomic():
            browser = pages_as(admin)
            first = browser.post(address, fields, headers=headers)
            if first.status_code < 400:
                accepted.add(name)
                before = stored_rows()
                second = browser.post(address, fields, headers=headers)
                after = stored_rows()
                faults += [f"{name} changed {key}" for key in before if before[key] != after[key]]
                faults += [f"{name} said {text}" for text in errors(second) - errors(first)]
                # A page with a new secret is not shown again.
                if first.status_code != 201 and outcome(first) != outcome(second):
                    faults.append(f"{name} answered {first} and then {second}")
            transaction.set_rollback(True)
    assert not faults, "\n".join(faults)
    assert {"rate", "comment_write", "comment_delete", "clubs", "account_tokens"} <= accepted
