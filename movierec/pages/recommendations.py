"""The "For you" page."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe
from rest_framework.exceptions import ValidationError

from filtering import services
from filtering.queries import LIST_LENGTH, NO_FILTERS, Filters, FiltersSerializer, recommend
from movierec.movies.coverage import gaps
from movierec.movies.models import Movie
from movierec.pages.access import Request
from movierec.ratings.models import MarkKind
from movierec.users.models import User

PICKS_A_PAGE = 20


@require_safe
def for_you(request: Request) -> HttpResponse:
    try:
        filters, understood = FiltersSerializer.read(request.GET), True
    except ValidationError:
        filters, understood = NO_FILTERS, False
    user = request.user
    page = Paginator(range(LIST_LENGTH), PICKS_A_PAGE).get_page(request.GET.get("page"))
    picks = recommend(user, filters, page.start_index() - 1, PICKS_A_PAGE)
    page = Paginator(range(picks.total), PICKS_A_PAGE).get_page(page.number)
    if picks.total and not picks.items:  # The list ends before the page that was asked for.
        picks = recommend(user, filters, page.start_index() - 1, PICKS_A_PAGE)
    if request.method == "GET":
        services.record_shown(user, picks)
    context = {
        "picks": picks,
        "page": page,
        "filtered": bool(filters),
        "gaps": [] if picks.items else _gaps(filters),
        "understood": understood,
        "has_films": picks.items or Movie.objects.listed().exists(),
        "has_history": not picks.personal and isinstance(user, User) and _has_history(user),
        "short_year": any(year and year < 1000 for year in (filters.year_from, filters.year_to)),
    }
    return render(request, "recommendations/for_you.html", context)


def _gaps(filters: Filters) -> list[str]:
    runtime = filters.runtime_min is not None or filters.runtime_max is not None
    return gaps(runtime=runtime, genres=bool(filters.genres), year_from=filters.year_from)


def _has_history(user: User) -> bool:
    liked = user.marks.exclude(kind=MarkKind.HIDDEN)
    return (
        user.ratings.values("movie")
        .union(user.viewings.values("movie"), liked.values("movie"))
        .exists()
    )


urlpatterns = [path("for-you/", for_you, name="for_you")]
