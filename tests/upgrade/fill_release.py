"""Fills every table of a made-up site. It runs on each release, so it uses their code's names."""

import datetime
import io
import json
import runpy
from pathlib import Path

from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.contrib.sessions.models import Session
from django.test import Client
from movierec.datasets.models import DatasetJob
from movierec.enrichment.models import EnrichmentJob, Lookup, Service

from filtering.models import TrainingRun
from movierec.clubs import services as clubs
from movierec.clubs.models import ClubInvitation
from movierec.comments.models import Comment
from movierec.discovery import picker
from movierec.experiments.abtests import start_test
from movierec.imports.services import import_now, start_import
from movierec.movies.models import Feature, Movie
from movierec.operations import tables
from movierec.ratings import services as ratings
from movierec.users.models import Invitation, User
from movierec.users.tokens import create_token
from tests.factories import make_member, make_movie
from tests.tour import furnish

FAR_OFF = datetime.datetime(2100, 1, 1, tzinfo=datetime.UTC)

DIARY = """Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date
2024-05-02,Film 25,1990,https://boxd.it/a,4.5,,"Slow, then ""wonderful"".",,2024-05-01
2024-05-04,Film 1,1990,https://boxd.it/b,3,Yes,,,2024-05-03
2024-05-06,Cánh đồng hoang,1979,https://boxd.it/c,5,,,,2024-05-05
2024-05-08,Twin,2005,https://boxd.it/d,2,,,,2024-05-07
"""

films = list(Movie.objects.order_by("pk"))
described = make_movie(
    "Mùi đu đủ xanh",
    1993,
    genres=["Drama"],
    directors=["Trần Anh Hùng"],
    cast=["Trần Nữ Yên Khê"],
    other_titles=["The Scent of Green Papaya"],
    runtime=104,
    plot="A girl grows up as a servant in Saigon.",
    imdb_id=107617,
    tmdb_id=19552,
    tmdb_poster="/poster.jpg",
    tmdb_fetched_at=FAR_OFF,
)
for imdb_id in [1, 2]:
    make_movie("Twin", 2005, imdb_id=imdb_id)

alice = make_member("alice", is_staff=True, is_superuser=True, email="a@example.org")
friend = make_member("Đức", language="vi")
make_member("suspended", is_active=False)
furnish(alice, friend, films)
ratings.rate(user=alice, movie=described, stars=4.5)
ratings.set_muted(user=alice, feature=Feature.objects.get(name="Western"), muted=True)
clubs.vote(by=friend.memberships.get(), movie=films[17], on=True)
picker.answer(user=friend, movie=films[20], stars=4)
picker.answer(user=friend, movie=films[21], stars=None)
ratings.rate(user=friend, movie=films[0], stars=4, time=1_600_000_000)
import_now(user=friend, file=io.BytesIO(DIARY.encode()), name="reviews.csv")
start_import(user=alice, file=io.BytesIO(b"Name,Year,Rating\nFilm 30,1990,3.5\n"), name="late.csv")
Comment.objects.create(movie=films[1], text="")  # What a deleted account leaves.

start_test(challenger=TrainingRun.objects.filter(role=None, manifest__isnull=False).latest("pk"))

DatasetJob.objects.create(action="load", name="ml-1m", state="failed", error="No network.")
Service.objects.update_or_create(name="tmdb", defaults={"on": False, "credential": "made-up"})
Lookup.objects.create(movie=described, item="Q1", imdb_id=described.imdb_id)
EnrichmentJob.objects.create(kind="facts", state="done", looked_at=1, found=1)

address = EmailAddress.objects.create(user=alice, email=alice.email, verified=True, primary=True)
EmailConfirmation.create(address)
SocialToken.objects.create(
    app=SocialApp.objects.create(provider="openid_connect", name="Campus", client_id="films"),
    account=SocialAccount.objects.create(user=alice, provider="sso", uid="1"),
    token="made-up",
)
group = Group.objects.create(name="Curators")
permission = Permission.objects.get(codename="change_movie")
group.permissions.add(permission)
alice.groups.add(group)
alice.user_permissions.add(permission)
LogEntry.objects.log_actions(alice.pk, [described], CHANGE)

if apps.is_installed("movierec.lists"):
    runpy.run_path(str(Path(__file__).with_name("fill_0_2.py")), globals())

members = {}
for member in User.objects.filter(pk__in=[alice.pk, friend.pk]):
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(member)
    for page in ["/", "/for-you/", "/taste/"]:
        assert browser.get(page).status_code == 200
    club, job = member.memberships.get().club_id, member.imports.earliest("pk").pk
    paths = ["me/", "me/comments/", "ratings/", "diary/", "watchlist/", "seen/", "hidden/"]
    paths += [f"clubs/{club}/members/", f"imports/{job}/rows/"]
    paths += [f"movies/{described.pk}/", f"movies/{films[0].pk}/comments/"]
    if apps.is_installed("movierec.lists"):
        paths += ["lists/", "liked/"]
    answers = {path: browser.get(f"/api/v1/{path}") for path in paths}
    assert all(answer.status_code == 200 for answer in answers.values()), answers
    members[member.username] = {
        "session": browser.session.session_key,
        "token": create_token(user=member),
        "answers": {path: answer.json() for path, answer in answers.items()},
    }
    Path(f"archive-{member.pk}.zip").write_bytes(browser.get("/api/v1/exports/archive/").content)
    members[member.username]["archive"] = f"archive-{member.pk}.zip"
Path("members.json").write_text(json.dumps(members))

Session.objects.update(expire_date=FAR_OFF)
for links in [Invitation, ClubInvitation]:
    links.objects.update(expires_at=FAR_OFF)
empty = [label for label, model in tables.all_models().items() if not model._base_manager.exists()]
assert not empty, empty
