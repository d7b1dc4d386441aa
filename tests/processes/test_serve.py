"""`serve` as on a laptop: SQLite and the embedded broker."""

import os
import signal
import socket
import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.processes.members import Community
from tests.processes.servers import wait_for
from tests.processes.sites import QUICK, Site, wait_until_gone

pytestmark = pytest.mark.processes


def test_a_taken_port_is_named(site):
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        done = site.run("serve", "--port", site.port, check=False)
    assert done.returncode == 1
    assert f"Port {site.port} is in use" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_first_start_and_ctrl_c(site):
    serve = site.serve()
    family = serve.family()
    listening = [s for p in family for s in p.net_connections() if s.status == psutil.CONN_LISTEN]
    assert {s.laddr.ip for s in listening} == {"127.0.0.1"}
    admin_link = serve.said().split()[-1]
    assert site.client().get(admin_link).status_code == 200

    os.killpg(serve.pid, signal.SIGINT)

    assert serve.wait() == 0
    wait_until_gone(family)
    assert "Traceback" not in serve.said()


def test_serve_killed_leaves_no_orphan_and_loses_nothing(site):
    site.env |= QUICK
    community = Community(site, raters=60)
    serve = site.serve()
    community.assert_recovered()
    family = serve.family()
    with community.bob.writing():
        run = community.retrain()
        serve.kill()
        wait_until_gone(family)

    serve = site.serve()
    community.assert_served()
    state, _, role = community.wait_for_run(run)
    assert (state, role) == ("done", "live")
    community.assert_recovered()
    with closing(sqlite3.connect(site.home / "broker.sqlite3")) as broker:
        rows = "SELECT count(*) FROM message"
        wait_for(lambda: broker.execute(rows).fetchone() == (0,), "delivered messages to go")

    family = serve.family()
    serve.terminate()
    assert serve.wait() == 0
    wait_until_gone(family)


def test_a_running_site_moves_from_sqlite_to_postgresql(site, postgresql, tmp_path):
    community = Community(site, raters=60)
    site.serve(command="web")
    community.assert_served()
    films = community.alice.films()
    with community.bob.writing():
        backup = site.run("backup", "-", text=False).stdout

    with Site(tmp_path / "new", DATABASE_URL=postgresql.new_database()) as new:
        new.run("restore", "-", input=backup, text=False)
        counted = "SELECT count(*) FROM ratings_rating"
        assert new.sql(counted) == new.sql(
            "SELECT sum(rating_count + uncounted_ratings) FROM movies_movie"
        )
        new.serve(command="web")
        community.move_to(new)
        assert community.alice.films() == films
        community.assert_served()  # with the old token, session and model
        community.alice.assert_nothing_lost()


@pytest.mark.skipif(not psutil.LINUX, reason="needs a second loopback address")
def test_another_address_works_by_number_and_by_name_until_the_terminal_closes(site):
    site.url = f"http://127.0.0.2:{site.port}"
    web = site.serve("--host", "127.0.0.2", command="web")
    for host, status in [("127.0.0.2", 200), (socket.gethostname(), 200), ("other.example", 400)]:
        assert site.client().get("/films/", headers={"Host": host}).status_code == status

    family = web.family()
    web.send_signal(signal.SIGHUP)
    wait_until_gone(family)
