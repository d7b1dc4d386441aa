import os
import signal
import socket

import psutil
import pytest

from tests.processes.servers import wait_for
from tests.processes.sites import wait_until_gone

pytestmark = pytest.mark.processes


def test_a_taken_port_is_named(site):
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        done = site.run("serve", "--port", site.port, check=False)
    assert done.returncode == 1
    assert f"Port {site.port} is in use" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "stop",
    [lambda serve: serve.terminate(), lambda serve: os.killpg(serve.pid, signal.SIGINT)],
    ids=["SIGTERM", "Ctrl-C"],
)
def test_stopping_serve_stops_everything_quietly(site, stop):
    serve = site.serve()
    family = serve.family()
    listening = [s for p in family for s in p.net_connections() if s.status == psutil.CONN_LISTEN]
    assert {s.laddr.ip for s in listening} == {"127.0.0.1"}
    wait_for(lambda: site.client().get("/healthz").status_code == 200, "health")

    stop(serve)

    assert serve.wait() == 0
    wait_until_gone(family)
    assert "Traceback" not in serve.said()
