import pytest

from filtering.serving.recommendations import recommend
from movierec.api.recommendations import RecommendationsSerializer
from movierec.api.serializers import MovieSerializer
from movierec.ratings.services import rate

URL = "/api/v1/recommendations/"


@pytest.fixture
def client(trained_site, alice, api_as):
    rate(user=alice, movie=trained_site.horror[0], stars=5)
    return api_as(alice)


def test_pages_join_up_into_the_list_that_the_site_shows(client, alice):
    rows, url = [], f"{URL}?page_size=15"
    while url:
        body = client.get(url).json()
        assert RecommendationsSerializer(body).data == body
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


def test_queries_do_not_grow_with_the_page(client, count_queries):
    assert count_queries(client, URL) == count_queries(client, f"{URL}?page_size=100") == 4
    filtered = f"{URL}?adventure=0.5&page_size="
    assert count_queries(client, f"{filtered}30") == count_queries(client, f"{filtered}100")
