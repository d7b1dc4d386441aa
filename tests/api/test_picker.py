import pytest

from tests.discovery.sites import build_collections
from tests.factories import make_movie

PICKER = "/api/v1/picker/"


def test_a_round_through_the_api(trained_site, alice, api_as):
    build_collections()
    client = api_as(alice)
    first = client.get(PICKER).json()["card"]
    url = f"{PICKER}answers/{first['id']}/"
    after = client.put(url, {"rating": 4.5}).json()
    assert (after["step"], after["answers"]) == (1, [{"movie": first, "rating": 4.5}])
    assert client.delete(url).json()["card"] == first
    assert not alice.ratings.exists()

    card = first
    for rating in [None, 5] * 5:
        card = client.put(f"{PICKER}answers/{card['id']}/", {"rating": rating}).json()["card"]
    assert card is None
    assert client.get("/api/v1/recommendations/").json()["personal"]
    assert client.delete(PICKER).status_code == 204
    assert client.get(PICKER).json()["step"] == 0


@pytest.mark.parametrize("body", [{}, {"rating": 4.2}, {"rating": "NaN"}, {"rating": 0}, []])
def test_a_bad_answer_is_refused(body, alice, api_as):
    client = api_as(alice)
    assert client.put(f"{PICKER}answers/{make_movie().pk}/", body).status_code == 400
    assert client.get(PICKER).json()["answers"] == []
