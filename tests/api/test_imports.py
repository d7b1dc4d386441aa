import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from movierec.imports.formats import limits
from tests.factories import make_movie
from tests.imports.files import SHEET, run_import, stars_of

URL = "/api/v1/imports/"


def upload(client, content, content_type="text/csv", **fields):
    file = SimpleUploadedFile("films.csv", content.encode(), content_type)
    return client.post(URL, {"file": file, **fields}, format="multipart")


@pytest.mark.parametrize("content_type", ["application/vnd.ms-excel", "application/octet-stream"])
def test_a_csv_is_accepted_under_any_mime_type(alice, api_as, work, content_type):
    response = upload(api_as(alice), SHEET + "Ran,1985,4,", content_type, scale=10)
    assert (response.status_code, response.json()["status"]) == (202, "queued")
    work()
    assert stars_of(alice) == {"Ran": 2}


def test_upload_answer_settle_and_undo(alice, api_as, work):
    emmas, client = [make_movie("Emma", 1996) for _ in range(2)], api_as(alice)
    url = f"{URL}{upload(client, SHEET + 'Emma,1996,4,').json()['id']}/"
    work()
    question = client.get(url).json()["question"]
    assert (question["about"], question["choices"]) == ("scale", ["5", "10", "20", "100"])
    assert client.post(f"{url}answer/", {"answer": 7}).status_code == 400
    assert client.post(f"{url}answer/", {"answer": 5}).status_code == 202
    work()
    assert client.get(url).json()["rows"] == {
        "matched": 0,
        "added": 0,
        "ambiguous": 1,
        "skipped": 0,
    }
    [row] = client.get(f"{url}rows/?outcome=ambiguous").json()["results"]
    assert [film["id"] for film in row["candidates"]] == [film.pk for film in emmas]
    for bad in [{}, {"movie": 2**70}, {"movie": 2**30}, {"choice": "x"}]:
        assert client.put(f"{url}rows/{row['id']}/", bad).status_code == 400
    settled = client.put(f"{url}rows/{row['id']}/", {"movie": emmas[1].pk}).json()
    assert (settled["movie"]["id"], stars_of(alice)) == (emmas[1].pk, {"Emma": 4})
    assert client.post(f"{url}undo/").json()["status"] == "undoing"
    work()
    assert (client.get(url).json()["status"], stars_of(alice)) == ("undone", {})


def test_a_cancelled_upload_is_never_read(alice, api_as, work):
    client = api_as(alice)
    pk = upload(client, SHEET + "Ran,1985,4.5,").json()["id"]
    assert client.post(f"{URL}{pk}/cancel/").json()["status"] == "cancelled"
    work()
    assert stars_of(alice) == {}


@pytest.mark.parametrize("excess", [1, 100_000])
def test_too_large_an_upload_is_refused(alice, api_as, monkeypatch, excess):
    monkeypatch.setattr(limits, "LARGEST_FILE", limits.MB)
    response = upload(api_as(alice), "x" * (limits.MB + excess))
    assert "larger than 1 MB" in response.json()["file"][0]
    assert not alice.imports.exists()


def test_nobody_else_reaches_an_import(alice, admin, api_as):
    job, other = run_import(alice, SHEET + "Ran,1985,4.5,"), api_as(admin)
    url = f"{URL}{job.pk}/"
    responses = [other.get(url), other.get(f"{url}rows/")]
    responses += [other.post(f"{url}{action}/") for action in ["answer", "cancel", "undo"]]
    responses += [other.put(f"{url}rows/{job.rows.get().pk}/", {"choice": "skip"})]
    responses += [api_as(alice).put(f"{URL}{10**30}/rows/{10**30}/", {"choice": "skip"})]
    assert {response.status_code for response in responses} == {404}
    assert other.get(URL).json()["results"] == []


def test_downloads(alice, api_as):
    run_import(alice, SHEET + "Ran,1985,4.5,")
    table = api_as(alice).get("/api/v1/exports/letterboxd/", HTTP_ACCEPT="text/csv")
    assert b",,Ran,1985,4.5," in table.content
    assert api_as(alice).get("/api/v1/exports/archive/").content.startswith(b"PK")
    assert api_as(None).get("/api/v1/exports/archive/").status_code == 401
