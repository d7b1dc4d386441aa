"""Films and features in Django's admin. Each list is read from an index and counted only so far."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from movierec.core.files.text import tidy
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.models import Feature, FeatureKind, Movie
from movierec.movies.queries import facts_of
from movierec.movies.search import MOST_RESULTS, search

MOST_COUNTED = 2000
FACTS = ["title", "year", "runtime", "plot", "imdb_id", "tmdb_id"]


class ShortPaginator(Paginator):
    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.values("pk")[:MOST_COUNTED].count())


class LargeTableAdmin(admin.ModelAdmin):
    paginator = ShortPaginator
    list_per_page = 25
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A cascade would take members' ratings with it. The curation page merges instead."""
        return False


@admin.register(Movie)
class MovieAdmin(LargeTableAdmin):
    list_display = ["title", "year", "rating_count", "listed"]
    list_filter = ["listed"]
    ordering = ["-rating_count", "id"]
    search_fields = ["title"]
    fields = [*FACTS, "listed"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Movie], search_term: str
    ) -> tuple[QuerySet[Movie], bool]:
        if search_term:
            found = search(search_term, request.user, people=0).movies
            queryset = queryset.filter(pk__in=[movie.pk for movie in found])
        return queryset, False

    def save_model(self, request: HttpRequest, obj: Movie, form: Any, change: bool) -> None:
        typed = {name: getattr(obj, name) for name in FACTS}
        if change:
            facts = replace(facts_of([obj.pk])[obj.pk], **typed)
            services.edit_movie(movie=Movie.objects.get(pk=obj.pk), facts=facts)
            services.set_listed(movie_ids=[obj.pk], listed=obj.listed)
        else:
            obj.pk = services.add_movie(facts=Facts(**typed), listed=obj.listed).pk


@admin.register(Feature)
class FeatureAdmin(LargeTableAdmin):
    """For looking only: features come and go with their films."""

    list_display = ["name", "kind", "film_count"]
    list_filter = ["kind"]
    ordering = ["-film_count", "id"]
    search_fields = ["name"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Feature], search_term: str
    ) -> tuple[QuerySet[Feature], bool]:
        if text := tidy(search_term):
            people = search(text, request.user, limit=0, people=MOST_RESULTS).people
            named = Q(kind__in=FeatureKind.values, name__in=[text, text.lower(), text.title()])
            queryset = queryset.filter(named | Q(pk__in=[person.pk for person in people]))
        return queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
