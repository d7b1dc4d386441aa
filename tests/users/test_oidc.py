"""Sign-in against a small OpenID Connect provider on loopback."""

import base64
import hashlib
import json
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import jwt
import pytest
from allauth.socialaccount.providers import registry
from cryptography.hazmat.primitives.asymmetric import rsa
from django.urls import reverse

from movierec.users.invitations import invite
from movierec.users.models import User

KEY = rsa.generate_private_key(65537, 2048)
LOGIN = "/accounts/oidc/sso/login/"
PERSON = {"sub": "248289761001", "preferred_username": "jane", "email": "jane@example.org"}


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        # `self.path` would hide a doubled slash.
        site, url = self.server.url, urlsplit(self.requestline.split()[1])
        if url.path == "/.well-known/openid-configuration":
            endpoints = [
                "authorization_endpoint",
                "token_endpoint",
                "userinfo_endpoint",
                "jwks_uri",
            ]
            self.answer(200, {"issuer": site} | {name: f"{site}/{name}" for name in endpoints})
        elif url.path == "/authorization_endpoint":
            self.server.asked = asked = dict(parse_qsl(url.query))
            back = urlencode({"code": "the-code", "state": asked["state"]})
            self.answer(200, {"go_to": f"{asked['redirect_uri']}?{back}"})
        elif url.path == "/jwks_uri":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
            self.answer(200, {"keys": [key | {"kid": "1", "alg": "RS256"}]})
        else:
            self.answer(200 if self.headers["Authorization"] == "Bearer access" else 401, PERSON)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        if self.server.wants_basic:
            known = (
                self.headers["Authorization"]
                == "Basic " + base64.b64encode(b"films:hush%2B").decode()
            )
        else:
            known = form.get("client_secret") == "hush+"
        if not known:
            self.answer(401, {"error": "invalid_client"})
            return
        if (form["code"], challenge) != ("the-code", self.server.asked["code_challenge"]):
            self.answer(400, {"error": "invalid_grant"})
            return
        now = int(time.time())
        claims = {"iss": self.server.url, "aud": self.server.audience, "iat": now, "exp": now + 60}
        id_token = jwt.encode(PERSON | claims, KEY, "RS256", {"kid": "1"})
        self.answer(200, {"access_token": "access", "token_type": "Bearer", "id_token": id_token})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def provider(configure, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.url, server.audience = f"http://127.0.0.1:{server.server_port}", "films"
        server.wants_basic = False
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(registry, "loaded", False)
        monkeypatch.setattr(registry, "provider_map", {})
        configure(
            MOVIEREC_OIDC_URL=f"{server.url}/",
            MOVIEREC_OIDC_NAME="Campus",
            MOVIEREC_OIDC_CLIENT_ID="films",
            MOVIEREC_OIDC_CLIENT_SECRET="hush+",
        )
        yield server
        server.shutdown()


def round_trip(browser, start=LOGIN):
    return browser.get(httpx.get(browser.post(start).url).json()["go_to"], follow=True)


def join(browser):
    round_trip(browser)
    return browser.post(reverse("socialaccount_signup"), {"username": "jane"})


def who(browser):
    return browser.get("/api/v1/me/").json().get("username")


@pytest.mark.parametrize("basic", [False, True])
def test_a_newcomer_chooses_a_username_and_is_known_from_then_on(
    provider, pages_as, settings, basic
):
    provider.wants_basic = basic
    settings.PRIVATE, settings.SIGNUP = True, "open"
    first, second = pages_as(None), pages_as(None)
    assert "Campus" in first.get(reverse("account_login")).text
    assert join(first).url == reverse("picker")
    round_trip(second)
    assert who(first) == who(second) == "jane"
    assert not User.objects.get().has_usable_password()


def test_a_matching_name_or_address_does_not_open_someone_elses_account(provider, pages_as, alice):
    User.objects.update(username="jane", email=PERSON["email"])
    browser = pages_as(None)
    join(browser)
    assert who(browser) is None


def test_a_member_connects_their_account(provider, pages_as, alice):
    round_trip(pages_as(alice), f"{LOGIN}?process=connect")
    assert "Campus" in pages_as(alice).get(reverse("socialaccount_connections")).text
    browser = pages_as(None)
    round_trip(browser)
    assert who(browser) == "alice"


def test_invite_only_holds_for_the_provider_too(provider, pages_as, settings):
    settings.SIGNUP = "invite"
    browser, link = pages_as(None), invite().get_absolute_url()
    join(browser)
    assert who(browser) is None
    browser.get(link)
    join(browser)
    assert who(browser) == "jane"
    assert pages_as(None).get(link).status_code == 404


def test_the_operator_can_admit_all_whom_the_provider_knows(provider, pages_as, configure):
    configure(MOVIEREC_SIGNUP="closed", MOVIEREC_OIDC_ADMITS_ALL="true")
    browser = pages_as(None)
    join(browser)
    assert who(browser) == "jane"


def test_a_token_meant_for_another_site_is_refused(provider, pages_as):
    join(pages_as(None))
    provider.audience = "elsewhere"
    browser = pages_as(None)
    round_trip(browser)
    assert who(browser) is None


def test_a_provider_that_is_down_gets_a_page_that_says_so(provider, pages_as):
    provider.shutdown()
    provider.server_close()
    assert pages_as(None).post(LOGIN).status_code == 502
