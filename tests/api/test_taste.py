from tests.discovery.sites import rate_all

TASTE = "/api/v1/taste/"


def test_links_are_read_and_switched(trained_site, alice, bob, api_as):
    rate_all(alice, trained_site.horror[:4], 4)
    client = api_as(alice)
    taste = client.get(TASTE).json()
    assert taste["genres"] == [{"name": "Horror", "films": 4, "mean": 4}]
    link = taste["links"][0]
    assert (link["name"], link["liked"], link["muted"]) == ("Horror", 4, False)

    assert client.get(f"{TASTE}links/?kind=genre").json()["results"] == [link]
    assert client.get(f"{TASTE}links/?kind=word").status_code == 400

    url = f"{TASTE}muted/{link['id']}/"
    assert client.put(url).status_code == 204
    muted = client.get(TASTE).json()["links"][0]
    assert (muted["id"], muted["muted"]) == (link["id"], True)
    assert api_as(bob).get(TASTE).json()["links"] == []
    assert client.delete(url).status_code == 204
    assert client.get(TASTE).json() == taste
    assert client.put(f"{TASTE}muted/{10**30}/").status_code == 404
