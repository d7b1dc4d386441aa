"""A member's own ratings, diary and marks."""

from itertools import groupby
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from movierec.discovery.library import narrow
from movierec.movies.models import Movie
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.browsing import browser_context
from movierec.pages.movies import FILMS_A_PAGE, visible_film
from movierec.pages.ratings import announce, mark_kind
from movierec.pages.toasts import Undo, confirm
from movierec.ratings import queries, services
from movierec.ratings.models import MarkKind
from movierec.users.models import User

VIEWINGS_A_PAGE = 30

# What to tell the member, and the fields that undo the change, if anything changed.
Outcome = tuple[str, dict[str, Any] | None]


class ViewingForm(forms.Form):
    movie = forms.IntegerField()
    date = forms.DateField()
    rewatch = forms.NullBooleanField(required=False)
    remove = forms.BooleanField(required=False)
    move = forms.BooleanField(required=False)
    to = forms.DateField(required=False)
    tags = forms.CharField(required=False)
    old_tags = forms.CharField(required=False)  # These are the tags that the page was drawn with.
    # Undo sends the time since which the film had been on the watchlist.
    watchlist = forms.DateTimeField(required=False)


@require_safe
@member_required
def my_ratings(request: MemberRequest) -> HttpResponse:
    context = browser_context(request, queries.ratings_of(request.user), FILMS_A_PAGE)
    return render(request, "library/ratings.html", context)


@require_safe
@member_required
def diary(request: MemberRequest) -> HttpResponse:
    context = browser_context(request, queries.diary_of(request.user), VIEWINGS_A_PAGE)
    shown = queries.with_tags(context["page"])
    stances = queries.stances(request.user, [viewing.movie_id for viewing in shown])
    months = groupby(shown, key=lambda viewing: viewing.date.replace(day=1))
    matching = narrow(request.user.viewings.all(), request.user, context["query"])
    context |= {
        "months": [
            (month, [(viewing, stances[viewing.movie_id]) for viewing in viewings])
            for month, viewings in months
        ],
        "films": len(set(matching.values_list("movie"))),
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
    """Adds an entry to the diary, takes one out with `remove`, or edits one with `move`."""
    form = ViewingForm(request.POST)
    if not form.is_valid() or (form.cleaned_data["move"] and not form.cleaned_data["to"]):
        return confirm(request, gettext("Choose the day that you watched it."), error=True)
    given = form.cleaned_data
    movie = visible_film(request, given["movie"])
    change = _remove if given["remove"] else _move if given["move"] else _add
    mark = request.user.marks.filter(movie=movie, kind=MarkKind.WATCHLIST).first()
    wanted = mark.created_at.isoformat() if mark else ""
    try:
        text, undo_fields = change(request.user, movie, given)
    except ValidationError as error:
        return confirm(request, error.messages[0], error=True)
    if since := given["watchlist"]:
        services.set_mark(
            user=request.user, movie=movie, kind=MarkKind.WATCHLIST, on=True, since=since
        )
    undo: Undo | None = None
    if undo_fields is not None:
        entry = {"movie": movie.pk, "date": given["date"].isoformat(), "watchlist": wanted}
        undo = {"url": request.path, "fields": entry | undo_fields}
    return announce(request, movie, text % {"title": movie.title}, undo)


def _add(user: User, movie: Movie, given: dict[str, Any]) -> Outcome:
    new = not user.viewings.filter(movie=movie, date=given["date"]).exists()
    services.log_viewing(
        user=user,
        movie=movie,
        date=given["date"],
        rewatch=given["rewatch"],
        tags=services.tag_names([given["tags"]]),
    )
    undo_fields = {"remove": True} if new else None
    return gettext("%(title)s is in your diary."), undo_fields


@transaction.atomic
def _move(user: User, movie: Movie, given: dict[str, Any]) -> Outcome:
    services.move_viewing(user=user, movie=movie, date=given["date"], to=given["to"])
    undo_fields = {"move": True, "date": given["to"].isoformat(), "to": given["date"].isoformat()}
    if given["tags"] == given["old_tags"]:
        return gettext("That viewing of %(title)s has its new date."), undo_fields
    services.tag_viewing(user=user, movie=movie, date=given["to"], tags=[given["tags"]])
    undo_fields |= {"tags": given["old_tags"], "old_tags": given["tags"]}
    return gettext("That viewing of %(title)s is saved."), undo_fields


def _remove(user: User, movie: Movie, given: dict[str, Any]) -> Outcome:
    entry = user.viewings.filter(movie=movie, date=given["date"]).first()
    undo_fields = None
    if entry:
        rewatch = entry.rewatch and not entry.rewatch_inferred
        undo_fields = {"rewatch": rewatch, "tags": ", ".join(entry.tag_names)}
    services.remove_viewing(user=user, movie=movie, date=given["date"])
    return gettext("That viewing of %(title)s is out of your diary."), undo_fields


@require_safe
@member_required
def marks(request: MemberRequest, kind: str) -> HttpResponse:
    kind = mark_kind(kind)
    context = browser_context(request, queries.marks_of(request.user, kind), FILMS_A_PAGE)
    context |= {"kind": kind, "offer_watchlist": kind != MarkKind.WATCHLIST}
    return render(request, "library/marks.html", context)


urlpatterns = [
    path("ratings/", my_ratings, name="my_ratings"),
    path("diary/", diary, name="diary"),
    path("diary/log/", log_viewing, name="log_viewing"),
    path("films/<int:pk>/viewings/", film_viewings, name="film_viewings"),
    path("lists/<slug:kind>/", marks, name="marks"),
]
