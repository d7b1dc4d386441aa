from filtering.training import runs

URL = "/api/v1/training-runs/"


def test_an_admin_retrains_follows_the_run_and_rolls_back(trained_site, admin, api_as, work):
    client, before = api_as(admin), runs.live_run()
    started = client.post(URL, {"model": "graph"})
    assert (started.status_code, started.json()["state"]) == (202, "queued")
    assert client.get("/api/v1/training-status/").json()["queue_lag"] > 0
    work()
    run = client.get(f"{URL}{started.json()['id']}/").json()
    assert (run["state"], run["role"], run["model"]) == ("done", "live", "graph")
    assert "Learning" in run["seconds"]
    assert client.post(f"{URL}{before.pk}/make-live/").json()["role"] == "live"
    assert [row["role"] for row in client.get(URL).json()["results"]] == [None, "live"]


def test_bad_requests(admin, alice, api_as, count_queries):
    assert api_as(alice).post(URL, {}).status_code == 403
    client = api_as(admin)
    assert client.post(URL, {"model": "oracle"}).status_code == 400
    queued = client.post(URL, {}).json()["id"]
    assert client.post(f"{URL}{queued}/make-live/").status_code == 400
    assert client.post(f"{URL}{queued}/cancel/").json()["state"] == "cancelled"
    assert count_queries(client, URL) == 3
