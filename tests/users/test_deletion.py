"""Deleting an account, when it is large, is cut short, or meets a write."""

import datetime
import io

import pytest
from django.utils import timezone

from movierec.core.jobs.services import revive_silent_jobs
from movierec.imports.services import import_now
from movierec.movies.models import Movie
from movierec.users import deletion, services, tokens
from movierec.users.models import AccountDeletion, User
from movierec.users.signals import account_erasing
from movierec.users.tasks import sweep
from tests.factories import make_member, make_movie

LONG_AGO = timezone.now() - datetime.timedelta(hours=1)


@pytest.fixture
def film(alice):
    """A listed film. Alice has rated it, and five films that are hers alone."""
    film = make_movie("Alien", 1979)
    rows = ["Name,Year,Rating", "Alien,1979,4", *(f"Home video {n},2001,3" for n in range(5))]
    import_now(user=alice, file=io.BytesIO("\n".join(rows).encode()), name="a.csv", scale=5)
    assert Movie.objects.count() == 6
    return film


def assert_erased(alice, film):
    assert not User.objects.filter(pk=alice.pk).exists()
    assert list(Movie.objects.values_list("pk", "rating_count")) == [(film.pk, 0)]
    assert AccountDeletion.objects.get().state == "done"


def test_an_ordinary_account_goes_at_once(alice, film):
    services.delete_account(user=alice)
    assert_erased(alice, film)


def test_a_large_account_closes_at_once_and_is_erased_though_the_site_stops(
    alice, film, pages_as, api_as, monkeypatch, work
):
    browser, api = pages_as(alice), api_as(alice)
    monkeypatch.setattr(deletion, "MOST_ROWS_AT_ONCE", 3)
    services.delete_account(user=alice)
    services.delete_account(user=alice)
    assert api.put(f"/api/v1/movies/{film.pk}/rating/", {"rating": 1}).status_code == 401
    assert browser.get("/accounts/").status_code == 302
    make_member("Alice")

    AccountDeletion.objects.update(state="running", attempts=1, heartbeat_at=LONG_AGO)
    revive_silent_jobs()
    work()
    assert_erased(alice, film)


def test_a_deletion_that_failed_is_tried_again(alice, film, work):
    def fail(**_):
        raise RuntimeError

    account_erasing.connect(fail)
    try:
        services.delete_account(user=alice)
    finally:
        account_erasing.disconnect(fail)
    assert AccountDeletion.objects.filter(state="failed").update(finished_at=LONG_AGO)
    sweep()
    work()
    assert_erased(alice, film)


@pytest.mark.django_db(transaction=True)
def test_a_write_that_began_before_the_deletion_is_refused_clearly(
    alice, film, api_as, monkeypatch
):
    api = api_as(alice)
    monkeypatch.setattr(tokens, "user_with_token", lambda secret: alice)
    services.delete_account(user=User.objects.get(pk=alice.pk))
    here = f"/api/v1/movies/{film.pk}"
    for answer in [
        api.put(f"{here}/rating/", {"rating": 1}),
        api.put(f"{here}/watchlist/"),
        api.post(f"{here}/diary/", {"date": "2020-01-01"}),
        api.post(f"{here}/comments/", {"text": "Too late"}),
        api.post("/api/v1/clubs/", {"name": "Too late"}),
        api.post("/api/v1/me/tokens/"),
    ]:
        assert answer.status_code in (401, 403), answer.request
    assert_erased(alice, film)
