"""Putting films on a list, taking them off, moving them and writing notes on them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from movierec.core.submissions.once import once
from movierec.lists import queries, services
from movierec.lists.models import NamedList
from movierec.movies.models import Movie
from movierec.movies.search import search
from movierec.pages.access import MemberRequest, View, member_required
from movierec.pages.movies import visible_film
from movierec.pages.refusals import valid
from movierec.pages.toasts import Undo, confirm

ENTRIES_A_PAGE = 100
FILMS_OFFERED = 8

Outcome = tuple[str, Undo | None]


class ListEntryForm(forms.Form):
    movie = forms.IntegerField()
    on = forms.BooleanField(required=False)
    note = forms.CharField(required=False)
    number = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False)
    after = forms.IntegerField(required=False)


def entry_action(change: Callable[[NamedList, Movie, dict[str, Any]], Outcome]) -> View:
    """Make a view of a function that changes one film on one of the member's own lists."""

    @require_POST
    @member_required
    @wraps(change)
    def view(request: MemberRequest, pk: int) -> HttpResponse:
        movie_list = get_object_or_404(request.user.lists, pk=pk)
        given = valid(ListEntryForm(request.POST))
        movie = visible_film(request, given["movie"])
        try:
            return _announce(request, *change(movie_list, movie, given))
        except ValidationError as error:
            return confirm(request, error.messages[0], error=True)

    return view


@entry_action
def set_entry(movie_list: NamedList, movie: Movie, given: dict[str, Any]) -> Outcome:
    """Add or remove the film. The Undo of a removal sends the note and number that it had."""
    return (_add if given["on"] else _remove)(movie_list, movie, given)


@entry_action
def move_entry(movie_list: NamedList, movie: Movie, given: dict[str, Any]) -> Outcome:
    if other := given["before"] or given["after"]:
        after = not given["before"]
        services.move_beside(movie_list=movie_list, movie_id=movie.pk, other_id=other, after=after)
    elif given["number"] is None:
        raise ValidationError(_("Give the number that the film should have."))
    else:
        services.move_to(movie_list=movie_list, movie_id=movie.pk, number=given["number"])
    number = queries.numbers_of(movie_list, movie_list.user).get(movie.pk)
    return _("%(title)s is now number %(number)s.") % {"title": movie.title, "number": number}, None


@entry_action
def note_entry(movie_list: NamedList, movie: Movie, given: dict[str, Any]) -> Outcome:
    old = services.set_note(movie_list=movie_list, movie=movie, note=given["note"])
    undo = _undo("list_note", movie_list, movie, note=old)
    return _("Your note on %(title)s is saved.") % {"title": movie.title}, undo


@require_safe
@member_required
def list_films(request: MemberRequest, pk: int) -> HttpResponse:
    movie_list = get_object_or_404(request.user.lists, pk=pk)
    entries = queries.cards_of(movie_list, request.user)
    page = Paginator(entries, ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    ids = queries.movie_ids_of(movie_list, request.user)
    text = request.GET.get("q", "")
    found = search(text, request.user, limit=FILMS_OFFERED, people=0).movies
    context = {
        "list": movie_list,
        "page": page,
        # The first and the last film of the page move past these.
        "film_before": ids[: max(page.start_index() - 1, 0)][-1:],
        "film_after": ids[page.end_index() :][:1],
        "text": text,
        "found": [(movie, movie.pk in ids) for movie in found],
    }
    return render(request, "lists/films.html", context)


@require_safe
@member_required
def film_lists(request: MemberRequest, pk: int) -> HttpResponse:
    movie = visible_film(request, pk)
    context = {"movie": movie, "lists": queries.lists_with_film(request.user, movie)}
    return render(request, "lists/picker.html" if request.htmx else "lists/add.html", context)


@require_POST
@member_required
@once
def start_list(request: MemberRequest, pk: int) -> HttpResponse:
    """Make a private list that has this film on it."""
    movie = visible_film(request, pk)
    try:
        name = forms.CharField().clean(request.POST.get("name"))
        with transaction.atomic():
            movie_list = services.create_list(user=request.user, name=name)
            text = _add(movie_list, movie, {"note": "", "number": None})[0]
    except ValidationError as error:
        return confirm(request, error.messages[0], error=True)
    response = _announce(request, text, None)
    if request.htmx:
        response.status_code = 201
    return response


def _add(movie_list: NamedList, movie: Movie, given: dict[str, Any]) -> Outcome:
    new = not movie_list.entries.filter(movie=movie).exists()
    if new:
        note, number = given["note"] or None, given["number"]
        services.add_movie(movie_list=movie_list, movie=movie, note=note, number=number)
    text = _("%(title)s is on “%(list)s”.") % {"title": movie.title, "list": movie_list.name}
    return text, _undo("list_entry", movie_list, movie, on=False) if new else None


def _remove(movie_list: NamedList, movie: Movie, given: dict[str, Any]) -> Outcome:
    number = queries.numbers_of(movie_list, movie_list.user).get(movie.pk, "")
    entry = services.remove_movie(movie_list=movie_list, movie=movie)
    text = _("%(title)s is off “%(list)s”.") % {"title": movie.title, "list": movie_list.name}
    if not entry:
        return text, None
    return text, _undo("list_entry", movie_list, movie, on=True, note=entry.note, number=number)


def _undo(view: str, movie_list: NamedList, movie: Movie, **fields: object) -> Undo:
    return {"url": reverse(view, args=[movie_list.pk]), "fields": {"movie": movie.pk, **fields}}


def _announce(request: MemberRequest, text: str, undo: Undo | None) -> HttpResponse:
    return trigger_client_event(confirm(request, text, undo), "list-saved")


urlpatterns = [
    path("lists/<int:pk>/films/", list_films, name="list_films"),
    path("lists/<int:pk>/entry/", set_entry, name="list_entry"),
    path("lists/<int:pk>/move/", move_entry, name="list_move"),
    path("lists/<int:pk>/note/", note_entry, name="list_note"),
    path("films/<int:pk>/lists/", film_lists, name="film_lists"),
    path("films/<int:pk>/lists/new/", start_list, name="start_list"),
]
