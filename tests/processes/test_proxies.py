"""The docs' proxy lines, with TLS, an odd port and a path."""

import contextlib
import re
import socket
import ssl
from pathlib import Path

import httpx
import pytest
import trustme

from tests.factories import PASSWORD
from tests.media.payloads import EVENING, jellyfin
from tests.processes.conftest import skipping_if_not_installed
from tests.processes.servers import Server, program, wait_for
from tests.processes.sites import QUICK

pytestmark = pytest.mark.processes

DOCS = (Path(__file__).parents[2] / "docs/operating/installing.md").read_text()
AUTHORITY = trustme.CA()


class Proxy(Server):
    def __init__(self, site):
        self.upstream = f"127.0.0.1:{site.port}"

    def prepare(self):
        pem = AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        pem.write_to_path(self.folder / "tls.pem")
        lines = re.search(rf"```{type(self).__name__.lower()}\n(.*?)```", DOCS, re.DOTALL)[1]
        config = self.around(lines.replace("127.0.0.1:8000", self.upstream))
        (self.folder / "config").write_text(config)

    def answers(self):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Caddy(Proxy):
    def around(self, lines):
        ours = f"127.0.0.1:{self.port} {{\nbind 127.0.0.1\ntls tls.pem tls.pem"
        quiet = "{\nadmin off\nauto_https off\nocsp_stapling off\n}\n"
        return quiet + lines.replace("home.example:8443 {", ours)

    def command(self):
        folders = [f"XDG_{kind}_HOME={self.folder}" for kind in ("CONFIG", "DATA")]
        return ["env", *folders, program("caddy"), "run", "--config=config", "--adapter=caddyfile"]


class Nginx(Proxy):
    def around(self, lines):
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        return f"""daemon off; master_process off; pid pid; events {{}}
        http {{ access_log off; {"".join(f"{kind}_temp_path {kind};" for kind in kinds)}
        server {{ listen 127.0.0.1:{self.port} ssl;
        ssl_certificate tls.pem; ssl_certificate_key tls.pem; {lines} }} }}"""

    def command(self):
        return [program("nginx"), "-p", f"{self.folder}/", "-c", "config", "-e", "stderr"]


@pytest.mark.parametrize("kind", [Caddy, Nginx])
def test_sign_in_rate_upload_and_receive_a_webhook(site, kind):
    AUTHORITY.configure_trust(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    with skipping_if_not_installed(), kind(site) as proxy:
        origin = f"https://127.0.0.1:{proxy.port}"
        site.env |= QUICK | {"MOVIEREC_URL": f"{origin}/films/", "MOVIEREC_WEB_WORKERS": "1"}
        server = site.serve()
        server.wait_to_say("creates the admin")
        browser = httpx.Client(verify=tls, trust_env=False, follow_redirects=True, timeout=60)

        def get(path):
            page = browser.get(origin + path).raise_for_status()
            links = re.findall(r'(?:href|src|action|hx-get|hx-post)="(/[^"]*)', page.text)
            assert [link for link in links if not link.startswith("/films/")] == []
            return links

        def post(url, files=None, **form):
            form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
            reply = browser.post(url, data=form, files=files, headers={"Origin": origin})
            assert str(reply.raise_for_status().url).startswith(f"{origin}/films/")

        welcome = browser.get(re.search(r"creates the admin: (\S+)", server.said())[1]).url
        post(welcome, username="alice", password1=PASSWORD, password2=PASSWORD)
        post(f"{origin}/films/accounts/logout/")
        post(browser.get(f"{origin}/films/diary/").url, login="alice", password=PASSWORD)
        sheet = (
            b"Title,Year,Rating,imdbID\nAlien,1979,4.5,tt0078748\n" + (b" " * 99 + b"\n") * 20_000
        )
        post(f"{origin}/films/import/", files={"file": ("films.csv", sheet)})
        ((film,),) = wait_for(
            lambda: site.sql("SELECT movie_id FROM ratings_rating"), "the import", 30
        )
        post(f"{origin}/films/films/{film}/rate/", rating="2")
        assert site.sql("SELECT half_stars FROM ratings_rating") == [(4,)]
        for link in set(get("/films") + get(f"/films/films/{film}/") + get("/films/api/v1/docs/")):
            assert browser.get(origin + link).status_code in (200, 405), link

        hook = site.run("create_hook", "alice", "--name", "alice").stdout.strip() + "jellyfin/"
        assert browser.post(hook, json=jellyfin()).status_code == 200
        direct = site.client()
        later = jellyfin(time=EVENING + 10 * 86400)
        path = hook.removeprefix(f"{origin}/films")
        assert direct.post(path, json=later, headers={"Host": "movierec:8000"}).status_code == 200
        wait_for(lambda: len(site.sql("SELECT 1 FROM ratings_viewing")) == 2, "both viewings")
        assert (
            direct.get("/accounts/login/").headers["Location"] == f"{origin}/films/accounts/login/"
        )
        assert "MOVIEREC_URL" in direct.get("/", headers={"Host": "other.example"}).text
        assert direct.get("/healthz").status_code == 200
