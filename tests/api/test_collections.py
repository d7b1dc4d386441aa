from tests.discovery.sites import build_collections

COLLECTIONS = "/api/v1/collections/"


def test_anyone_can_browse_them(trained_site, api_as):
    build_collections()
    client = api_as(None)
    first, _second, _third = client.get(COLLECTIONS).json()["results"]
    films = client.get(f"{COLLECTIONS}{first['id']}/movies/").json()["results"]
    assert (len(films), films[:3]) == (first["size"], first["covers"])
    found = client.get(f"{COLLECTIONS}{films[-1]['id']}/").json()
    assert found == {"id": first["id"], "name": first["name"], "size": 12}
    assert client.get(f"{COLLECTIONS}{10**30}/movies/").status_code == 404
