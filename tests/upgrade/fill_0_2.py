"""Fills the tables that 0.2.0 added. `fill_release.py` runs it, and lends it its names."""
# ruff: noqa: F821

import datetime
import io
import zipfile

from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from movierec.curation.merging import merge_movies
from movierec.mediaservers.queries import poster_path

from movierec.celery import app
from movierec.imports.formats.entries import Activity, ImportEntry
from movierec.imports.services import import_entries
from movierec.users.services import set_age_limit

LIST = """Letterboxd list export v7
Date,Name,Tags,URL,Description
2024-01-01,Saigon,,https://boxd.it/list,Films of the city

Position,Name,Year,URL,Description
1,Mùi đu đủ xanh,1993,https://boxd.it/e,For the light.
"""


def make(label, **fields):
    return apps.get_model(label).objects.create(**fields)


def perform(job):
    app.tasks[job.task](job.pk)


app.loader.import_default_modules()
Movie.objects.filter(pk=described.pk).update(
    wikidata_id=1,
    release_date=datetime.date(1993, 6, 8),
    minimum_age=12,
    votes=12_000,
    outside_rating=7.3,
    sources=["wikidata"],
    main_source="wikidata",
    votes_source="wikidata",
    rating_source="wikidata",
    corrected=["runtime"],
    server_poster="0123456789ab",
)
default_storage.save(poster_path("0123456789ab"), ContentFile(b"a made-up poster"))
merge_movies(duplicate=make_movie("Film One", 1990, imdb_id=3), into=films[40])
make("movies.RemovedMovie", imdb_id=4)
make("datasets.RemovedDataset", name="ml-100k")
make("users.SiteSettings", private=False)
make("users.AccountDeletion", account_id=9999, state="done")
set_age_limit(user=make_member("child"), age_limit=10)

ratings.set_mark(user=alice, movie=described, kind="liked", on=True)
ratings.log_viewing(user=alice, movie=described, date=datetime.date(2024, 6, 1), tags=["cinema"])
with zipfile.ZipFile(export := io.BytesIO(), "w") as files:
    files.writestr("lists/saigon.csv", LIST)
import_now(user=alice, file=io.BytesIO(export.getvalue()), name="letterboxd.zip")

club = alice.memberships.get().club
make("clubs.Night", club=club, movie=films[19], current=False).attendees.add(
    alice.memberships.get()
)

# Nothing listens on the discard port, and none of this falls due.
server = make(
    "libraries.Server", kind="jellyfin", name="Den", remote_id="1", address="http://127.0.0.1:9"
)
library = make("libraries.Library", server=server, remote_id="1", name="Films", chosen=True)
copy = make("libraries.Copy", server=server, library=library, remote_id="1", movie=described)
make("libraries.Access", user=alice, copy=copy)
make("mediaservers.Sync", server=server, language="en", state="done", due_at=FAR_OFF)
make("mediaservers.Account", user=alice, server=server, name="alice", token="x", due_at=FAR_OFF)
make("mediaservers.LinkAttempt", user=friend, server=server, code="123456", expires_at=FAR_OFF)
make("mediaservers.Hook", user=alice, digest="0" * 64, viewer_name="alice")
played = ImportEntry("", 1, "Film 31", year=1990, activity=Activity(viewings={"2024-07-01": False}))
perform(job := import_entries(user=alice, source="jellyfin", name="Den", entries=[played]))
make(
    "mediaservers.Delivery",
    user=alice,
    title=played.title,
    year=played.year,
    time=1_719_864_000,
    job=job,
    row_key=played.key,
)
waiting = ImportEntry("", 1, "Film 30", year=1990, activity=Activity(marks={"seen": 1_719_864_000}))
import_entries(user=User.objects.get(username="child"), source="plex", name="", entries=[waiting])

perform(make("opinions.CommentReading"))
apps.get_model("opinions.CommentOpinion").objects.filter(comment__user=alice).update(
    stars_declined=True
)
make("opinions.Adaptation", comments=100, base="0", state="done")
make("submissions.Submission", key="0" * 64)
