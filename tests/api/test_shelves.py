from tests.discovery.sites import rate_all


def test_a_member_s_shelves(trained_site, alice, api_as):
    rate_all(alice, trained_site.horror[:1], 5)
    client = api_as(alice)
    top, because, *_rest = client.get("/api/v1/shelves/").json()["results"]
    assert top["items"] == client.get("/api/v1/recommendations/?page_size=4").json()["results"]
    assert (because["kind"], because["liked"]["title"]) == ("because", "Horror 0")


def test_a_visitor_s_shelves(site, api_as):
    shelves = api_as(None).get("/api/v1/shelves/").json()["results"]
    assert [shelf["kind"] for shelf in shelves] == ["popular"]
    assert shelves[0]["items"][0]["predicted_rating"] is None
