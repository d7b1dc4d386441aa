"""The home page: shelves for a member, and an introduction above them for a visitor."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from movierec.discovery.shelves import ShelfKind, record_shown, shelves
from movierec.movies.models import Movie
from movierec.pages.access import Request
from movierec.ratings.queries import stances


@require_safe
def home(request: Request) -> HttpResponse:
    found = shelves(request.user)
    if request.method == "GET":
        record_shown(request.user, found)
    context = {
        "shelves": found,
        "stances": stances(
            request.user, [item.movie.pk for shelf in found for item in shelf.items]
        ),
        "has_films": bool(found) or Movie.objects.listed().exists(),
    }
    if found and found[0].kind == ShelfKind.POPULAR and request.user.is_authenticated:
        context["has_rated"] = request.user.ratings.exists()
    return render(request, "home/home.html", context)


urlpatterns = [path("", home, name="home")]
