"""The "For you" page."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from filtering import services
from filtering.queries import LIST_LENGTH, AskSerializer, recommend
from movierec.movies.models import Movie
from movierec.pages.access import Request
from movierec.pages.filters import read_filters
from movierec.ratings.models import MarkKind
from movierec.users.models import User

PICKS_A_PAGE = 20


@require_safe
def for_you(request: Request) -> HttpResponse:
    user, (filters, problems) = request.user, read_filters(request)
    question = AskSerializer(data=request.GET)
    refusal = "" if question.is_valid() else question.errors["ask"][0]
    ask = question.validated_data.get("ask", "")
    page = Paginator(range(LIST_LENGTH), PICKS_A_PAGE).get_page(request.GET.get("page"))
    picks = recommend(user, filters, page.start_index() - 1, PICKS_A_PAGE, ask)
    page = Paginator(range(picks.total), PICKS_A_PAGE).get_page(page.number)
    if picks.total and not picks.items:  # The list ends before the page that was asked for.
        picks = recommend(user, filters, page.start_index() - 1, PICKS_A_PAGE, ask)
    if request.method == "GET" and not refusal:
        services.record_shown(user, picks)
    context = {
        "picks": picks,
        "page": page,
        "ask": ask,
        "refusal": refusal,
        "filtered": bool(filters),
        "gaps": [] if picks.items else filters.gaps(),
        "problems": problems,
        "has_films": picks.items or Movie.objects.listed().exists(),
        "has_history": not picks.personal and isinstance(user, User) and _has_history(user),
    }
    return render(request, "recommendations/for_you.html", context)


def _has_history(user: User) -> bool:
    liked = user.marks.exclude(kind=MarkKind.HIDDEN)
    return (
        user.ratings.values("movie")
        .union(user.viewings.values("movie"), liked.values("movie"))
        .exists()
    )


urlpatterns = [path("for-you/", for_you, name="for_you")]
