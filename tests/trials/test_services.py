"""SeaweedFS's S3, the oidc-provider library, and Firefox."""

import contextlib
import json
import signal
import sys
from pathlib import Path

import boto3
import httpx
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import WebDriverWait

from tests.processes.members import Community
from tests.processes.servers import Server, free_port, program

TOOLS = Path(sys.prefix) / "trials"


class WebService(Server):
    path = "/"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def answers(self):
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(self.url + self.path, trust_env=False).is_success


class SeaweedFS(WebService):
    path = "/healthz"
    stop_signal = signal.SIGKILL

    def prepare(self):
        keys = [{"accessKey": "dummy", "secretKey": "dummy"}]
        site = {"name": "site", "credentials": keys, "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [site]}))

    def command(self):
        ports = [f"-{part}.port={free_port()}" for part in ("master", "volume", "filer")]
        local = ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir=.", "-master.volumeSizeLimitMB=100"]
        s3 = ["-s3", f"-s3.port={self.port}", "-s3.port.iceberg=0", "-master.telemetry=false"]
        return [TOOLS / "bin/weed", "server", *local, *ports, *s3, "-s3.config=s3.json"]


class Provider(WebService):
    path = "/.well-known/openid-configuration"

    def __init__(self, site):
        self.callback = f"{site.url}/accounts/oidc/sso/login/callback/"

    def command(self):
        script = Path(__file__).with_name("provider.mjs")
        return [program("node"), script, TOOLS, str(self.port), self.callback]


def test_the_model_store_in_seaweedfs(site, monkeypatch):
    with SeaweedFS() as weed:
        keys = {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy"}
        keys |= {"AWS_ENDPOINT_URL": weed.url, "AWS_DEFAULT_REGION": "us-east-1"}
        keys |= {"AWS_EC2_METADATA_DISABLED": "true", "no_proxy": "127.0.0.1"}
        for name, value in keys.items():
            monkeypatch.setenv(name, value)
        bucket = boto3.Session().resource("s3").create_bucket(Bucket="films")
        site.env |= keys | {"MOVIEREC_STORE": "s3://films/site"}
        community = Community(site, raters=60)
        site.run("backup", "site.zip")
        for each in bucket.objects.all():
            each.delete()
        site.run("restore", "site.zip", "--replace")
        assert list(bucket.objects.filter(Prefix="site/models/"))
        site.serve()
        community.assert_served()
        assert (
            "movierec_model_up 1.0" in site.client(community.admins[0].token).get("/metrics").text
        )


def test_single_sign_on(site, open_browser):
    with Provider(site) as provider:
        site.env |= {
            "MOVIEREC_OIDC_URL": provider.url,
            "MOVIEREC_OIDC_CLIENT_ID": "films",
            "MOVIEREC_OIDC_CLIENT_SECRET": "a secret",
        }
        site.serve()
        page = open_browser(site.url)
        page.route("**/favicon.ico", lambda route: route.fulfill(body=""))
        page.goto("/accounts/login/")
        page.get_by_role("button", name="OpenID Connect").click()
        page.fill("[name=login]", "member1")
        page.fill("[name=password]", "any")
        page.get_by_role("button", name="Sign-in").click()
        page.get_by_role("button", name="Continue").click()
        page.fill("[name=username]", "member1")
        page.press("[name=username]", "Enter")
        expect(page.get_by_label("Your account")).to_be_visible()
        assert site.sql("SELECT uid FROM socialaccount_socialaccount") == [("member1",)]


def test_the_main_pages_in_firefox(site):
    member = Community(site, raters=60).alice
    site.serve()
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox-esr"), True
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    service = webdriver.FirefoxService(str(TOOLS / "bin/geckodriver"))
    with webdriver.Firefox(options, service) as firefox:
        errors, wait = [], WebDriverWait(firefox, 30).until
        firefox.script.add_javascript_error_handler(errors.append)

        def find(selector):
            return wait(lambda _: firefox.find_element("css selector", selector))

        firefox.get(site.url)
        firefox.add_cookie({"name": "sessionid", "value": member.session})
        paths = ["", "films/", "for-you/", "diary/", "taste/", "year/", "clubs/", "import/"]
        for path in [*paths, "accounts/", "lists/", "friends/", "for-you/?ask=a+comedy"]:
            firefox.get(f"{site.url}/{path}")
            assert find("h1").text and not firefox.find_elements("css selector", ".error-page"), (
                path
            )
            assert firefox.execute_script("return document.body.scrollWidth <= innerWidth"), path

        find(".pick-title a").click()
        find(".film-verdict [name=rating][value='4']").click()
        find(".toast")
        film = firefox.current_url.split("/")[-2]
        rated = f"SELECT half_stars FROM ratings_rating WHERE user_id = {member.pk} AND movie_id = "
        assert site.sql(rated + film) == [(8,)]
        find("#site-search").send_keys("film")
        find("#suggestions a")
        find("#site-search").send_keys(Keys.ENTER)
        wait(lambda _: "/search/" in firefox.current_url)
        firefox.save_screenshot(site.folder / "firefox.png")
        assert not errors
