from types import SimpleNamespace

import pytest
from django.urls import reverse
from django_ratelimit import core


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=6015)
    monkeypatch.setattr(core, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


def write(client):
    return client.patch("/api/v1/me/", {"ratings_public": True})


def test_pages_and_tokens_share_one_allowance(settings, clock, pages_as, api_as, alice, bob):
    settings.WRITES_A_MINUTE = 4
    first, second, browser = api_as(alice), api_as(alice), pages_as(alice)
    assert [write(client).status_code for client in [first, second, first]] == [200] * 3
    assert browser.post(reverse("comments_publish")).status_code == 302

    for refusal in [write(second), browser.post(reverse("comments_publish"))]:
        assert refusal.status_code == 429
        assert 0 < int(refusal["Retry-After"]) <= 61
    assert "detail" in write(first).json()
    assert first.get("/api/v1/me/").status_code == 200
    assert write(api_as(bob)).status_code == 200
    clock.now += int(refusal["Retry-After"])
    assert write(second).status_code == 200


def test_visitors_are_counted_by_address(settings, pages_as):
    settings.WRITES_A_MINUTE = 2
    answers = [
        pages_as(None).post("/i18n/setlang/", REMOTE_ADDR=address).status_code
        for address in ["192.0.2.1"] * 3 + ["192.0.2.2"]
    ]
    assert answers == [302, 302, 429, 302]


def test_zero_turns_the_limit_off(settings, api_as, alice):
    settings.WRITES_A_MINUTE = 0
    assert write(api_as(alice)).status_code == 200
