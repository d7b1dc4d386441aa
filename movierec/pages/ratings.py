"""Rating and marking a film, from wherever it is shown."""

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import floatformat
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from movierec.movies.models import Movie
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.movies import personal_context, visible_film
from movierec.pages.refusals import valid
from movierec.pages.stars import stars_label
from movierec.pages.toasts import Undo, confirm
from movierec.ratings import queries, services
from movierec.ratings.models import MarkKind

MARKED = {
    (MarkKind.WATCHLIST, True): _("%(title)s is on your watchlist."),
    (MarkKind.WATCHLIST, False): _("%(title)s is off your watchlist."),
    (MarkKind.SEEN, True): _("%(title)s is marked as seen."),
    (MarkKind.SEEN, False): _("%(title)s is no longer marked as seen."),
    (MarkKind.HIDDEN, True): _("We won’t suggest %(title)s again."),
    (MarkKind.HIDDEN, False): _("%(title)s can be suggested again."),
    (MarkKind.LIKED, True): _("You like %(title)s."),
    (MarkKind.LIKED, False): _("%(title)s no longer has your heart."),
}


class RatingForm(forms.Form):
    rating = forms.FloatField(error_messages={"required": _("Choose some stars first.")})
    # Sent by Undo, which brings a rating back with the date that it had.
    time = forms.IntegerField(required=False)
    date_only = forms.BooleanField(required=False)


MarkTimes = dict[str, str]  # By kind, when each of a film's marks was made.


class MarkUndoForm(forms.Form):
    since = forms.DateTimeField(required=False)
    watchlist_since = forms.DateTimeField(required=False)


class RatingUndoForm(forms.Form):
    undoes = forms.FloatField()  # The stars that are to be taken back, or 0 for a cleared rating.
    rating = forms.FloatField(required=False)


@require_POST
@member_required
def rate(request: MemberRequest, pk: int) -> HttpResponse:
    movie = visible_film(request, pk)
    old = request.user.ratings.filter(movie=movie).first()
    before = _mark_times(request, movie)
    try:
        with transaction.atomic():
            if "undoes" in request.POST:
                given = valid(RatingUndoForm(request.POST))
                among = [given["undoes"], given["rating"] or 0]
                services.require_rating(user=request.user, movie=movie, among=among)
            stars, text = _write_rating(request, movie)
    except ValidationError as error:
        return confirm(request, error.messages[0], error=True)
    _restore_watchlist(request, movie)
    fields: dict[str, object] = {"clear": 1}
    if old:
        fields = {"rating": old.stars, "time": old.time, "date_only": old.date_only}
    return announce(request, movie, text, _undo(request, before, fields | {"undoes": stars}))


def _write_rating(request: MemberRequest, movie: Movie) -> tuple[float, str]:
    """The stars that the film has afterwards, or 0 for none, and what to tell the member."""
    if "clear" in request.POST:
        services.clear_rating(user=request.user, movie=movie)
        return 0, gettext("Your rating of %(title)s is cleared.") % {"title": movie.title}
    form = RatingForm(request.POST)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    given = form.cleaned_data
    stars = services.rate(user=request.user, movie=movie, stars=given.pop("rating"), **given).stars
    text = gettext("You gave %(title)s %(stars)s.")
    return stars, text % {"title": movie.title, "stars": stars_label(stars)}


@require_POST
@member_required
def mark(request: MemberRequest, pk: int, kind: str) -> HttpResponse:
    movie, kind = visible_film(request, pk), mark_kind(kind)
    on = request.POST.get("on") != "0"
    before, since = _mark_times(request, movie), valid(MarkUndoForm(request.POST))["since"]
    services.set_mark(user=request.user, movie=movie, kind=kind, on=on, since=since)
    _restore_watchlist(request, movie)
    text = MARKED[kind, on] % {"title": movie.title}
    fields: dict[str, object] = {"on": int(kind in before), "since": before.get(kind, "")}
    return announce(request, movie, text, _undo(request, before, fields))


@require_safe
@member_required
def actions(request: MemberRequest, pk: int) -> HttpResponse:
    movie = visible_film(request, pk)
    context = {"movie": movie, **personal_context(request, movie)}
    return render(request, "movies/actions.html", context)


def mark_kind(name: str) -> MarkKind:
    if name not in MarkKind.values:
        raise Http404
    return MarkKind(name)


def announce(request: MemberRequest, movie: Movie, text: str, undo: Undo | None) -> HttpResponse:
    """Confirm a change, and send the film's stars and marks for the page to show."""
    response = confirm(request, text, undo)
    if request.htmx:
        stance = _stance(request, movie)
        detail = {
            "film": movie.pk,
            "stars": stance.stars,
            "shown": floatformat(stance.stars or 0),
            "marks": sorted(stance.marks),
        }
        trigger_client_event(response, "stance", detail)
    return response


def _stance(request: MemberRequest, movie: Movie) -> queries.Stance:
    return queries.stances(request.user, [movie.pk])[movie.pk]


def _undo(request: MemberRequest, before: MarkTimes, fields: dict[str, object]) -> Undo:
    """Rating or seeing a film takes it off the watchlist, so Undo says where it was."""
    since = before.get(MarkKind.WATCHLIST, "")
    fields |= {"watchlist": int(bool(since)), "watchlist_since": since}
    return {"url": request.path, "fields": fields}


def _mark_times(request: MemberRequest, movie: Movie) -> MarkTimes:
    marks = request.user.marks.filter(movie=movie).values_list("kind", "created_at")
    return {kind: at.isoformat() for kind, at in marks}


def _restore_watchlist(request: MemberRequest, movie: Movie) -> None:
    if "watchlist" in request.POST:
        on = request.POST["watchlist"] == "1"
        since = valid(MarkUndoForm(request.POST))["watchlist_since"]
        kind = MarkKind.WATCHLIST
        services.set_mark(user=request.user, movie=movie, kind=kind, on=on, since=since)


urlpatterns = [
    path("films/<int:pk>/rate/", rate, name="rate"),
    path("films/<int:pk>/mark/<slug:kind>/", mark, name="mark"),
    path("films/<int:pk>/actions/", actions, name="film_actions"),
]
