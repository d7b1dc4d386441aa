import io
import json
import threading
import zipfile

import pytest
from allauth.account.models import EmailAddress
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from movierec.clubs.services import create_club
from movierec.comments.models import Comment
from movierec.movies.models import Movie
from movierec.operations import tables
from movierec.operations.backups import back_up
from movierec.operations.schema import applied_migrations
from movierec.ratings.models import Rating
from movierec.ratings.services import rate
from movierec.users.models import User
from tests.factories import make_member, make_movie, make_site

pytestmark = pytest.mark.django_db(transaction=True)

AWKWARD = 'Tab\t, line\r\n, "quote", \\N, \\x00, 100% phim Việt 🎬'


def contents():
    return {
        label: sorted(tables.as_json(row) for batch in tables.read(model) for row in batch)
        for label, model in tables.all_models().items()
    }


@pytest.fixture
def backup(tmp_path, alice):
    film = make_site(films_a_genre=3, raters=6).films[0]
    make_movie(AWKWARD, None, genres=[AWKWARD])
    Comment.objects.create(user=alice, movie=film, text=AWKWARD)
    default_storage.save("models/1/weights.npy", ContentFile(b"\0\1\2"))
    call_command("backup", tmp_path / "site.zip")
    return tmp_path / "site.zip"


def test_restore_brings_back_every_row_and_file(backup, alice):
    before = contents()
    make_member("latecomer")
    Comment.objects.all().delete()
    default_storage.delete("models/1/weights.npy")

    call_command("restore", backup, "--replace")

    assert contents() == before
    assert Comment.objects.get().text == AWKWARD
    assert default_storage.open("models/1/weights.npy").read() == b"\0\1\2"
    assert make_member("newcomer").pk > alice.pk


def test_a_site_with_data_is_not_overwritten_unasked(backup):
    make_member("latecomer")
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)
    assert User.objects.filter(username="latecomer").exists()


def test_a_backup_is_private_and_overwrites_no_file(backup):
    assert backup.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)


def rewritten(data, name, change):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return output.getvalue()


def from_an_older_version(manifest):
    """One before clubs, and before the migration that puts e-mail addresses in lower case."""
    manifest = json.loads(manifest)
    manifest["migrations"] = [
        (app, name)
        for app, name in manifest["migrations"]
        if app != "clubs" and not (app == "account" and name >= "0006")
    ]
    manifest["tables"] = {
        label: table for label, table in manifest["tables"].items() if "clubs." not in label
    }
    return json.dumps(manifest)


def test_an_older_backup_is_restored_and_migrated(tmp_path, alice):
    rate(user=alice, movie=make_movie(), stars=4)
    EmailAddress.objects.create(user=alice, email="Alice@Example.org")
    backup = tmp_path / "old.zip"
    call_command("backup", backup)
    backup.write_bytes(rewritten(backup.read_bytes(), "manifest.json", from_an_older_version))
    current = applied_migrations()

    call_command("restore", backup, "--replace")

    assert applied_migrations() == current
    assert EmailAddress.objects.get().email == "alice@example.org"
    assert alice.ratings.get().stars == 4
    assert create_club(user=alice, name="Film night")


def with_one_more_migration(manifest):
    manifest = json.loads(manifest)
    manifest["migrations"].append(["users", "0099_later"])
    return json.dumps(manifest)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:60] + bytes(200) + data[260:], "damaged"),
        (lambda data: rewritten(data, "manifest.json", lambda _: b"[]"), "not a movierec backup"),
        (lambda data: rewritten(data, "manifest.json", with_one_more_migration), "newer movierec"),
        (lambda data: rewritten(data, "tables/users.user.jsonl", lambda _: b""), "as it was"),
    ],
    ids=["cut short", "corrupt", "another zip", "a newer version", "rows missing"],
)
def test_a_bad_backup_changes_nothing(backup, spoil, message):
    backup.write_bytes(spoil(backup.read_bytes()))
    make_member("latecomer")
    before = contents()
    with pytest.raises(CommandError, match=message):
        call_command("restore", backup, "--replace")
    assert contents() == before


def test_writes_go_on_during_a_backup_and_stay_out_of_it(tmp_path, alice):
    film = make_movie()

    def write():
        rate(user=make_member(f"member{User.objects.count()}"), movie=film, stars=4)
        connection.close()

    def write_meanwhile(*_):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join()

    with (tmp_path / "site.zip").open("wb") as file:
        back_up(file, write_meanwhile)
    assert Rating.objects.count() > 2

    call_command("restore", tmp_path / "site.zip", "--replace")

    assert list(User.objects.all()) == [alice]
    assert (Rating.objects.count(), Movie.objects.get().rating_count) == (0, 0)
