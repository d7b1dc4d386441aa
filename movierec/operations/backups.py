"""Backups: a zip file of every table, the model store and the secret key.

manifest.json          the format's version, the migrations, and each table's fields and size
tables/<model>.jsonl   one line a batch of rows, in values that suit any database
store/<name>           the model store
secret_key             unless the environment gives the key
"""

import contextlib
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from importlib.metadata import version
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from movierec.core.jobs.services import Progress
from movierec.movies.models import Movie
from movierec.operations import tables
from movierec.operations.schema import applied_migrations
from movierec.users.models import User

FORMAT = 1


class RestoreRefused(Exception):
    """The message says why a backup can't be restored."""


def back_up(file: IO[bytes], progress: Progress) -> None:
    """Write the site as it is at this moment, without holding up anyone who is using it."""
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        tables.snapshot(),
    ):
        manifest: dict[str, Any] = {
            "format": FORMAT,
            "movierec": version("movierec"),
            "made": timezone.now().isoformat(),
            "migrations": sorted(applied_migrations()),
            "tables": {},
        }
        # First, before a model that the snapshot names can be pruned.
        progress("Saving the model store", 0)
        for name in _stored_files():
            with (
                contextlib.suppress(FileNotFoundError),
                default_storage.open(name) as source,
                archive.open(f"store/{name}", "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(source, copy)

        models = tables.all_models()
        for done, (label, model) in enumerate(models.items()):
            rows = 0
            with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as lines:
                for batch in tables.read(model):
                    progress("Saving the database", done / len(models))
                    lines.write(tables.as_json(batch).encode() + b"\n")
                    rows += len(batch)
            manifest["tables"][label] = {"fields": tables.field_names(model), "rows": rows}

        if (key := settings.HOME / "secret_key").exists():
            archive.write(key, key.name)
        archive.writestr("manifest.json", json.dumps(manifest, indent=1))


def restore(file: IO[bytes], progress: Progress, *, replace: bool = False) -> None:
    """Bring back a backup of this or an older version. A failure leaves the database as it was."""
    with _open(file) as archive, tables.all_or_nothing():
        manifest = _manifest(archive)
        if not replace and (User.objects.exists() or Movie.objects.exists()):
            raise RestoreRefused(
                "This site has data already. To lose it for the backup's, add --replace."
            )
        progress("Checking the backup", 0)
        if archive.testzip():
            raise zipfile.BadZipFile

        total = sum(table["rows"] for table in manifest["tables"].values())
        done = 0
        with tables.refilling(manifest["migrations"]) as models:
            for label, table in manifest["tables"].items():
                with archive.open(f"tables/{label}.jsonl") as lines:
                    for batch in map(json.loads, lines):
                        progress("Restoring the database", done / total)
                        tables.write(models[label], table["fields"], batch)
                        done += len(batch)

        progress("Restoring the model store", 1)
        for entry in archive.infolist():
            folder, _, name = entry.filename.partition("/")
            if folder == "store" and not entry.is_dir():
                default_storage.delete(name)
                with archive.open(entry) as source:
                    default_storage.save(name, File(source))

        if "secret_key" in archive.namelist():
            key = settings.HOME / "secret_key"
            key.touch(mode=0o600)
            key.write_bytes(archive.read(key.name))


@contextlib.contextmanager
def _open(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise RestoreRefused("This file is damaged, or is not a movierec backup.") from None


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    try:
        manifest = json.loads(archive.read("manifest.json"))
        form, made_by = manifest["format"], manifest["movierec"]
        manifest["migrations"] = set(map(tuple, manifest["migrations"]))
    except (KeyError, TypeError, ValueError):
        raise RestoreRefused("This file is not a movierec backup.") from None
    if form != FORMAT or manifest["migrations"] - applied_migrations():
        raise RestoreRefused(
            f"This backup is from a newer movierec, {made_by}. Upgrade, then restore it."
        )
    return manifest


def _stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from _stored_files(f"{folder}{name}/")
