import datetime

import pytest

from filtering.queries import recommend
from movierec.api.serializers import MovieSerializer
from movierec.ratings.services import log_viewing, rate

URL = "/api/v1/recommendations/"


@pytest.fixture
def client(trained_site, alice, api_as):
    rate(user=alice, movie=trained_site.horror[0], stars=5)
    return api_as(alice)


def test_pages_join_up_into_the_list_that_the_site_shows(client, alice):
    rows, url = [], f"{URL}?page_size=15"
    while url:
        body = client.get(url).json()
        rows, url = rows + body["results"], body["next"]
    assert [(row["rank"], row["movie"], row["predicted_rating"]) for row in rows] == [
        (item.rank, MovieSerializer(item.movie).data, item.estimate.stars)
        for item in recommend(alice, limit=100).items
    ]


def test_each_member_gets_only_their_own(client, bob, api_as):
    assert client.get(URL).json()["personal"]
    assert not api_as(bob).get(URL).json()["personal"]
    assert api_as(None).get(URL).status_code == 401


def test_filters(client):
    rows = client.get(URL, {"genre": "Western", "year_from": 1990}).json()["results"]
    assert sorted(row["movie"]["title"] for row in rows) == ["Western 10", "Western 11"]
    assert list(client.get(URL, {"adventure": 7}).json()) == ["adventure"]


def test_each_pick_has_a_reason_in_words(client, trained_site):
    body = client.get(URL).json()
    assert body["history"] == {"used": 1, "total": 1}
    for row in body["results"]:
        assert row["reasons"]
        assert all(reason["name"] in reason["text"] for reason in row["reasons"])


@pytest.mark.parametrize("query", ["", "adventure=0.5&", "not_genre=Western&"])
def test_queries_grow_with_neither_the_page_nor_the_history(
    client, count_queries, trained_site, alice, query
):
    few = count_queries(client, f"{URL}?{query}page_size=5")
    for film in trained_site.horror[1:4] + trained_site.comedy[:4]:
        rate(user=alice, movie=film, stars=5)
        log_viewing(user=alice, movie=film, date=datetime.date(2020, 1, 1))
    # Films and features are named by one query each, which is skipped where none is cited.
    assert count_queries(client, f"{URL}?{query}page_size=100") <= few + 1 <= 25
