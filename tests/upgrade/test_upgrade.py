"""Today's code opens a site of each release whole. `record.py` says how those sites were made."""

import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.processes.conftest import postgresql  # noqa: F401
from tests.processes.servers import program
from tests.processes.sites import Site
from tests.upgrade.record import HERE, RELEASES, SECRET_KEY

pytestmark = pytest.mark.processes


@pytest.mark.parametrize("way", ["in place", "from its backup"])
@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
@pytest.mark.parametrize("version", RELEASES)
def test_a_released_site_opens_whole(tmp_path, request, version, database, way):
    root = Path(__file__).parents[2]
    site = Site(tmp_path, MOVIEREC_SECRET_KEY=SECRET_KEY, PYTHONPATH=str(root))
    zipfile.ZipFile(HERE / f"release-{version}.zip").extractall(site.folder)
    if database == "PostgreSQL":
        site.env["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()

    if way == "from its backup":
        site.run("restore", "backup.zip")
    else:
        with zipfile.ZipFile(site.folder / "backup.zip") as backup:
            backup.extractall(site.home, [name for name in backup.namelist() if "store/" in name])
        if database == "SQLite":
            (site.folder / "db.sqlite3").rename(site.home / "db.sqlite3")
        else:
            load = [program("psql"), "--set=ON_ERROR_STOP=1", "--file=postgresql.sql"]
            subprocess.run(
                [*load, site.env["DATABASE_URL"]], cwd=site.folder, check=True, capture_output=True
            )

    site.shell("from tests.upgrade.checks import check_all; check_all()")
