"""The web server, with clients that are slow or unusual."""

import contextlib
import re
import socket
from urllib.parse import urljoin

import pytest

from tests.processes.sites import Site

pytestmark = [pytest.mark.processes, pytest.mark.xdist_group("web")]

MEMBER = """
from django.test import Client
from movierec.users.models import User
from movierec.users.tokens import create_token
user, browser = User.objects.create_user("alice"), Client()
browser.force_login(user)
print(create_token(user=user), browser.session.session_key)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = {"MOVIEREC_WEB_WORKERS": "1", "MOVIEREC_LOG_REQUESTS": "true"}
    with Site(tmp_path_factory.mktemp("web"), **settings) as site:
        site.token, site.session = site.shell(MEMBER).split()
        site.serve(command="web")
        yield site


def begin_request(site, length, start=b""):
    client = socket.create_connection(("127.0.0.1", site.port), timeout=30)
    head = (
        f"POST /api/v1/me/tokens/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        f"Authorization: Bearer {site.token}\r\nContent-Type: application/json\r\n\r\n"
    )
    client.sendall(head.encode() + start)
    return client


def test_half_sent_forms_hold_nobody_up_and_save_nothing(site):
    with contextlib.ExitStack() as stack:
        slow = [stack.enter_context(begin_request(site, 4, b"{}")) for _ in range(48)]
        for page in ["/healthz", "/films/"]:
            assert site.client().get(page, timeout=30).status_code == 200
        slow[0].sendall(b"  ")
        assert slow[0].recv(12) == b"HTTP/1.1 201"
    assert site.client(site.token).get("/api/v1/me/tokens/").json()["count"] == 2


def test_a_body_that_is_too_large_is_refused_before_it_is_read(site):
    with begin_request(site, 2**30) as client:
        assert client.recv(12) == b"HTTP/1.1 413"


def test_a_chunked_body_is_read(site):
    api = site.client(site.token)
    changed = api.patch(
        "/api/v1/me/",
        content=iter([b'{"language"', b" " * 2**21, b': "vi"}']),
        headers={"Content-Type": "application/json"},
    )
    assert changed.request.headers["Transfer-Encoding"] == "chunked"
    assert changed.json()["language"] == "vi"

    upload = [
        b'--edge\r\nContent-Disposition: form-data; name="file"; filename="ratings.csv"\r\n\r\n',
        b"Name,Year,Rating\nAlien,1979,4\n\r\n--edge--\r\n",
    ]
    form = {"Content-Type": "multipart/form-data; boundary=edge"}
    assert api.post("/api/v1/imports/", content=iter(upload), headers=form).is_success


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_our_cookies_are_read_beside_one_that_is_not_ascii(site, encoding):
    cookie = f"name=Zoë; sessionid={site.session}".encode(encoding)
    assert site.client().get("/api/v1/me/", headers={"Cookie": cookie}).status_code == 200


def test_every_file_that_pages_load_is_served_for_good(site):
    browser = site.client(cookies={"sessionid": site.session})
    found = {
        address
        for page in ["/", "/films/", "/accounts/", "/api/v1/docs/"]
        for address in re.findall(r'"(/static/[^"#]+)', browser.get(page).raise_for_status().text)
    }
    assert any("swagger" in address for address in found)
    for address in found:
        file = browser.get(address).raise_for_status()
        assert "immutable" in file.headers["Cache-Control"], address
        if address.endswith(".css"):
            for font in re.findall(r'url\("([^"]+\.woff2)"\)', file.text):
                browser.get(urljoin(address, font)).raise_for_status()


def test_a_secret_in_an_address_stays_out_of_the_log(site):
    for address in ["/hooks/hush/", "/accounts/welcome/hush/", "/accounts/welcome/hush"]:
        site.client().post(f"{address}?key=hush")
    assert "/accounts/welcome/<slug:key>/" in site.logs()
    assert "hush" not in site.logs()


def test_a_running_site_is_not_restored_over(site):
    assert "Stop it first" in site.run("restore", "any.zip", "--replace", check=False).stderr
