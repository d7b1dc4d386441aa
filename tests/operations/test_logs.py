import io
import json
import logging

import pytest
from django.test import Client

from movierec.users.invitations import first_admin_path
from movierec.users.tokens import create_token


@pytest.fixture
def log(settings, db):
    """What the site's own handler writes."""
    settings.LOG_REQUESTS = True
    handler = next(handler for handler in logging.root.handlers if handler.name == "stderr")
    text = io.StringIO()
    stderr = handler.setStream(text)
    yield text
    handler.setStream(stderr)


def test_a_request_is_one_line_of_json(log, client):
    client.get("/accounts/login/?next=/somewhere/")
    line = json.loads(log.getvalue())
    assert line.keys() >= {"time", "level", "logger", "ms"}
    assert (line["method"], line["route"], line["status"]) == ("GET", "/accounts/login/", 200)


def test_links_and_tokens_are_never_logged(log, alice, monkeypatch):
    link, token = first_admin_path(), create_token(user=alice)
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    client.get(link)
    client.get(link + "mistyped")
    client.get("/accounts/login/", {"next": link})
    client.get("/metrics", headers={"Authorization": f"Bearer {token}"})
    client.post(link)
    client.post(link, secure=True, headers={"Referer": f"https://elsewhere.example{link}"})
    monkeypatch.setattr("movierec.users.models.Invitation.objects", None)
    client.get(link)

    written = log.getvalue()
    assert "Referer checking failed" in written
    assert "Traceback" in written
    assert max(link.split("/"), key=len) not in written
    assert token not in written
