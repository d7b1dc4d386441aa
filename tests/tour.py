"""A lived-in site, and an address for each of its pages."""

import datetime
import io
import re

from django.urls import reverse

from filtering.services import train_now
from movierec.cinemas.services import add_cinema
from movierec.clubs import services as clubs
from movierec.comments import services as comments
from movierec.comments.models import ReportReason
from movierec.core.jobs.services import perform
from movierec.discovery.models import Collection
from movierec.experiments import offline
from movierec.imports.services import import_now
from movierec.lists import services as lists
from movierec.movies.models import Feature
from movierec.notes.services import subscribe
from movierec.pages.urls import urlpatterns
from movierec.ratings import services as ratings
from movierec.ratings.models import MarkKind
from movierec.social.friends import services as friends
from movierec.social.friends.sending import send_film
from movierec.users.invitations import invite
from tests.cinemas.calendars import calendar, event
from tests.discovery.sites import build_collections
from tests.factories import make_member


def furnish(member, friend, films):
    """Give two members a bit of everything, on a trained site with at least twenty films.

    Returns the arguments for page URLs, by the start of their routes.
    """
    film = films[0]
    for n, seen in enumerate(films[:5]):
        ratings.rate(user=member, movie=seen, stars=5 - n / 2)
        ratings.rate(user=friend, movie=seen, stars=4)
        ratings.log_viewing(user=member, movie=seen, date=datetime.date(2024, 3 + n // 3, 1 + n))
    for n, marked in enumerate(films[8:17]):
        ratings.set_mark(user=member, movie=marked, kind=list(MarkKind)[n % 3], on=True)
    friend.ratings_public = True
    friend.save(update_fields=["ratings_public"])

    own = comments.write_comment(user=member, movie=film, text="Better on a second viewing.")
    comments.write_comment(user=friend, movie=film, text="And on a third.", parent=own.pk)
    spoiler = comments.write_comment(user=friend, movie=film, text="They all live.", spoiler=True)
    comments.report_comment(user=member, comment=spoiler, reason=ReportReason.SPOILER)

    friends.follow(user=member, member=friend)
    friends.approve(user=friend, username=member.username)
    friends.follow(user=friend, member=member)
    friends.approve(user=member, username=friend.username)
    friends.set_findable(user=member, findable=True)
    newcomer = make_member("newcomer")
    friends.set_findable(user=newcomer, findable=True)
    friends.follow(user=newcomer, member=member)
    friends.block(user=member, member=make_member("nuisance"))
    ratings.log_viewing(user=friend, movie=films[1], date=datetime.date(2024, 5, 1))
    sent = send_film(user=friend, to=member.username, movie=films[6], text="Your kind of film.")

    host = clubs.create_club(user=member, name="Friday films")
    invitation = clubs.invite(by=host)
    clubs.join(user=friend, invitation=invitation)
    clubs.shortlist(by=host, movie=films[17])

    named = lists.create_list(user=member, name="Rainy days", ordered=True, visibility="followers")
    for listed in films[:6]:
        lists.add_movie(movie_list=named, movie=listed, note="With soup." if listed == film else "")

    programme = calendar(event(films[9].title, 2), event(films[8].title, 3), event("Quiz night", 4))
    add_cinema(name="The Rex", file=io.BytesIO(programme), at="51.5,-0.1")
    subscribe(user=member, by_mail=False, origin="http://testserver")

    sheet = (
        f'Title,Year,Rating\n"{films[18].title}",{films[18].year},4.5\nA Lost Reel,1921,3\n,,2\n'
    )
    upload = import_now(user=member, file=io.BytesIO(sheet.encode()), name="films.csv")

    experiment = offline.start_experiment(kinds=["next"], model_names=["popular"], max_raters=200)
    perform(type(experiment), experiment.pk, offline.run)
    train_now(may_tune=False)
    build_collections()

    return {
        "accounts/welcome/": {"key": invite().key},
        "clubs/": {"pk": host.club_id, "member_id": friend.pk, "key": invitation.key},
        "collections/": {"pk": Collection.objects.latest("pk").pk},
        "comments/": {"pk": own.pk},
        "comments/<int:pk>/report/": {"pk": spoiler.pk},
        "features/": {"pk": Feature.objects.get(kind="genre", name=film.genres[0]).pk},
        "films/": {"pk": film.pk, "kind": "seen"},
        "friends/inbox/": {"pk": sent.pk},
        "friends/members/": {"username": friend.username},
        "import/": {"pk": upload.pk, "row_pk": upload.rows.earliest("pk").pk},
        "lists/": {"kind": "watchlist"},
        "lists/<int:pk>/": {"pk": named.pk},
        "manage/experiments/": {"pk": experiment.pk},
        "manage/films/": {"pk": film.pk, "into": films[1].pk},
        "manage/members/": {"pk": friend.pk},
        "members/": {"username": friend.username},
        "posters/": {"name": "0" * 12},
        "year/": {"year": 2024},
        "welcome/": {"pk": films[19].pk},
    }


def page_urls(arguments):
    """A URL for every route. Where `furnish` made nothing for one, it is of a thing that isn't."""
    urls = {}
    for route in urlpatterns:
        text = str(route.pattern).lstrip("^")
        given = arguments.get(max(filter(text.startswith, arguments), key=len, default=None), {})
        names = route.pattern.regex.groupindex
        urls[route.name] = reverse(route.name, kwargs={name: given.get(name, 0) for name in names})
    return urls


def is_page(response):
    return re.match(rb"\s*<!doctype html", getattr(response, "content", b""), re.IGNORECASE)
