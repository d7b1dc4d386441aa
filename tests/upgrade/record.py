"""Makes release-VERSION.zip: a small made-up site, as that release's own code wrote it.

    python -m tests.upgrade.record VERSION PYTHON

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

RELEASES = {"0.1.0": "951f611", "0.2.0": "f809e47"}
HERE = Path(__file__).parent
SECRET_KEY = "the key of a made-up site, which protects nothing"


def record(version, python, scratch):
    code = scratch / "code.zip"
    subprocess.run(["git", "archive", RELEASES[version], "--output", code], check=True)
    zipfile.ZipFile(code).extractall(scratch / "code")
    site = Site(scratch / "site", PYTHONPATH=str(scratch / "code"), MOVIEREC_SECRET_KEY=SECRET_KEY)
    site.program = [python, "-m", "movierec"]
    site.run("import_dataset", write_dataset(scratch / "films", raters=60, films=90))
    site.run("train")
    site.shell(f"import runpy; runpy.run_path({str(HERE / 'fill_release.py')!r})")
    site.run("backup", "backup.zip")

    with zipfile.ZipFile(HERE / f"release-{version}.zip", "w", zipfile.ZIP_DEFLATED) as fixture:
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
        record(*sys.argv[1:], Path(folder))
