"""The search, filters and sort that all of a member's library shares, with hearts and tags."""

from datetime import date

import pytest

from movierec.lists.services import add_movie, create_list
from movierec.movies.models import Movie
from movierec.ratings.services import log_viewing, rate, set_mark, tag_names, tag_viewing
from movierec.users.models import User
from tests.factories import make_movie
from tests.lists.test_editing import HTMX, undo

DAY = date(2020, 1, 1)


@pytest.fixture
def places(alice, bob):
    """The page and the endpoint of five places that hold the same three films."""
    films = [
        make_movie("Mùa hè", 2000, genres=["Drama"], runtime=112, directors=["Trần Anh Hùng"]),
        make_movie("Alien", 1979, genres=["Horror"], runtime=117),
        make_movie("Duel", 1971, genres=["Horror"]),
    ]
    make_movie("Alien 3", 1992, genres=["Horror"])
    named = create_list(user=alice, name="All")
    for film, stars, tag in zip(films, [3, 5, 4], ["Cinema", "home", "cinema"], strict=True):
        rate(user=alice, movie=film, stars=stars)
        log_viewing(user=alice, movie=film, date=DAY, tags=[tag])
        log_viewing(user=bob, movie=film, date=DAY, tags=["bobs"])
        set_mark(user=alice, movie=film, kind="liked", on=True)
        set_mark(user=alice, movie=film, kind="watchlist", on=True)
        add_movie(movie_list=named, movie=film)
    return [
        *[(f"/{name}/", name) for name in ["ratings", "diary"]],
        *[(f"/lists/{name}/", name) for name in ["liked", "watchlist"]],
        (named.get_absolute_url(), f"lists/{named.pk}/movies"),
    ]


EXPECTED = {
    "q=alien": ["Alien"],
    "q=mua+he": ["Mùa hè"],
    "q=anh+hung": ["Mùa hè"],
    "genre=Horror&sort=oldest": ["Duel", "Alien"],
    "year_from=1975&sort=title": ["Alien", "Mùa hè"],
    "tag=CINEMA&sort=newest": ["Mùa hè", "Duel"],
    "tag=bobs": [],
    "library=1": [],
    "sort=highest": ["Alien", "Duel", "Mùa hè"],
    "sort=lowest&watchlist=1": ["Mùa hè", "Duel", "Alien"],
    "sort=shortest": ["Mùa hè", "Alien", "Duel"],
    "sort=predicted&q=duel": ["Duel"],
}


def test_every_place_answers_a_query_alike(places, alice, pages_as, api_as):
    pages, api = pages_as(alice), api_as(alice)
    for url, endpoint in places:
        for query, titles in EXPECTED.items():
            shown = pages.get(f"{url}?{query}").context["page"]
            rows = api.get(f"/api/v1/{endpoint}/?{query}").json()["results"]
            assert [row.movie.title for row in shown] == titles, (url, query)
            assert [row["movie"]["title"] for row in rows] == titles, (endpoint, query)
        assert "made no sense" in pages.get(f"{url}?sort=nonsense").text
        assert api.get(f"/api/v1/{endpoint}/?sort=nonsense").status_code == 400


def test_predicted_stars_sort_across_pages(trained_site, alice, api_as):
    for film in trained_site.comedy[:6]:
        rate(user=alice, movie=film, stars=5)
    for film in trained_site.films:
        set_mark(user=alice, movie=film, kind="watchlist", on=True)
    api, url = api_as(alice), "/api/v1/watchlist/?sort=predicted&page="
    rows = api.get(f"{url}1").json()["results"] + api.get(f"{url}2").json()["results"]
    stars = [row["predicted_rating"] for row in rows]
    assert len({row["movie"]["id"] for row in rows}) == 36
    assert stars == sorted(stars, reverse=True)
    assert stars[0] > stars[-1]


def test_an_age_limit_hides_wanted_and_liked_films(places, alice, api_as):
    Movie.objects.update(minimum_age=18)
    User.objects.filter(pk=alice.pk).update(age_limit=12)
    set_mark(user=alice, movie=Movie.objects.get(title="Alien 3"), kind="watchlist", on=True)
    api = api_as(alice)
    assert "Alien 3" not in api.get("/api/v1/watchlist/").text
    assert api.get("/api/v1/liked/").json()["count"] == 0


def test_a_heart_takes_a_film_off_the_watchlist_until_it_is_undone(alice, pages_as):
    film, client = make_movie(), pages_as(alice)
    set_mark(user=alice, movie=film, kind="watchlist", on=True)
    liked = client.post(f"/films/{film.pk}/mark/liked/", {"on": 1}, headers=HTMX)
    assert alice.marks.get().kind == "liked"
    undo(client, liked)
    assert alice.marks.get().kind == "watchlist"


def test_undo_leaves_a_rating_that_another_device_changed(alice, pages_as):
    film, client = make_movie(), pages_as(alice)
    rated = client.post(f"/films/{film.pk}/rate/", {"rating": 3}, headers=HTMX)
    rate(user=alice, movie=film, stars=5)
    assert "nothing was undone" in undo(client, rated).text
    assert alice.ratings.get().stars == 5


def test_spellings_of_one_tag_meet():
    assert tag_names(["Ra\u0323p,  with   Mum,", "rạp"]) == ["rạp", "with mum"]


def test_tags_survive_an_old_tabs_change_of_date_and_an_undone_removal(alice, pages_as):
    film, client = make_movie(), pages_as(alice)
    entry = {"movie": film.pk, "date": "2020-01-01", "tags": "home"}
    client.post("/diary/log/", entry, headers=HTMX)
    tag_viewing(user=alice, movie=film, date=DAY, tags=["cinema", "70mm"])
    client.post("/diary/log/", entry | {"move": 1, "to": "2020-01-02", "old_tags": "home"})
    removal = {"movie": film.pk, "date": "2020-01-02", "remove": 1}
    undo(client, client.post("/diary/log/", removal, headers=HTMX))
    assert alice.viewings.get().tag_names == ["70mm", "cinema"]


def test_tags_through_the_api(alice, api_as):
    api, url = api_as(alice), f"/api/v1/movies/{make_movie().pk}/diary/"
    assert api.post(url, {"date": "2020-01-01", "tags": ["a" * 101]}).status_code == 400
    assert not alice.viewings.exists()
    made = api.post(url, {"date": "2020-01-01", "tags": ["Home"]}).json()
    url = f"/api/v1/diary/{made['id']}/"
    assert api.patch(url, {"date": "2020-01-02"}).json()["tags"] == ["home"]
    assert api.patch(url, {"tags": []}).json()["tags"] == []
