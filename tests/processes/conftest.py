import contextlib
import os

import pytest

from tests.processes.servers import NotInstalled, PostgreSQL, Redis
from tests.processes.sites import Site


@contextlib.contextmanager
def skipping_if_not_installed():
    try:
        yield
    except NotInstalled as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def postgresql():
    with skipping_if_not_installed(), PostgreSQL("fsync=off") as server:
        yield server


@pytest.fixture(scope="module")
def redis():
    """Not shared between modules, or one's site would get the tasks left by another's."""
    with skipping_if_not_installed(), Redis() as server:
        yield server


@pytest.fixture
def site(tmp_path):
    """A site that has never been started, on SQLite and the embedded broker."""
    with Site(tmp_path / "site") as site:
        yield site
        print(site.logs())
