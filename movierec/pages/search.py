"""Search results, and the suggestions shown while typing."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from filtering.queries import recommend
from movierec.movies import coverage, queries
from movierec.movies.indexing import search_words
from movierec.movies.search import LONGEST_QUERY, search
from movierec.pages.access import Request
from movierec.pages.movies import FILMS_A_PAGE

ANSWERS = 12


@require_safe
def results(request: Request) -> HttpResponse:
    text = _typed(request)
    found = search(text, request.user, limit=None, people=8)
    page = Paginator(found.results, FILMS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "text": text,
        "people": found.people,
        "people_first": found.people_first,
        "page": page,
    }
    if text and not page:
        context["answers"] = recommend(request.user, limit=ANSWERS, ask=text).items
    if not (page or context.get("answers")):
        context |= {"genres": queries.genres(), "gaps": coverage.gaps(people=bool(text))}
    return render(request, "search/results.html", context)


@require_safe
def suggestions(request: Request) -> HttpResponse:
    text = _typed(request)
    found = search(text, request.user, limit=6, people=2)
    # Films that were found through a person come after that person.
    starts = [f" {word}" for word in search_words(text)]
    by_person = [
        movie
        for movie in found.movies
        if found.people and not any(s in movie.search_text for s in starts)
    ]
    context = {
        "text": text,
        "found": found,
        "options": [*(m for m in found.movies if m not in by_person), *found.people, *by_person],
    }
    return render(request, "search/suggestions.html", context)


def _typed(request: Request) -> str:
    return request.GET.get("q", "").strip()[:LONGEST_QUERY]


urlpatterns = [
    path("search/", results, name="search"),
    path("search/suggestions/", suggestions, name="suggestions"),
]
