import datetime
import json
import re

import pytest

from movierec.ratings.models import Viewing
from movierec.ratings.services import rate
from tests.factories import make_movie

HTMX = {"HX-Request": "true"}


@pytest.fixture
def movie(db):
    return make_movie()


@pytest.fixture
def client(pages_as, alice):
    return pages_as(alice)


def undo(client, response):
    form = re.search(
        r'<form method="post" action="([^"]+)"((?!<form).)*data-undo', response.text, re.S
    )
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', form[0]))
    return client.post(form[1], fields, headers=HTMX)


def test_a_rating_is_set_changed_and_cleared(client, alice, movie):
    url = f"/films/{movie.pk}/rate/"
    for sent, stars in [({"rating": 3.5}, 3.5), ({"rating": 5}, 5), ({"clear": 1}, None)]:
        response = client.post(url, sent, headers=HTMX)
        assert json.loads(response["HX-Trigger"])["stance"]["stars"] == stars
        assert [rating.stars for rating in alice.ratings.all()] == [stars] * bool(stars)


@pytest.mark.parametrize("language", ["en", "vi"])
@pytest.mark.parametrize("change", [{"rating": 1}, {"clear": 1}])
def test_undo_brings_a_rating_back_with_its_date(client, alice, movie, change, language):
    client.cookies["django_language"] = language
    rate(user=alice, movie=movie, stars=3.5, time=86400, date_only=True)
    undo(client, client.post(f"/films/{movie.pk}/rate/", change, headers=HTMX))
    assert alice.ratings.values_list("half_stars", "time", "date_only").get() == (7, 86400, True)


@pytest.mark.parametrize("stars", ["", "0", "3.3", "6", "nan", "many"])
def test_a_bad_rating_is_refused_with_a_message(client, alice, movie, stars):
    response = client.post(f"/films/{movie.pk}/rate/", {"rating": stars}, headers=HTMX)
    assert response.status_code == 422
    assert "toast error" in response.text
    assert not alice.ratings.exists()


@pytest.mark.parametrize("kind", ["watchlist", "seen", "hidden"])
def test_a_mark_is_listed_and_undone_without_javascript(client, movie, kind):
    page = f"/lists/{kind}/"
    response = client.post(
        f"/films/{movie.pk}/mark/{kind}/", {"on": 1}, headers={"Referer": page}, follow=True
    )
    assert [mark.movie for mark in response.context["page"]] == [movie]
    undo(client, response)
    assert not client.get(page).context["page"]


def test_a_form_never_returns_to_another_site(client, movie):
    headers = {"Referer": "https://elsewhere.example/"}
    assert client.post(f"/films/{movie.pk}/rate/", {"rating": 3}, headers=headers).url == "/"


def test_a_viewing_is_logged_and_its_removal_undone(client, alice, movie):
    entry = {"movie": movie.pk, "date": "2020-02-29"}
    client.post("/diary/log/", entry)
    assert "February 2020" in client.get("/diary/").text
    Viewing.objects.update(rewatch=True)
    response = client.post("/diary/log/", {**entry, "remove": 1}, headers=HTMX)
    assert not alice.viewings.exists()
    undo(client, response)
    assert alice.viewings.values_list("date", "rewatch").get() == (datetime.date(2020, 2, 29), True)


def test_logging_a_viewing_twice_offers_no_undo_that_would_remove_the_first(client, movie):
    entry = {"movie": movie.pk, "date": "2020-02-29"}
    assert "data-undo" in client.post("/diary/log/", entry, headers=HTMX).text
    assert "data-undo" not in client.post("/diary/log/", entry, headers=HTMX).text


@pytest.mark.parametrize("date", ["", "yesterday", "2999-01-01"])
def test_a_viewing_needs_a_day_that_has_come(client, alice, movie, date):
    response = client.post("/diary/log/", {"movie": movie.pk, "date": date}, headers=HTMX)
    assert response.status_code == 422
    assert not alice.viewings.exists()
