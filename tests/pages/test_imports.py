import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from movierec.imports.formats import limits
from tests.factories import make_movie
from tests.imports.files import SHEET, run_import, stars_of


def upload(client, content, name="films.csv"):
    return client.post("/import/", {"file": SimpleUploadedFile(name, content.encode())})


def test_the_whole_flow_without_javascript(alice, pages_as, work):
    client, right = pages_as(alice), make_movie("Aliens", 1986)
    url = upload(client, SHEET + "<b>Alien</b>,1979,4,").url
    assert "Waiting for a worker" in client.get(url).text
    work()
    assert "What are these ratings out of?" in client.get(url).text
    client.post(f"{url}answer/", {"answer": "5"})
    work()
    report = client.get(url).text
    assert "&lt;b&gt;Alien" in report and "<b>Alien" not in report
    row_url = f"{url}rows/{alice.imports.get().rows.get().pk}/"
    assert f'value="{right.pk}"' in client.get(row_url, {"q": "aliens"}).text
    assert "is now Aliens (1986)" in client.post(row_url, {"movie": right.pk}, follow=True).text
    assert stars_of(alice) == {"Aliens": 4}
    client.post(f"{url}undo/")
    work()
    assert "This import is undone" in client.get(url).text


def test_refusals_say_why(alice, pages_as, work, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", limits.MB)
    client = pages_as(alice)
    assert "Choose a file first" in client.post("/import/").text
    assert "larger than 1 MB" in upload(client, "x" * 2 * limits.MB).text
    url = upload(client, "nonsense", "100%s <i>.csv").url
    work()
    assert "100%s &lt;i&gt;.csv is not an export" in client.get(url).text


def test_an_upload_needs_its_csrf_token(alice):
    client = Client(enforce_csrf_checks=True)
    client.force_login(alice)
    assert upload(client, SHEET + "Ran,1985,4.5,").status_code == 403


def test_nobody_else_reaches_an_import(alice, admin, pages_as):
    job, other = run_import(alice, SHEET + "Ran,1985,4.5,"), pages_as(admin)
    url = job.get_absolute_url()
    assert other.get(url).status_code == 404
    for action in ["answer", "cancel", "undo", f"rows/{job.rows.get().pk}"]:
        assert other.post(f"{url}{action}/").status_code == 404


@pytest.mark.parametrize(
    "url",
    [
        "/import/",
        "/import/{}/",
        "/import/{}/?show=added",
        "/export/archive.zip",
        "/export/letterboxd.csv",
        "/api/v1/imports/",
        "/api/v1/imports/{}/rows/",
    ],
)
def test_a_fixed_number_of_queries(alice, pages_as, url):
    client, counts = pages_as(alice), []
    for size in [1, 4]:
        for n in [*range(size)] * 2:
            make_movie(f"Twin {n}", 2000)
        rows = [f"{name} {n},2000,4.5,\n" for n in range(size) for name in ["Twin", "New"]]
        job = run_import(alice, SHEET + "".join(rows))
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url.format(job.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_plays_from_a_media_server_do_not_bury_the_uploads(client, alice):
    alice.imports.create(name="old.zip")
    for _ in range(11):
        alice.imports.create(name="Plex: Alien", source="plex")
    client.force_login(alice)
    files, plays = client.get("/import/").text, client.get("/import/?from=servers").text
    assert "old.zip" in files and "Plex: Alien" not in files
    assert "Plex: Alien" in plays and "old.zip" not in plays and "from=servers&amp;page=2" in plays
