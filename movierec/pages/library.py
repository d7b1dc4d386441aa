"""A member's own ratings, diary and lists."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from movierec.pages.access import MemberRequest, member_required
from movierec.pages.movies import FILMS_A_PAGE
from movierec.pages.ratings import mark_kind
from movierec.ratings import queries

VIEWINGS_A_PAGE = 30
RATING_SORTS = {
    "recent": _("Latest"),
    "highest": _("Highest"),
    "lowest": _("Lowest"),
    "title": _("Title"),
}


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
    path("lists/<slug:kind>/", marks, name="marks"),
]
