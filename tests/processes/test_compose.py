"""The commands that docker-compose.yml names, run as processes."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import boto3
import httpx
import pytest
import yaml

from tests.processes.members import Community
from tests.processes.servers import Server, wait_for
from tests.processes.sites import QUICK, Site, wait_until_gone

pytestmark = pytest.mark.processes

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = {name: service for name, service in SERVICES.items() if "build" in service}


class S3(Server):
    def command(self):
        return [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(self.port)]

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def answers(self):
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(self.url, trust_env=False, timeout=60)


@pytest.fixture
def s3(monkeypatch):
    """A bucket on a local stand-in for S3, and the settings that make it the model store."""
    with S3() as server:
        env = {
            "MOVIEREC_STORE": "s3://films/site",
            "AWS_ENDPOINT_URL": server.url,
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        yield (
            boto3.Session().resource("s3", endpoint_url=server.url).create_bucket(Bucket="films"),
            env,
        )


def arguments(command, site):
    """The command's own, on the test's port and on loopback."""
    assert command[0] == "movierec"
    return [{"8000": site.port, "0.0.0.0": "127.0.0.1"}.get(word, word) for word in command[1:]]


def test_the_services_share_only_the_database_redis_and_the_store(tmp_path, postgresql, redis, s3):
    bucket, store = s3
    with Site(tmp_path, **QUICK, **store) as site:
        site.env |= {
            "DATABASE_URL": postgresql.new_database(),
            "REDIS_URL": redis.url,
            "MOVIEREC_URL": "https://films.example.org",
            "MOVIEREC_SECRET_KEY": "one key for processes that have no folder in common",
            "MOVIEREC_LOG_REQUESTS": "true",
        }
        # All at once on an empty database, so they race to migrate it.
        started = [
            site.start(*arguments(service["command"], site), MOVIEREC_HOME=f"{tmp_path}/{name}{n}")
            for name, service in OURS.items()
            for n in range(service.get("scale", 1))
        ]
        started[0].wait_to_say("is ready at https://films.example.org/")
        for check in {tuple(service["healthcheck"]["test"][1:]) for service in OURS.values()}:
            site.run(*arguments(check, site))

        assert site.client().get("/films/").headers["Location"].startswith("https://")
        site.headers = {"Host": "films.example.org", "X-Forwarded-Proto": "https"}
        community = Community(site, train=False)
        wait_for(lambda: site.sql("SELECT 1 FROM filtering_trainingrun"), "the schedule")
        assert community.wait_for_run(1)[0] == "done"
        community.assert_recovered()

        models = [file.key for file in bucket.objects.filter(Prefix="site/models/")]
        assert models
        assert not list(tmp_path.glob("*/store"))
        metrics = site.client(community.admins[0].token).get("/metrics").text
        assert 'route="/api/v1/recommendations/",status="200"' in metrics
        assert "movierec_model_up 1.0" in metrics

        family = [member for process in started for member in process.family()]
        for process in started:
            process.terminate()
        assert [process.wait() for process in started] == [0] * len(started), site.logs()
        wait_until_gone(family)
        assert community.alice.token not in site.logs()
        lines = [json.loads(line) for line in site.logs().splitlines() if line.startswith("{")]
        assert {"INFO"} <= {line["level"] for line in lines} <= {"INFO", "WARNING"}, site.logs()

        site.run("backup", "site.zip")
        bucket.objects.delete()
        site.run("restore", "site.zip", "--replace")
        assert set(models) <= {file.key for file in bucket.objects.all()}


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
def test_compose_accepts_the_file_once_it_has_a_password(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def config(**env):
        env["PATH"] = os.environ["PATH"]
        return subprocess.run(
            ["docker-compose", "config"], cwd=tmp_path, env=env, capture_output=True, text=True
        )

    assert "Choose a database password" in config().stderr
    assert config(POSTGRES_PASSWORD="chosen").returncode == 0


def test_the_image_does_not_run_as_root():
    users = re.findall(r"^USER (\w+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    assert users[-1] not in ("root", "0")
