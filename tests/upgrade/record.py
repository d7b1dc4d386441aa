"""Makes release-0.1.0.zip: a small made-up site, as that release's own code wrote it.

    python -m tests.upgrade.record PYTHON

PYTHON is the interpreter of an environment with that release's dependencies. The code comes from
this repository's history. The tests use only the zip, so they need neither.
"""

import contextlib
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.processes.members import write_dataset
from tests.processes.servers import PostgreSQL, program
from tests.processes.sites import Site

COMMIT = "951f611"
FIXTURE = Path(__file__).with_name("release-0.1.0.zip")
SECRET_KEY = "the key of a made-up site, which protects nothing"


def record(python, scratch):
    code = scratch / "code.zip"
    subprocess.run(["git", "archive", COMMIT, "--output", code], check=True)
    zipfile.ZipFile(code).extractall(scratch / "code")
    site = Site(scratch / "site", PYTHONPATH=str(scratch / "code"), MOVIEREC_SECRET_KEY=SECRET_KEY)
    site.program = [python, "-m", "movierec"]
    site.run("import_dataset", write_dataset(scratch / "films", raters=60, films=90))
    site.run("train")
    site.shell(f"import runpy; runpy.run_path({str(FIXTURE.with_name('fill_release.py'))!r})")
    site.run("backup", "backup.zip")

    with zipfile.ZipFile(FIXTURE, "w", zipfile.ZIP_DEFLATED) as fixture:
        for file in [*site.folder.glob("*.zip"), site.folder / "members.json"]:
            fixture.write(file, file.name)
        with contextlib.closing(sqlite3.connect(site.home / "db.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(scratch / "db.sqlite3")])
        fixture.write(scratch / "db.sqlite3", "db.sqlite3")
        with PostgreSQL() as server:
            url = site.env["DATABASE_URL"] = server.new_database()
            site.run("restore", "backup.zip")
            dump = subprocess.check_output([program("pg_dump"), "--no-owner", url])
        fixture.writestr("postgresql.sql", dump)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(sys.argv[1], Path(folder))
