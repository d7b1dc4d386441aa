"""The catalogue, and a film's own page."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from filtering.queries import predict, similar_movies
from movierec.comments import queries as comments
from movierec.discovery.programme import showings_of
from movierec.discovery.ways_to_watch import ways_to_watch
from movierec.movies import browsing, queries
from movierec.movies.models import FeatureKind, Movie
from movierec.movies.search import find_films
from movierec.pages.access import Request
from movierec.pages.filters import read_filters, user_ids
from movierec.ratings.queries import stances, viewings_of
from movierec.ratings.tallies import FEWEST_SHOWN
from movierec.social.friends.history import friends_who_saw
from movierec.social.friends.queries import has_follows
from movierec.users.models import User

FILMS_A_PAGE = 48
SIMILAR_FILMS = 14
NEWEST_THREADS = 5
CREDITS = {
    FeatureKind.WRITER: _("Writers"),
    FeatureKind.CAST: _("Cast"),
    FeatureKind.COUNTRY: _("Country"),
    FeatureKind.LANGUAGE: _("Language"),
    FeatureKind.STUDIO: _("Studio"),
    FeatureKind.SERIES: _("Film series"),
    FeatureKind.SETTING: _("Setting"),
    FeatureKind.KEYWORD: _("Keywords"),
}
MOST_CREDITS = 15  # of each kind


class CatalogueForm(forms.Form):
    q = forms.CharField(label=_("Title or person"), required=False)
    sort = forms.ChoiceField(label=_("Sort by"), required=False, choices=browsing.SORTS.items())


@require_safe
def catalogue(request: Request) -> HttpResponse:
    """Shows what the good part of the query asks for, and says what was wrong with the rest."""
    form, (filters, problems) = CatalogueForm(request.GET), read_filters(request)
    problems += [f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()]
    text, sort = form.cleaned_data.get("q", ""), form.cleaned_data.get("sort", "")
    films = find_films(text, request.user, filters.as_selection(user_ids(request)), sort)
    context = {
        "asked": form.cleaned_data,
        "problems": problems,
        "narrowed": text or filters.narrows,
        "page": Paginator(films, FILMS_A_PAGE).get_page(request.GET.get("page")),
        "sorts": browsing.SORTS.items(),
        "gaps": [] if films else filters.gaps(people=bool(text)),
    }
    return render(request, "movies/catalogue.html", context)


@require_safe
def similar(request: Request, pk: int) -> HttpResponse:
    movie, (filters, problems) = visible_film(request, pk), read_filters(request)
    films = similar_movies(movie, FILMS_A_PAGE, request.user, filters)
    context = {"movie": movie, "similar": films, "problems": problems}
    return render(request, "movies/similar.html", context)


@require_safe
def film(request: Request, pk: int) -> HttpResponse:
    movie = visible_film(request, pk)
    if movie.pk != pk:
        return redirect(movie, permanent=True)
    similar = similar_movies(movie, SIMILAR_FILMS, request.user)
    features = queries.features_of(movie)
    heads = list(comments.threads_on(movie, request.user)[: NEWEST_THREADS + 1])
    links = {
        "IMDb": movie.imdb_url,
        "Wikidata": movie.wikidata_url,
        "TMDB": movie.tmdb_url,
    }
    context = {
        "movie": movie,
        "genres": features.get(FeatureKind.GENRE),
        "directors": features.get(FeatureKind.DIRECTOR),
        "credits": [
            (label, features[kind][:MOST_CREDITS])
            for kind, label in CREDITS.items()
            if kind in features
        ],
        "other_titles": queries.other_titles(movie),
        "links": [(name, url) for name, url in links.items() if url],
        "viewings": viewings_of(request.user, movie),
        "showings": showings_of(request.user, movie),
        "fewest_shown": FEWEST_SHOWN,
        "similar": similar,
        "stances": stances(request.user, [movie.pk, *(other.pk for other in similar)]),
        "threads": comments.with_last_replies(heads[:NEWEST_THREADS], request.user, most=1),
        "more_threads": len(heads) > NEWEST_THREADS,
        **personal_context(request, movie),
    }
    if isinstance(request.user, User) and movie.listed and has_follows(request.user.pk):
        context |= {"has_friends": True, "friends": friends_who_saw(request.user, movie)}
    return render(request, "movies/film.html", context)


@require_safe
def tally(request: Request, pk: int) -> HttpResponse:
    context = {"movie": visible_film(request, pk), "fewest_shown": FEWEST_SHOWN}
    return render(request, "movies/tally.html", context)


def visible_film(request: Request, pk: int) -> Movie:
    return queries.visible_movie(request.user, pk)


def personal_context(request: Request, movie: Movie) -> dict[str, Any]:
    """What a film's page and its sheet both show: predicted stars, and the ways to watch it."""
    return {
        "estimate": predict(request.user, [movie.pk]).get(movie.pk),
        "ways": ways_to_watch(request.user, movie),
    }


urlpatterns = [
    path("films/", catalogue, name="movies"),
    path("films/<int:pk>/", film, name="movie"),
    path("films/<int:pk>/similar/", similar, name="similar_movies"),
    path("films/<int:pk>/tally/", tally, name="tally"),
]
