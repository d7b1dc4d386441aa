"""The films of a person, genre, country or keyword."""

from dataclasses import replace

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from movierec.movies import browsing, queries
from movierec.movies.models import PEOPLE
from movierec.pages.access import Request
from movierec.pages.filters import read_filters, user_ids
from movierec.pages.movies import FILMS_A_PAGE

SORTS = {key: browsing.SORTS[key] for key in ["popular", "best", "newest", "oldest"]}


@require_safe
def feature(request: Request, pk: int) -> HttpResponse:
    shown = queries.shown_features()
    feature = get_object_or_404(shown, pk=pk)
    sort = request.GET.get("sort", "")
    sort = sort if sort in SORTS else "popular"
    filters, problems = read_filters(request)
    selection = replace(filters.as_selection(user_ids(request)), feature_id=feature.pk)
    count = None if filters.narrows else feature.film_count
    catalogue = browsing.Catalogue(request.user, selection, sort, count)
    films = Paginator(catalogue, FILMS_A_PAGE)
    person = feature.kind in PEOPLE
    context = {
        "feature": feature,
        "person": person,
        "problems": problems,
        "other_roles": person and shown.filter(kind__in=PEOPLE, name=feature.name).exclude(pk=pk),
        "page": films.get_page(request.GET.get("page")),
        "sort": sort,
        "sorts": SORTS.items(),
    }
    return render(request, "movies/feature.html", context)


urlpatterns = [path("features/<int:pk>/", feature, name="feature")]
