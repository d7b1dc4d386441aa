import sys

import pytest
import trustme

from tests.processes.conftest import skipping_if_not_installed
from tests.processes.servers import Redis, free_port

pytestmark = pytest.mark.processes


def test_the_deployment_checks_pass_behind_a_tls_proxy(site):
    site.env["MOVIEREC_URL"] = "https://films.example.org/"
    site.env["MOVIEREC_WEB_WORKERS"] = ""
    assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING").stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MOVIEREC_URL", "films.example.org"),
        ("MOVIEREC_RETRAIN_MINUTES", "hourly"),
        ("DATABASE_URL", "localhost/movierec"),
        ("MOVIEREC_HOME", f"{__file__}/home"),
        ("MOVIEREC_PRIVATE", "ture"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_wrong_setting_is_named(site, name, value):
    site.env[name] = value
    done = site.run("backup", check=False)
    assert done.returncode == 1
    assert name in done.stderr
    assert "Traceback" not in done.stderr


def test_an_old_sqlite_is_refused_with_the_cause(site):
    old = "import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1)"
    site.program = [sys.executable, "-c", f"{old}; from movierec.__main__ import main; main()"]
    done = site.run("health", check=False)
    assert done.returncode == 1
    assert "needs 3.35" in done.stderr


class RedisWithTLS(Redis):
    def prepare(self):
        self.tls_port = free_port()
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.folder / "ca.pem")
        certificate = authority.issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "tls.pem")

    def command(self):
        files = ["--tls-cert-file", "tls.pem", "--tls-key-file", "tls.pem"]
        return [
            *super().command(),
            "--tls-port",
            str(self.tls_port),
            "--tls-auth-clients",
            "no",
            *files,
        ]


def test_the_certificate_of_redis_is_verified(site):
    def reached(host, query=""):
        site.env["REDIS_URL"] = f"rediss://{host}:{redis.tls_port}/0{query}"
        return "training" in site.shell(
            "from movierec.core.jobs.broker import queue_lengths; print(queue_lengths())"
        )

    with skipping_if_not_installed(), RedisWithTLS() as redis:
        trusted = f"?ssl_ca_certs={redis.folder}/ca.pem"
        assert reached("127.0.0.1", trusted)
        assert not reached("127.0.0.1")
        assert not reached("localhost", trusted)
