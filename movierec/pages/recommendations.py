"""The "For you" page."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe
from rest_framework.exceptions import ValidationError

from filtering.serving.filters import NO_FILTERS, FiltersSerializer
from filtering.serving.lists import LIST_LENGTH
from filtering.serving.recommendations import recommend
from movierec.movies.models import Movie
from movierec.pages.access import Request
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
    context = {
        "picks": picks,
        "page": page,
        "filtered": bool(filters),
        "understood": understood,
        "has_films": picks.items or Movie.objects.listed().exists(),
        "has_rated": picks.personal or (isinstance(user, User) and user.ratings.exists()),
    }
    return render(request, "recommendations/for_you.html", context)


urlpatterns = [path("for-you/", for_you, name="for_you")]
