"""Every URL, by every method, in every role that `rules` describes."""

import json
import re
from contextlib import contextmanager
from copy import deepcopy

import pytest
from django.apps import apps
from django.contrib import admin as django_admin
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from movierec.social.friends.models import Block, Follow
from movierec.users.models import User
from tests.guards.rules import (
    ADMINS,
    ANYONE,
    FOR_FOLLOWERS,
    NOBODY,
    OWNER_OR_ADMINS,
    OWNER_OR_FOLLOWERS,
    SECRET,
    named_patterns,
    subjects,
)

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
WRITE = re.compile(r'\s*(INSERT|UPDATE|DELETE)(?!.*"django_session")', re.IGNORECASE)


def test_every_url_has_one_expectation():
    expected = [name for subject in subjects().values() for name in subject.URLS]
    found = [name for name, _ in named_patterns() if not name.startswith("admin:")]
    assert set(found) - set(expected) == set(), "Add these to tests/guards/expectations/"
    assert sorted(found) == sorted(expected)


@pytest.fixture
def ask(world, pages_as, api_as):
    """Make a request and take it back. Gives its outcome, and what it did that nobody may."""
    people = {who: getattr(world, who, None) for who in ANYONE}
    browsers = {who: pages_as(user) for who, user in people.items()}
    scripts = {who: api_as(user) for who, user in people.items()}
    cookies = {who: deepcopy(browser.cookies) for who, browser in browsers.items()}
    alices = data_of(world.alice)
    ties = {who: ties_of(world.alice, user) for who, user in people.items()}

    def asked(who, method, path, body):
        with undone() as writes:
            if path.startswith("/api/"):
                response = scripts[who].generic(method, path, json.dumps(body), "application/json")
            else:
                browser = browsers[who]
                browser.cookies = deepcopy(cookies[who])
                post = method == "POST"
                response = browser.post(path, body) if post else browser.generic(method, path)
            outcome, faults = outcome_of(response), []
            if writes and outcome != "let in":
                faults.append(f"was refused, but ran {writes[0][:60]}")
            if who != "alice" and SECRET.encode() in response.getvalue():
                faults.append("saw Alice's secret")
            if who not in OWNER_OR_FOLLOWERS and FOR_FOLLOWERS.encode() in response.getvalue():
                faults.append("saw what Alice shares with her followers")
            if writes and who not in OWNER_OR_ADMINS:
                now, person = data_of(world.alice), people[who]
                if not_shared(now, person) != not_shared(alices, person):
                    faults.append("changed Alice's data")
                if ties_of(world.alice, person) - ties[who]:
                    faults.append("came closer to Alice without her consent")
        return outcome, faults

    return asked


@pytest.mark.parametrize("subject", subjects())
def test_only_those_expected_get_in(subject, world, ask):
    faults = []
    for name, url in subjects()[subject].URLS.items():
        path = reverse(name, args=url.arguments(world))
        for method in METHODS:
            allowed = url.allowed.get(method)
            # An admin gets furthest, and tells whether the view takes this method at all.
            if allowed is None and ask("admin", method, path, {})[0] == "no such method":
                continue
            for who in sorted(ANYONE):
                outcome, found = ask(who, method, path, url.body(world))
                if allowed is None:
                    # A view may take another method for a GET, but must then admit no more people.
                    if outcome == "let in" and who not in url.allowed.get("GET", NOBODY):
                        found.append("was let in by a method that has no expectation")
                elif (outcome == "let in") != (who in allowed):
                    found.append(f"was {outcome}")
                faults += [f"{method} {name}: {who} {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def test_every_method_of_the_api_has_an_expectation():
    urls = {name: url for subject in subjects().values() for name, url in subject.URLS.items()}
    for name, pattern in named_patterns():
        if name.startswith("api:") and name in urls:
            taken = {method for method in METHODS if hasattr(pattern.callback.cls, method.lower())}
            assert set(urls[name].allowed) == taken, name


def test_django_admin_is_for_admins_alone(world, ask):
    paths = [reverse("admin:index"), reverse("admin:password_change")]
    for model in django_admin.site._registry:
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        paths += [listing, f"{listing}?q=a"]
        if row := model._base_manager.last() if model is not User else world.alice:
            paths.append(f"{listing}{row.pk}/change/")
    for path in paths:
        for who in ANYONE:
            assert ask(who, "GET", path, {}) == ("let in" if who in ADMINS else "refused", []), path
        assert ask("alice", "POST", path, {}) == ("refused", []), path


def test_no_url_takes_a_browsers_post_without_its_csrf_token(world):
    forger = Client(enforce_csrf_checks=True)
    forger.force_login(world.admin)
    for subject in subjects().values():
        for name, url in subject.URLS.items():
            if url.allowed.get("POST"):
                path = reverse(name, args=url.arguments(world))
                assert forger.generic("POST", path).status_code == 403, name


def outcome_of(response):
    if response.status_code == 405:
        return "no such method"
    to_sign_in = re.match(r"/(accounts|admin)/login/\?next=", response.get("Location", ""))
    return "refused" if to_sign_in or response.status_code in (401, 403, 404) else "let in"


@contextmanager
def undone():
    writes = []

    def note(execute, sql, *rest):
        if WRITE.match(sql):
            writes.append(sql)
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield writes
        transaction.set_rollback(True)


def data_of(user):
    """Each row that points to the member, with the ids of all the members that it points to."""
    rows = [({user.pk}, row) for row in User.objects.filter(pk=user.pk).values()]
    for model in apps.get_models():
        keys = [each.attname for each in model._meta.concrete_fields if each.related_model is User]
        for key in keys:
            owned = model._base_manager.filter(**{key: user.pk}).order_by("pk").values()
            rows += [({row[each] for each in keys}, row) for row in owned]
    return rows


def not_shared(rows, other):
    """A follow, a block or a sent film belongs to two members, and goes when either leaves."""
    return [row for members, row in rows if getattr(other, "pk", 0) not in members]


def ties_of(user, other):
    """A set that grows as the other member gains access to this one."""
    other_id = getattr(other, "pk", 0)
    follows = Follow.objects.filter(followed=user, follower=other_id)
    unblocked = User.objects.filter(pk=other_id, is_member=True).exclude(
        pk__in=Block.objects.filter(blocker=user).values("blocked")
    )
    ties = {"follows": follows.active(), "approved": follows.approved(), "unblocked": unblocked}
    return {name for name, rows in ties.items() if rows.exists()}
