import pytest

from movierec.ratings.models import Rating, Viewing
from tests.factories import make_movie


def test_a_rating_is_put_read_and_deleted_by_its_owner_alone(alice, bob, api_as):
    url = f"/api/v1/movies/{make_movie().pk}/rating/"
    hers, his = api_as(alice), api_as(bob)
    assert hers.put(url, {"rating": 4.5}).json()["rating"] == 4.5
    assert his.get(url).status_code == 404
    assert his.get("/api/v1/ratings/").json()["results"] == []
    his.delete(url)
    assert hers.get(url).json()["movie"]["title"] == "Alien"
    assert hers.delete(url).status_code == 204
    assert not Rating.objects.exists()


@pytest.mark.parametrize("rating", [0, 4.3, 6, True, None, "five", "nan", [4], 10**400])
def test_a_bad_rating_is_refused_by_name(alice, api_as, rating):
    response = api_as(alice).put(f"/api/v1/movies/{make_movie().pk}/rating/", {"rating": rating})
    assert (response.status_code, list(response.json())) == (400, ["rating"])


def test_a_deeply_nested_body_is_refused(alice, api_as):
    url = f"/api/v1/movies/{make_movie().pk}/rating/"
    assert api_as(alice).put(url, "[" * 100_000, content_type="application/json").status_code == 400


def test_another_members_unlisted_film_cannot_be_rated(alice, api_as):
    url = f"/api/v1/movies/{make_movie(listed=False).pk}/rating/"
    assert api_as(alice).put(url, {"rating": 3}).status_code == 404


@pytest.mark.parametrize("kind", ["watchlist", "seen", "hidden"])
def test_marks(alice, api_as, kind):
    client, movie = api_as(alice), make_movie()

    def listed():
        return [row["movie"]["id"] for row in client.get(f"/api/v1/{kind}/").json()["results"]]

    client.put(f"/api/v1/movies/{movie.pk}/{kind}/")
    assert listed() == [movie.pk]
    client.delete(f"/api/v1/movies/{movie.pk}/{kind}/")
    assert listed() == []


def test_the_diary(alice, bob, api_as):
    client, url = api_as(alice), f"/api/v1/movies/{make_movie().pk}/diary/"
    first, again = (client.post(url, {"date": f"2020-01-0{day}"}).json() for day in (1, 2))
    assert (first["rewatch"], again["rewatch"]) == (False, True)
    assert client.post(url, {"date": "2999-01-01"}).status_code == 400
    assert api_as(bob).delete(f"/api/v1/diary/{first['id']}/").status_code == 404
    client.delete(f"/api/v1/diary/{first['id']}/")
    assert client.get("/api/v1/diary/").json()["results"] == [again | {"rewatch": False}]


@pytest.mark.parametrize("path", ["ratings/", "ratings/?sort=title", "watchlist/", "diary/"])
def test_lists_take_three_queries_and_one_for_tags(alice, api_as, count_queries, path):
    client = api_as(alice)
    for n in range(4):
        movie = make_movie(f"Film {n}")
        client.put(f"/api/v1/movies/{movie.pk}/rating/", {"rating": 3})
        client.put(f"/api/v1/movies/{movie.pk}/watchlist/")
        Viewing.objects.create(user=alice, movie=movie, date="2020-01-01")
    assert count_queries(client, f"/api/v1/{path}") == 3 + (path == "diary/")
