"""What must be true of the upgraded site. This runs inside it, beside the fixture's files."""

import io
import json
import zipfile
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.management import call_command
from django.test import Client

from filtering.services import train_now
from movierec.celery import app
from movierec.core.jobs.models import UNFINISHED
from movierec.core.jobs.services import job_kinds
from movierec.experiments.abtests import end_test
from movierec.experiments.models import ABTest
from movierec.imports.services import import_now
from movierec.lists.models import ListEntry
from movierec.movies.models import Movie
from movierec.movies.posters import poster_path
from movierec.operations import tables
from movierec.users.models import User
from tests.factories import PASSWORD, make_member

# Tables and columns of a release that now have another name.
RENAMED = {
    "imports.importrow.said": "activity",
    "imports.importrow.wrote": "saved",
}
# Those that held only what is worked out from the rest, and that a migration may drop or remake.
DERIVED = {
    "auth.permission",
    "contenttypes.contenttype",
    "discovery.collected",
    "discovery.collection",
    "discovery.memo",
    "discovery.survey",
    "filtering.storedlist",
    "imports.import.misread",
    "imports.import.totals",
    "movies.movie.damped_mean",
    "movies.movie.esteem",
    "movies.movie.histogram",
    "movies.movie.rating_count",
    "movies.movie.rating_mean",
    "submissions.submission",
    "users.sitesettings.private",  # An age limit turns it on.
}
# Fields of the API that come from the model, or that no longer count private ratings.
RECOMPUTED = {"predicted_rating", "confidence", "rating_count", "rating_mean", "histogram"}


def check_all():
    members = json.loads(Path("members.json").read_text())
    every_stored_value_is_kept()
    for poster in Movie.objects.exclude(server_poster="").values_list("server_poster", flat=True):
        assert default_storage.exists(poster_path(poster))
    for name, member in members.items():
        the_api_answers_as_before(member)
        old_keys_open_every_page(name, member)
    unfinished_jobs_finish()
    for test in ABTest.objects.filter(ended_at=None):
        end_test(test=test, promote=False)
    assert not train_now(may_tune=False).error
    for name, member in members.items():
        old_keys_open_every_page(name, member)
        the_archive_is_read(name, member)
    an_old_import_can_be_undone(members["Đức"])
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def every_stored_value_is_kept():
    backup, models, faults = zipfile.ZipFile("backup.zip"), tables.all_models(), []
    for label, table in json.loads(backup.read("manifest.json"))["tables"].items():
        if label in DERIVED:
            continue
        if not (model := models.get(RENAMED.get(label, label))):
            faults.append(f"{label} is gone")
            continue
        before = [row for line in backup.open(f"tables/{label}.jsonl") for row in json.loads(line)]
        if label in ("movies.feature", "movies.moviefeature"):
            before = without_plot_words(backup, label, before)
        fields = {}
        for index, name in enumerate(table["fields"]):
            if (key := f"{label}.{name}") in DERIVED:
                continue
            if RENAMED.get(key, name) in tables.field_names(model):
                fields[index] = model._meta.get_field(RENAMED.get(key, name))
            else:
                faults.append(f"{key} is gone")
        stored = model._base_manager.values_list(*(field.attname for field in fields.values()))
        after = [json.loads(tables.as_json(row)) for row in stored]
        for row in before:
            values = [None if row[n] is None else f.to_python(row[n]) for n, f in fields.items()]
            if json.loads(tables.as_json(values)) not in after:
                faults.append(f"{label} lost or changed {row}")
                break
    assert not faults, "\n".join(faults)


def without_plot_words(backup, label, rows):
    """Releases stored the words of each plot as features. The model now reads the plots."""
    fields = json.loads(backup.read("manifest.json"))["tables"]
    lines = backup.open("tables/movies.feature.jsonl")
    features = [row for line in lines for row in json.loads(line)]
    kind = fields["movies.feature"]["fields"].index("kind")
    words = {row[0] for row in features if row[kind] == "word"}
    column = 0 if label == "movies.feature" else fields[label]["fields"].index("feature_id")
    return [row for row in rows if row[column] not in words]


def api(member):
    return Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {member['token']}"})


def the_api_answers_as_before(member):
    for path, before in member["answers"].items():
        assert_within(before, api(member).get(f"/api/v1/{path}").json(), path)


def assert_within(before, after, where):
    """Fields may have been added."""
    if isinstance(before, dict):
        assert before.keys() <= after.keys(), f"{where} lacks {before.keys() - after.keys()}"
        for name in before.keys() - RECOMPUTED:
            assert_within(before[name], after[name], f"{where} {name}")
    elif isinstance(before, list):
        assert len(before) == len(after), f"{where}: {before} became {after}"
        if where.endswith("features"):  # Those of different kinds came in no set order.
            before, after = (sorted(some, key=lambda each: each["id"]) for some in (before, after))
        for old, new in zip(before, after, strict=True):
            assert_within(old, new, where)
    else:
        assert before == after, f"{where}: {before!r} became {after!r}"


def old_keys_open_every_page(name, member):
    user = User.objects.get_by_natural_key(name.swapcase())
    assert user.check_password(PASSWORD)
    browser = Client(SERVER_NAME="localhost")
    browser.cookies["sessionid"] = member["session"]
    pages = ["/", "/for-you/", "/taste/", "/films/", "/films/1/", "/collections/", "/clubs/1/"]
    pages += ["/welcome/", "/search/?q=papaya", "/import/", "/lists/watchlist/"]
    pages += [f"/import/{job.pk}/" for job in user.imports.all()]
    if user.is_staff:
        subjects = ["", "datasets/", "enrichment/", "films/", "members/", "moderation/"]
        pages += [f"/manage/{page}" for page in [*subjects, "experiments/1/", "ab-tests/"]]
    for page in pages:
        answer = browser.get(page, follow=True)
        assert answer.status_code == 200, page
        assert "login" not in answer.request["PATH_INFO"], page
    assert browser.get("/api/v1/recommendations/").json()["results"]
    assert browser.get("/api/v1/movies/?search=papaya").json()["count"] == 1


def unfinished_jobs_finish():
    app.loader.import_default_modules()
    for kind in job_kinds():
        for job in kind.objects.filter(state__in=UNFINISHED):
            app.tasks[job.task](job.pk)
    assert User.objects.get(username="alice").ratings.get(movie__title="Film 30").half_stars == 7


def history(user):
    return {
        "ratings": set(user.ratings.values_list("movie_id", "half_stars")),
        "viewings": set(user.viewings.values_list("movie_id", "date")),
        "marks": set(user.marks.values_list("movie_id", "kind")),
        "comments": set(user.comments.values_list("movie_id", "text")),
        "muted": set(user.muted.values_list("feature_id")),
        "tags": set(user.viewings.values_list("movie_id", "tags__name")),
        "lists": set(
            ListEntry.objects.filter(movie_list__user=user)
            .exclude(movie_list__name__startswith="My votes in")
            .values_list("movie_list__name", "movie_id", "note")
        ),
    }


def the_archive_is_read(name, member):
    newcomer = make_member(f"{name}-again")
    archive = io.BytesIO(Path(member["archive"]).read_bytes())
    job = import_now(user=newcomer, file=archive, name="archive.zip")
    assert job.state == "done", job.error
    owner = User.objects.get(username=name)
    expected = history(owner)
    late = owner.ratings.filter(movie__title="Film 30")  # It was imported after the export.
    expected["ratings"] -= set(late.values_list("movie_id", "half_stars"))
    assert history(newcomer) == expected, f"{history(newcomer)} is not {expected}"


def an_old_import_can_be_undone(member):
    user = User.objects.get(username="Đức")
    job = user.imports.get()
    assert api(member).post(f"/api/v1/imports/{job.pk}/undo/").status_code < 300
    app.tasks[job.task](job.pk)
    ratings = dict(user.ratings.values_list("movie__title", "half_stars"))
    assert ratings["Film 1"] == 8, ratings  # The import had replaced this one.
    assert not ratings.keys() & {"Film 25", "Cánh đồng hoang"}, ratings
    assert not user.viewings.filter(movie__title__in=["Film 1", "Film 25", "Cánh đồng hoang"])
