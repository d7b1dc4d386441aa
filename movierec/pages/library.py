"""A member's own ratings, diary and lists."""

from django import forms
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from movierec.pages.access import MemberRequest, member_required
from movierec.pages.movies import FILMS_A_PAGE, visible_film
from movierec.pages.ratings import announce, mark_kind
from movierec.pages.toasts import Undo, confirm
from movierec.ratings import queries, services

VIEWINGS_A_PAGE = 30
RATING_SORTS = {
    "recent": _("Latest"),
    "highest": _("Highest"),
    "lowest": _("Lowest"),
    "title": _("Title"),
}


class ViewingForm(forms.Form):
    movie = forms.IntegerField()
    date = forms.DateField()
    rewatch = forms.NullBooleanField(required=False)
    remove = forms.BooleanField(required=False)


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
    stances = queries.stances(request.user, [viewing.movie_id for viewing in page])
    entries = [
        (viewing.date.replace(day=1), viewing, stances[viewing.movie_id].stars) for viewing in page
    ]
    return render(request, "library/diary.html", {"page": page, "entries": entries})


@require_POST
@member_required
def log_viewing(request: MemberRequest) -> HttpResponse:
    """Adds an entry to the diary or, with `remove`, takes it out."""
    form = ViewingForm(request.POST)
    if not form.is_valid():
        return confirm(request, gettext("Choose the day that you watched it."), error=True)
    given = form.cleaned_data
    movie, date = visible_film(request, given["movie"]), given["date"]
    entry = request.user.viewings.filter(movie=movie, date=date).first()
    undo: Undo = {"url": request.path, "fields": {"movie": movie.pk, "date": date.isoformat()}}
    if given["remove"]:
        services.remove_viewing(user=request.user, movie=movie, date=date)
        text = gettext("That viewing of %(title)s is out of your diary.")
        undo["fields"]["rewatch"] = entry and entry.rewatch
    else:
        try:
            services.log_viewing(
                user=request.user, movie=movie, date=date, rewatch=given["rewatch"]
            )
        except ValidationError as error:
            return confirm(request, error.messages[0], error=True)
        text = gettext("%(title)s is in your diary.")
        undo["fields"]["remove"] = True
    changed = bool(entry) == given["remove"]
    return announce(request, movie, text % {"title": movie.title}, undo if changed else None)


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
    path("lists/<slug:kind>/", marks, name="marks"),
]
