"""An age limit holds wherever films are offered, and leaves the member's history alone."""

import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from filtering import queries, services
from filtering.models import StoredList
from movierec.discovery.models import Collection
from movierec.discovery.tasks import sweep
from movierec.movies.models import Feature, Movie
from movierec.ratings.services import rate, set_mark
from movierec.users.services import set_age_limit


@pytest.fixture
def aged(site):
    """Of every three films, one is for age 6, one is for 18 and one has no known rating."""
    for start, age in enumerate([6, 18]):
        Movie.objects.with_ids([film.pk for film in site.films[start::3]]).update(minimum_age=age)
    site.suitable = {film.pk for film in site.films[::3]}
    return site


@pytest.fixture
def child(aged, alice):
    for film in aged.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    services.train_now(may_tune=False)
    return alice


def film_ids(data):
    """Of every film anywhere in an API's answer."""
    if isinstance(data, dict) and "runtime" in data:
        return {data["id"]}
    parts = data.values() if isinstance(data, dict) else data if isinstance(data, list) else []
    return set().union(*map(film_ids, parts))


def test_a_limit_applies_at_once_to_all_that_is_offered(aged, child, admin, api_as, work):
    sweep()
    work()
    api, genre = api_as(child), Feature.objects.get(name="Horror")
    urls = [
        "recommendations/",
        "recommendations/?genre=Horror&adventure=1",
        "shelves/",
        "movies/",
        "movies/?search=horror",
        f"movies/?feature={genre.pk}",
        f"movies/{aged.horror[0].pk}/similar/",
        "suggestions/?search=comedy",
        "collections/",
        f"collections/{Collection.objects.first().pk}/movies/",
    ]

    def offered():
        return {url: film_ids(api.get(f"/api/v1/{url}").json()) for url in urls}

    before = offered()
    assert [url for url, ids in before.items() if ids <= aged.suitable] == []
    account = reverse("api:account", args=[child.pk])
    assert api_as(admin).patch(account, {"age_limit": 6}, format="json").json()["age_limit"] == 6
    assert [url for url, ids in offered().items() if not ids or ids - aged.suitable] == []
    api_as(admin).patch(account, {"age_limit": None}, format="json")
    assert offered() == before


def test_the_picker_and_a_newcomers_list_keep_to_it(aged, bob, pages_as):
    set_age_limit(user=bob, age_limit=12)
    assert {item.movie.pk for item in queries.recommend(bob).items} == aged.suitable
    pages = pages_as(bob)
    for _ in range(5):
        card = pages.get(reverse("picker")).context["round"].card
        assert card.pk in aged.suitable
        pages.post(reverse("picker_answer", args=[card.pk]))


def test_lists_made_in_bulk_and_the_export_keep_to_it(aged, child):
    set_age_limit(user=child, age_limit=6)
    services.train_now(may_tune=False)
    expected = aged.suitable - {aged.horror[0].pk}
    assert set(StoredList.objects.get(user=child).movie_ids) == expected
    call_command("export_recommendations", stdout=(out := io.StringIO()))
    rows = [line.split(",") for line in out.getvalue().splitlines()]
    assert {int(film) for person, film, _rank in rows if person == "alice"} == expected


def test_the_limit_holds_for_their_own_history_until_it_is_lifted(aged, child, api_as, pages_as):
    rated, wanted, unknown = aged.horror[1], aged.horror[4], aged.horror[5]
    set_mark(user=child, movie=wanted, kind="watchlist", on=True)
    set_age_limit(user=child, age_limit=0)
    assert api_as(child).get(reverse("api:ratings")).json()["count"] == 0
    pages = pages_as(child)
    codes = [pages.get(film.get_absolute_url()).status_code for film in (rated, wanted, unknown)]
    assert codes == [404, 404, 404]
    assert pages_as(None).get(rated.get_absolute_url()).status_code == 302
    set_age_limit(user=child, age_limit=None)
    assert api_as(child).get(reverse("api:ratings")).json()["count"] == 3


def test_only_an_admin_sets_it_and_only_to_an_age(aged, alice, admin, api_as, pages_as):
    page, account = (reverse(name, args=[alice.pk]) for name in ("manage_member", "api:account"))
    shown = pages_as(admin).post(page, {"change": "age_limit", "age_limit": 0}, follow=True)
    assert "they will see none" in shown.text
    assert api_as(alice).patch(account, {"age_limit": 18}).status_code == 403
    for bad in (-1, 200, "ten"):
        assert api_as(admin).patch(account, {"age_limit": bad}).status_code == 400
        assert (
            pages_as(admin).post(page, {"change": "age_limit", "age_limit": bad}).status_code == 400
        )
    api_as(admin).patch(account, {"is_active": True}, format="json")
    alice.refresh_from_db()
    assert alice.age_limit == 0
