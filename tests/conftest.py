import gc

import pytest
from django.core.cache import cache
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, Phase
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from filtering.models import StoredList
from filtering.services import train_now
from movierec.celery import app
from movierec.core.jobs.broker import QUEUES
from movierec.users.models import User
from movierec.users.tokens import create_token
from tests.factories import make_member, make_site

hypothesis_settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=25,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # Shrinking a failure can take minutes.
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
hypothesis_settings.load_profile("quick")


def pytest_collection_finish():
    """The collector would otherwise go over every imported module again and again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(autouse=True)
def own_store(settings, tmp_path):
    store = {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path / "store"}}
    settings.STORAGES = {**settings.STORAGES, "default": store}


@pytest.fixture(autouse=True)
def no_outside_services(monkeypatch, settings):
    settings.LETTERBOXD_URL = "nowhere://"
    for module in ["datasets.releases", "enrichment.tmdb"]:
        monkeypatch.setattr(f"movierec.catalogue.{module}.ADDRESS", "nowhere://")


@pytest.fixture(autouse=True)
def empty_cache():
    cache.clear()


@pytest.fixture
def site(db):
    return make_site()


@pytest.fixture
def trained_site(site):
    train_now(may_tune=False)
    return site


@pytest.fixture
def alice(db):
    return make_member("alice")


@pytest.fixture
def bob(db):
    return make_member("bob")


@pytest.fixture
def admin(db):
    return make_member("admin", is_staff=True, is_superuser=True)


@pytest.fixture
def pages_as(db):
    """A client for the pages, signed in as the given member, or a visitor's for None."""

    def signed_in(user):
        client = Client()
        if user:
            client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def api_as(db):
    """A client for the API, with a token of the given member, or a visitor's for None."""

    def with_token(user):
        client = APIClient()
        if user:
            client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(user=user)}")
        return client

    return with_token


@pytest.fixture
def count_queries(db):
    """How many queries a GET takes when no result has been remembered or stored for it."""

    def count(client, url):
        client.get(url)  # Loads the model, and whatever else a process reads only once.
        cache.clear()
        StoredList.objects.all().delete()
        User.objects.update(taste_version=F("taste_version") + 1)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        return len(queries)

    return count


@pytest.fixture
def work(db):
    """Call it to do what a commit and the workers would: run queued tasks until none is left."""
    app.loader.import_default_modules()
    with app.connection() as broker:
        queues = [broker.SimpleQueue(name, no_ack=True) for name in QUEUES]
        for queue in queues:
            queue.clear()

        def next_message():
            while connection.run_on_commit:
                connection.run_on_commit.pop(0)[1]()
            return next((queue.get_nowait() for queue in queues if queue.qsize()), None)

        def run():
            while message := next_message():
                args, kwargs, _ = message.payload
                app.tasks[message.headers["task"]].run(*args, **kwargs)

        yield run


def pytest_collection_modifyitems(items):
    """The slow tests go first, so that no worker is left with one when the others are done."""
    items.sort(key=lambda item: not any(map(item.get_closest_marker, ["processes", "browser"])))
