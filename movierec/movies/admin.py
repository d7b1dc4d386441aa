"""Films and features in Django's admin."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from movierec.core.files.text import tidy
from movierec.movies import services
from movierec.movies.facts import SINGLE_FACTS, Facts
from movierec.movies.models import Feature, FeatureKind, Movie
from movierec.movies.queries import facts_of
from movierec.movies.search import search

MOST_PEOPLE_FOUND = 100


class MovieAdminForm(forms.ModelForm):
    def clean(self) -> None:
        if {"imdb_id", "listed"}.intersection(self.changed_data):
            services.check_imdb_id_is_free(self.cleaned_data.get("imdb_id"), self.instance)


class LargeTableAdmin(admin.ModelAdmin):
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
    ordering = ["-rating_count", "-popularity", "id"]
    search_fields = ["title"]
    fields = [*SINGLE_FACTS, "listed"]
    form = MovieAdminForm

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Movie], search_term: str
    ) -> tuple[QuerySet[Movie], bool]:
        if search_term:
            found = search(search_term, request.user, limit=None, people=0).results
            queryset = queryset.filter(pk__in=found.ids)
        return queryset, False

    def save_model(self, request: HttpRequest, obj: Movie, form: Any, change: bool) -> None:
        typed = {name: getattr(obj, name) for name in SINGLE_FACTS}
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
            people = search(
                text, request.user, limit=0, people=MOST_PEOPLE_FOUND, each_role=True
            ).people
            named = Q(kind__in=FeatureKind.values, name__in=[text, text.lower(), text.title()])
            queryset = queryset.filter(named | Q(pk__in=[person.pk for person in people]))
        return queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
