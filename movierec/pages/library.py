"""A member's own ratings, diary and lists."""

from itertools import groupby
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from movierec.movies.models import Movie
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.movies import FILMS_A_PAGE, visible_film
from movierec.pages.ratings import announce, mark_kind
from movierec.pages.toasts import Undo, confirm
from movierec.ratings import queries, services
from movierec.ratings.models import MarkKind
from movierec.users.models import User

VIEWINGS_A_PAGE = 30
RATING_SORTS = {
    "recent": _("Latest"),
    "highest": _("Highest"),
    "lowest": _("Lowest"),
    "title": _("Title"),
}

# What to tell the member, and the fields that undo the change, if anything changed.
Outcome = tuple[str, dict[str, Any] | None]


class ViewingForm(forms.Form):
    movie = forms.IntegerField()
    date = forms.DateField()
    rewatch = forms.NullBooleanField(required=False)
    remove = forms.BooleanField(required=False)
    move = forms.BooleanField(required=False)
    to = forms.DateField(required=False)
    watchlist = forms.BooleanField(required=False)  # Undo sends this to put the film back on it.


@require_safe
@member_required
def my_ratings(request: MemberRequest) -> HttpResponse:
    sort = request.GET.get("sort", "")
    sort = sort if sort in RATING_SORTS else "recent"
    ratings = Paginator(queries.ratings_of(request.user, sort), FILMS_A_PAGE)
    context = {
        "page": ratings.get_page(request.GET.get("page")),
        "sort": sort,
        "sorts": RATING_SORTS.items(),
    }
    return render(request, "library/ratings.html", context)


@require_safe
@member_required
def diary(request: MemberRequest) -> HttpResponse:
    viewings = Paginator(queries.diary_of(request.user), VIEWINGS_A_PAGE)
    page = viewings.get_page(request.GET.get("page"))
    months = groupby(page, key=lambda viewing: viewing.date.replace(day=1))
    context = {
        "page": page,
        "months": [(month, list(viewings)) for month, viewings in months],
        "stances": queries.stances(request.user, [viewing.movie_id for viewing in page]),
        "films": request.user.viewings.values("movie").distinct().count(),
    }
    return render(request, "library/diary.html", context)


@require_safe
@member_required
def film_viewings(request: MemberRequest, pk: int) -> HttpResponse:
    viewings = queries.viewings_of(request.user, visible_film(request, pk))
    return render(request, "library/viewings.html", {"viewings": viewings})


@require_POST
@member_required
def log_viewing(request: MemberRequest) -> HttpResponse:
    """Adds an entry to the diary, takes one out with `remove`, or changes its day with `move`."""
    form = ViewingForm(request.POST)
    if not form.is_valid() or (form.cleaned_data["move"] and not form.cleaned_data["to"]):
        return confirm(request, gettext("Choose the day that you watched it."), error=True)
    given = form.cleaned_data
    movie = visible_film(request, given["movie"])
    change = _remove if given["remove"] else _move if given["move"] else _add
    wanted = request.user.marks.filter(movie=movie, kind=MarkKind.WATCHLIST).exists()
    try:
        text, undoing = change(request.user, movie, given)
    except ValidationError as error:
        return confirm(request, error.messages[0], error=True)
    if given["watchlist"]:
        services.set_mark(user=request.user, movie=movie, kind=MarkKind.WATCHLIST, on=True)
    undo: Undo | None = None
    if undoing is not None:
        entry = {"movie": movie.pk, "date": given["date"].isoformat(), "watchlist": wanted}
        undo = {"url": request.path, "fields": entry | undoing}
    return announce(request, movie, text % {"title": movie.title}, undo)


def _add(user: User, movie: Movie, given: dict[str, Any]) -> Outcome:
    new = not user.viewings.filter(movie=movie, date=given["date"]).exists()
    services.log_viewing(user=user, movie=movie, date=given["date"], rewatch=given["rewatch"])
    undoing = {"remove": True} if new else None
    return gettext("%(title)s is in your diary."), undoing


def _move(user: User, movie: Movie, given: dict[str, Any]) -> Outcome:
    services.move_viewing(user=user, movie=movie, date=given["date"], to=given["to"])
    undoing = {"move": True, "date": given["to"].isoformat(), "to": given["date"].isoformat()}
    return gettext("That viewing of %(title)s has its new date."), undoing


def _remove(user: User, movie: Movie, given: dict[str, Any]) -> Outcome:
    entry = user.viewings.filter(movie=movie, date=given["date"]).first()
    services.remove_viewing(user=user, movie=movie, date=given["date"])
    undoing = {"rewatch": entry.rewatch and not entry.rewatch_inferred} if entry else None
    return gettext("That viewing of %(title)s is out of your diary."), undoing


@require_safe
@member_required
def marks(request: MemberRequest, kind: str) -> HttpResponse:
    kind = mark_kind(kind)
    marked = Paginator(queries.marks_of(request.user, kind), FILMS_A_PAGE)
    context = {"page": marked.get_page(request.GET.get("page")), "kind": kind}
    return render(request, "library/marks.html", context)


urlpatterns = [
    path("ratings/", my_ratings, name="my_ratings"),
    path("diary/", diary, name="diary"),
    path("diary/log/", log_viewing, name="log_viewing"),
    path("films/<int:pk>/viewings/", film_viewings, name="film_viewings"),
    path("lists/<slug:kind>/", marks, name="marks"),
]
