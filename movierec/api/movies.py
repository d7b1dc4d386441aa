"""The catalogue, open to visitors."""

from dataclasses import replace
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from filtering.queries import FiltersSerializer, predict, similar_movies
from movierec.api.paging import Paging
from movierec.api.ratings import visible_movie
from movierec.api.serializers import MovieSerializer, validated
from movierec.movies import browsing, queries
from movierec.movies.facts import IDS
from movierec.movies.models import Feature, FeatureKind, Movie
from movierec.movies.search import find_films, search
from movierec.ratings.queries import stances

SUGGESTED_FILMS, SUGGESTED_PEOPLE = 8, 4
MOST_PEOPLE = 1000
MOST_PEOPLE_FOUND = 100


class SearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="Forgives accents, punctuation, articles and typos. Words may be unfinished.",
    )


class MovieQuerySerializer(SearchSerializer):
    genre = serializers.ListField(
        child=serializers.CharField(max_length=200, allow_blank=True),
        max_length=10,
        default=list,
        help_text="A film must have each of these.",
    )
    feature = serializers.IntegerField(
        min_value=IDS[0], max_value=IDS[-1], required=False, help_text="Such as a person's id."
    )
    sort = serializers.ChoiceField(
        list(browsing.SORTS),
        required=False,
        help_text="By default the best match first, or without a search the most rated.",
    )


class ListedMovieSerializer(MovieSerializer):
    rating_count = serializers.IntegerField(help_text="Private ones count only from 50 of them.")
    rating_mean = serializers.FloatField(allow_null=True, help_text="Null below five ratings.")
    poster_url = serializers.CharField(allow_blank=True, help_text="From TMDB: credit it.")


class FeatureSerializer(serializers.Serializer[Feature]):
    id = serializers.IntegerField()
    kind = serializers.CharField(help_text=", ".join(FeatureKind.values))
    name = serializers.CharField()
    label = serializers.CharField(help_text="The name in the reader's language.")  # type: ignore[assignment]
    film_count = serializers.IntegerField()


class MovieDetailSerializer(ListedMovieSerializer):
    other_titles = serializers.ListField(child=serializers.CharField())
    plot = serializers.CharField(allow_blank=True)
    tmdb_plot = serializers.CharField(
        source="borrowed_plot", allow_blank=True, help_text="From TMDB: credit it."
    )
    imdb_id = serializers.IntegerField(allow_null=True)
    tmdb_id = serializers.IntegerField(allow_null=True)
    wikidata_id = serializers.IntegerField(allow_null=True, help_text="Without its Q.")
    wikipedia_url = serializers.CharField(allow_blank=True)
    release_date = serializers.DateField(allow_null=True)
    minimum_age = serializers.IntegerField(allow_null=True, help_text="0 is for all ages.")
    is_series = serializers.BooleanField()
    outside_rating = serializers.FloatField(allow_null=True, help_text="From 0 to 10.")
    votes = serializers.IntegerField(
        source="counted_votes", allow_null=True, help_text="Behind the outside rating."
    )
    sources = serializers.ListField(child=serializers.CharField(), help_text="Credit these.")
    listed = serializers.BooleanField(help_text="False until a film that you brought is confirmed.")
    features = FeatureSerializer(source="shown_features", many=True)
    histogram = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="How many gave 0.5, 1, … 5 stars. Empty below five ratings.",
    )
    rating = serializers.FloatField(allow_null=True, help_text="Your own.")
    marks = serializers.ListField(
        source="own_marks", child=serializers.CharField(), help_text="Your lists that it is on."
    )
    predicted_rating = serializers.FloatField(source="estimate.stars", allow_null=True)
    confidence = serializers.ChoiceField(
        ["low", "medium", "high"], source="estimate.confidence", allow_null=True
    )


class SuggestionsSerializer(serializers.Serializer[Any]):
    movies = MovieSerializer(many=True)
    people = FeatureSerializer(many=True)


@extend_schema_view(get=extend_schema(parameters=[FiltersSerializer, MovieQuerySerializer]))
class MoviesView(ListAPIView[Movie]):
    """The catalogue, or all the matches of a search over titles, other titles and people."""

    permission_classes = [AllowAny]
    serializer_class = ListedMovieSerializer

    def get_queryset(self) -> Any:
        query = validated(MovieQuerySerializer, self.request.query_params)
        user = self.request.user
        filters = replace(FiltersSerializer.read(self.request.query_params), genres=())
        selection = replace(
            filters.as_selection([user.pk] if user.pk else []),
            genres=tuple(filter(None, query["genre"])),
            feature_id=query.get("feature"),
        )
        return find_films(query["search"], user, selection, query.get("sort", ""))


class MovieView(APIView):
    permission_classes = [AllowAny]
    serializer_class = MovieDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        """A film, with what you have said of it and what you might."""
        movie = visible_movie(request, pk)
        stance = stances(request.user, [movie.pk])[movie.pk]
        vars(movie).update(
            other_titles=queries.other_titles(movie),
            shown_features=[each for kind in queries.features_of(movie).values() for each in kind],
            rating=stance.stars,
            own_marks=sorted(stance.marks),
            estimate=predict(request.user, [movie.pk]).get(movie.pk),
        )
        return Response(MovieDetailSerializer(movie).data)


@extend_schema_view(get=extend_schema(parameters=[FiltersSerializer]))
class SimilarMoviesView(ListAPIView[Movie]):
    """Films like this one, the closest first."""

    permission_classes = [AllowAny]
    serializer_class = ListedMovieSerializer

    def get_queryset(self) -> Any:
        movie, query = visible_movie(self.request, self.kwargs["pk"]), self.request.query_params
        return similar_movies(movie, 20, self.request.user, FiltersSerializer.read(query))


class SuggestionsView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[SearchSerializer], responses=SuggestionsSerializer)
    def get(self, request: Request) -> Response:
        """A few films and people for what has been typed so far."""
        text = validated(SearchSerializer, request.query_params)["search"]
        found = search(text, request.user, limit=SUGGESTED_FILMS, people=SUGGESTED_PEOPLE)
        return Response(SuggestionsSerializer(found).data)


class GenrePaging(Paging):
    page_size = Paging.max_page_size


class GenresView(ListAPIView[Feature]):
    """The genres that the catalogue has."""

    pagination_class = GenrePaging
    permission_classes = [AllowAny]
    serializer_class = FeatureSerializer

    def get_queryset(self) -> Any:
        return queries.genres()


@extend_schema_view(get=extend_schema(parameters=[SearchSerializer]))
class PeopleView(ListAPIView[Feature]):
    """The 1,000 people with the most films, or the best matches of a search."""

    permission_classes = [AllowAny]
    serializer_class = FeatureSerializer

    def get_queryset(self) -> Any:
        if text := validated(SearchSerializer, self.request.query_params)["search"]:
            return search(
                text, self.request.user, limit=0, people=MOST_PEOPLE_FOUND, each_role=True
            ).people
        return queries.people()[:MOST_PEOPLE]


class FeatureView(APIView):
    permission_classes = [AllowAny]
    serializer_class = FeatureSerializer

    def get(self, request: Request, pk: int) -> Response:
        """A person, genre, keyword, decade or country. Its films are at `movies/?feature=`."""
        return Response(FeatureSerializer(get_object_or_404(queries.shown_features(), pk=pk)).data)


urlpatterns = [
    path("movies/", MoviesView.as_view(), name="movies"),
    path("movies/<int:pk>/", MovieView.as_view(), name="movie"),
    path("movies/<int:pk>/similar/", SimilarMoviesView.as_view(), name="similar_movies"),
    path("suggestions/", SuggestionsView.as_view(), name="suggestions"),
    path("genres/", GenresView.as_view(), name="genres"),
    path("people/", PeopleView.as_view(), name="people"),
    path("features/<int:pk>/", FeatureView.as_view(), name="feature"),
]
