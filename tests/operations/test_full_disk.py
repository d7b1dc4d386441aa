from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from movierec.core import disk
from movierec.operations import metrics
from tests.factories import make_member


@pytest.fixture
def full_disk(db, monkeypatch):
    """Call it, and every write to the database fails as it would then."""

    def refuse_writes(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    def fill():
        monkeypatch.setattr(disk.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        connection.execute_wrappers.append(refuse_writes)

    yield fill
    connection.execute_wrappers.clear()


def test_health_checks_fail_and_nothing_is_counted(full_disk, client):
    full_disk()
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()) == (503, {"status": "disk full"})
    with pytest.raises(CommandError, match="full"):
        call_command("health")
    metrics.count_request("/uncounted/", 200, 0.1)
    assert "/uncounted/" not in str(metrics.RESPONSES.collect())


def test_a_write_is_told_why_it_failed(full_disk, pages_as, api_as, alice):
    browser, api = pages_as(alice), api_as(alice)
    browser.raise_request_exception = api.raise_request_exception = False
    full_disk()
    for answer in [browser.post("/accounts/", {"language": "en"}), api.post("/api/v1/me/tokens/")]:
        assert answer.status_code == 503
        assert "disk is full" in answer.text


def test_pages_can_still_be_read(trained_site, full_disk, pages_as, api_as):
    member = make_member("carol")
    browser, api = pages_as(member), api_as(member)
    for film in trained_site.horror[:6]:
        api.put(f"/api/v1/movies/{film.pk}/rating/", {"rating": 5})
    full_disk()
    film = trained_site.films[0].get_absolute_url()
    for page in ["/", "/for-you/", "/taste/", "/films/", "/collections/", film]:
        assert browser.get(page).status_code == 200, page
