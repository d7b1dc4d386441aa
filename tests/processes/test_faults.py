"""Faults on one running site, on PostgreSQL and Redis. Each test leaves it whole for the next."""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg2
import pytest
from celery import Celery

from movierec.core.jobs.broker import QUEUES
from tests.processes.members import Community
from tests.processes.servers import wait_for
from tests.processes.sites import QUICK, Site, wait_until_gone

pytestmark = [pytest.mark.processes, pytest.mark.xdist_group("faults")]

# A write that matches waits for a lock that the test holds, which pins a worker at that point.
GATE = """
CREATE OR REPLACE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
CREATE TRIGGER gate BEFORE UPDATE ON {table} FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION gate();
SELECT pg_advisory_lock(1);
"""
WAITING = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
TRAINER = "training@movierec:ForkPoolWorker"
MAIN_WORKER = "movierec worker lists"
LIVE_MODEL = "SELECT id, key FROM filtering_trainingrun WHERE role = 'live'"


@pytest.fixture(scope="module")
def running(tmp_path_factory, postgresql, redis):
    env = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url, **QUICK}
    with Site(tmp_path_factory.mktemp("faults"), **env) as site:
        community = Community(site)
        serve = site.serve()
        community.assert_recovered()
        yield community, serve


@pytest.fixture
def serve(running):
    return running[1]


@pytest.fixture
def community(running, serve):
    """Afterwards the site must have recovered by itself, with no process lost or left over."""
    community = running[0]
    before, logged = lasting(serve), len(serve.said())
    yield community
    print(serve.said()[logged:])
    community.assert_recovered()
    wait_for(lambda: len(lasting(serve)) == len(before), "as many processes as before")
    wait_until_gone(before - lasting(serve))


def lasting(serve):
    """It and its services, less the processes that the workers start for their tasks."""
    found = set()
    for process in serve.family():
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.cmdline() and serve.pid in (process.pid, process.ppid()):
                found.add(process)
    return found


@contextlib.contextmanager
def gate(site, table, when):
    """Gives a function that waits until so many workers are held."""
    with contextlib.closing(psycopg2.connect(site.env["DATABASE_URL"])) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(GATE.format(table=table, when=when))
        try:
            yield lambda count=1: wait_for(lambda: site.sql(WAITING)[0][0] >= count, "the gate")
        finally:
            cursor.execute("SELECT pg_advisory_unlock(1)")
            cursor.execute(f"DROP TRIGGER gate ON {table}")


def mid_training(site):
    return gate(site, "filtering_trainingrun", "NEW.stage = 'Saving the model'")


def test_a_worker_killed_while_training(community, serve):
    with community.bob.writing():
        with mid_training(community.site) as wait_until_held:
            run = community.retrain()
            wait_until_held()
            serve.child(TRAINER).kill()
            community.assert_served()
        state, attempts, role = community.wait_for_run(run)
    assert (state, role) == ("done", "live")
    assert attempts > 1


def test_workers_killed_while_storing_lists(community, serve):
    [(last,)] = community.site.sql("SELECT max(id) FROM users_user")
    midway = f"NEW.user_id IN (500, {last})"  # one in each chunk
    with gate(community.site, "filtering_storedlist", midway) as wait_until_held:
        run = community.retrain()
        wait_until_held(2)
        serve.child(TRAINER).kill()
        serve.child(MAIN_WORKER).kill()
    community.assert_served()
    state, attempts, role = community.wait_for_run(run)
    assert (state, role) == ("done", "live")
    assert attempts > 1


def test_a_job_that_hangs_holds_up_no_other(community):
    site = community.site
    add_job = """INSERT INTO users_accountdeletion
        (id, account_id, state, stage, progress, error, attempts, created_at, heartbeat_at)
        VALUES ({}, 0, 'queued', '', 0, '', 0, now(), now() - interval '1 hour')"""
    done = "SELECT id FROM users_accountdeletion WHERE state = 'done'"
    with gate(
        site, "users_accountdeletion", "NEW.id = 1 AND NEW.state = 'done'"
    ) as wait_until_held:
        site.sql(add_job.format(1))
        wait_until_held()
        site.sql(add_job.format(2))
        wait_for(lambda: site.sql(done) == [(2,)], "the second job")


def test_a_web_worker_killed(community, serve):
    with community.bob.writing():
        worker = serve.child("movierec web")
        worker.kill()
        # Until it is reaped, its dying threads can still take a connection and drop it.
        wait_for(lambda: not worker.is_running(), "the worker to be reaped")
    community.assert_served()


def test_redis_stopped_and_restarted(community, redis):
    with community.bob.writing(), redis.stopped(signal.SIGKILL):
        community.assert_served()
        assert community.site.client().get("/healthz").status_code == 200
        run = community.retrain()
    assert community.wait_for_run(run) == ("done", 1, "live")


def test_redis_hanging(community, redis):
    redis.process.send_signal(signal.SIGSTOP)
    try:
        community.assert_served()
    finally:
        redis.process.send_signal(signal.SIGCONT)


def test_redis_flushed_with_tasks_waiting(community, serve, redis):
    wait_for(lambda: set(serve.family()) == lasting(serve), "the idle workers to end")
    workers = [serve.child(f"movierec worker {queue}") for queue in QUEUES]
    for worker in workers:
        worker.suspend()
    try:
        wait_for(lambda: not redis.ask("INFO")["blocked_clients"], "their last polls to end")
        run = community.retrain()
        community.bob.rate_and_comment()
        with Celery(broker=redis.url, set_as_current=False) as sender:
            # The site sends nothing for a moment after an outage, such as the last test's.
            while not redis.ask("LLEN", "training"):
                sender.send_task("filtering.tasks.train", [run], queue="training")
        redis.ask("FLUSHALL")
        community.assert_served()
    finally:
        for worker in workers:
            worker.resume()
    assert community.wait_for_run(run) == ("done", 1, "live")


def test_postgresql_crashing_during_a_training(community, serve, postgresql):
    with community.bob.writing():
        with mid_training(community.site) as wait_until_held:
            run = community.retrain()
            wait_until_held()
            worker = serve.child(TRAINER)
            worker.suspend()
        with postgresql.stopped(signal.SIGQUIT):
            worker.resume()
            assert community.site.client().get("/healthz").status_code == 503
            alice = community.site.client(community.alice.token)
            assert alice.put("/api/v1/movies/1/rating/", json={"rating": 5}).status_code == 503
        community.assert_served()
        state, _, role = community.wait_for_run(run)
    assert (state, role) == ("done", "live")


def test_tasks_delivered_twice(community, redis):
    site = community.site
    with Celery(broker=redis.url, set_as_current=False) as sender:
        with mid_training(site) as wait_until_held:
            run = community.retrain()
            wait_until_held()
            rival = site.start("worker", "training")
            sender.send_task("filtering.tasks.train", [run], queue="training")
            wait_for(lambda: not redis.ask("LLEN", "training"), "another worker to take it")
        assert community.wait_for_run(run) == ("done", 1, "live")

        films = community.alice.films()
        sender.send_task("filtering.tasks.train", [run], queue="training")
        for _ in range(2):
            sender.send_task("filtering.tasks.refresh_chunk", [1, 2000], queue="lists")
    wait_for(lambda: not redis.ask("LLEN", "training") + redis.ask("LLEN", "lists"), "the rest")
    rival.child("worker training")  # Until it has started, it has no handler for the signal.
    rival.terminate()
    assert rival.wait() == 0
    assert community.run(run) == ("done", 1, "live")
    assert community.alice.films() == films


def test_two_admins_pressing_retrain_together(community):
    site = community.site
    [(before,)] = site.sql("SELECT count(*) FROM filtering_trainingrun")
    with mid_training(site), ThreadPoolExecutor(6) as presses:
        (run,) = set(presses.map(lambda admin: admin.retrain(), community.admins * 3))
    assert community.wait_for_run(run) == ("done", 1, "live")
    assert site.sql("SELECT count(*) FROM filtering_trainingrun") == [(before + 1,)]


@pytest.mark.skipif(not psutil.LINUX, reason="limits another process's files")
def test_a_full_model_store(community, serve):
    site = community.site
    live, models = site.sql(LIVE_MODEL), site.home / "store" / "models"
    files = set(models.iterdir())
    with mid_training(site) as wait_until_held:
        run = community.retrain()
        wait_until_held()
        # Its writes now fail partway, as on a full disk, which only root could provide.
        worker = serve.child(TRAINER)
        soft, hard = worker.rlimit(psutil.RLIMIT_FSIZE)
        worker.rlimit(psutil.RLIMIT_FSIZE, (4096, hard))
    assert community.wait_for_run(run) == ("failed", 1, None)
    with contextlib.suppress(psutil.NoSuchProcess):
        worker.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))
    assert "full" in community.admins[0].ask("GET", f"training-runs/{run}/")["error"]
    assert site.sql(LIVE_MODEL) == live
    assert set(models.iterdir()) <= files
    community.assert_served()

    assert community.wait_for_run(community.retrain()) == ("done", 1, "live")


def overwrite_the_middle(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"\xa5" * 4096)


@pytest.mark.parametrize(
    "damage",
    [overwrite_the_middle, lambda path: path.write_bytes(b"short"), lambda path: path.unlink()],
    ids=["overwritten", "cut short", "deleted"],
)
def test_a_damaged_model_file(community, damage):
    site = community.site
    [(run, key)] = site.sql(LIVE_MODEL)
    community.wait_for_lists()
    last_good = community.alice.films()
    with mid_training(site) as wait_until_held:
        damage(site.home / "store" / "models" / key)
        wait_until_held()
        assert community.alice.films() == last_good
        community.assert_served()
        assert community.alice.films()[:5] == last_good[1:6]
    wait_for(lambda: site.sql(LIVE_MODEL)[0][0] > run, "a new model")
    community.wait_for_run(site.sql(LIVE_MODEL)[0][0])
