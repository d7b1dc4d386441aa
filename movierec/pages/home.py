"""The home page: shelves for a member, and an introduction above them for a visitor."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from movierec.cinemas.queries import failing_cinemas, has_cinemas
from movierec.discovery.programme import watchlisted_on_screen
from movierec.discovery.shelves import ShelfKind, record_shown, shelves
from movierec.media.servers.queries import films_to_rate
from movierec.movies.models import Movie
from movierec.pages.access import Request
from movierec.pages.checklist import checklist, hide_checklist
from movierec.ratings.queries import stances
from movierec.social.friends.queries import waiting_for
from movierec.users.models import User


@require_safe
def home(request: Request) -> HttpResponse:
    found = shelves(request.user)
    if request.method == "GET":
        record_shown(request.user, found)
    context: dict[str, Any] = {
        "shelves": found,
        "has_films": bool(found) or Movie.objects.listed().exists(),
    }
    if isinstance(user := request.user, User):
        to_rate = films_to_rate(user)
        shown = [*to_rate, *(item.movie for shelf in found for item in shelf.items)]
        context |= {
            "films_to_rate": to_rate,
            "stances": stances(user, [movie.pk for movie in shown]),
            "waiting": waiting_for(user),
            "has_rated": found and found[0].kind == ShelfKind.POPULAR and user.ratings.exists(),
        }
        if has_cinemas():
            context |= {"has_cinemas": True, "on_screen": watchlisted_on_screen(user)}
        if user.is_staff:
            context |= {"failing_cinemas": failing_cinemas(), "checklist": checklist()}
    return render(request, "home/home.html", context)


urlpatterns = [
    path("", home, name="home"),
    path("manage/checklist/hide/", hide_checklist, name="hide_checklist"),
]
