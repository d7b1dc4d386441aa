"""Adding, correcting, confirming and merging films, for admins."""

from dataclasses import replace
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.serializers import MovieSerializer, validated
from movierec.catalogue.curation import listing, queries, services
from movierec.catalogue.curation.merging import merge_by_admin
from movierec.movies import facts as limits
from movierec.movies.facts import SINGLE_FACTS, STATED_KINDS, Facts
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of


def names_field(longest: int = limits.LONGEST_NAME, most: int = limits.MOST_OF_A_KIND) -> Any:
    name = serializers.CharField(max_length=longest)
    return serializers.ListField(child=name, max_length=most, required=False)


class FeatureNamesSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {kind: names_field() for kind in STATED_KINDS}


class FactsSerializer(serializers.ModelSerializer[Any]):
    other_titles = names_field(limits.LONGEST_TITLE, limits.MOST_TITLES)
    features = FeatureNamesSerializer(required=False)

    class Meta:
        model = Movie
        fields = [*SINGLE_FACTS, "other_titles", "features"]


class CuratedMovieSerializer(FactsSerializer):
    id = serializers.IntegerField()
    listed = serializers.BooleanField()
    corrected = serializers.ListField(
        child=serializers.CharField(), help_text="What admins have set, which no source changes."
    )

    class Meta(FactsSerializer.Meta):
        fields = [*FactsSerializer.Meta.fields, "id", "listed", "corrected"]


class UnlistedMovieSerializer(MovieSerializer):
    imdb_id = serializers.IntegerField(allow_null=True)
    possible_duplicates = MovieSerializer(many=True)


class MergeSerializer(serializers.Serializer[Any]):
    into = serializers.IntegerField(
        min_value=limits.IDS[0], max_value=limits.IDS[-1], help_text="The film that stays."
    )
    drop_ratings = serializers.BooleanField(
        default=False, help_text="Merge them even if a member has rated both, and so loses one."
    )


class DecisionSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField(list(listing.DECISIONS), write_only=True)
    movies = serializers.ListField(
        child=serializers.IntegerField(min_value=limits.IDS[0], max_value=limits.IDS[-1]),
        max_length=10_000,
        write_only=True,
    )
    count = serializers.IntegerField(read_only=True, help_text="How many films it was done to.")


class DismissedSerializer(serializers.Serializer[Any]):
    dismissed = serializers.BooleanField(
        default=False, help_text="List the dismissed ones instead."
    )


def answer(movie: Movie, code: int = status.HTTP_200_OK) -> Response:
    facts = vars(facts_of([movie.pk])[movie.pk])
    return Response(
        CuratedMovieSerializer({**facts, "id": movie.pk, "listed": movie.listed}).data, code
    )


class AdminView(APIView):
    permission_classes = [IsAdminUser]


@extend_schema_view(get=extend_schema(parameters=[DismissedSerializer]))
class UnlistedMoviesView(ListAPIView[Movie]):
    """The films that members brought and that await confirmation."""

    permission_classes = [IsAdminUser]
    serializer_class = UnlistedMovieSerializer

    def get_queryset(self) -> Any:
        return queries.unlisted_movies(**validated(DismissedSerializer, self.request.query_params))

    def paginate_queryset(self, queryset: Any) -> Any:
        return queries.with_possible_duplicates(super().paginate_queryset(queryset) or [])


class DecisionsView(AdminView):
    serializer_class = DecisionSerializer

    def post(self, request: Request) -> Response:
        """Confirm, merge, dismiss or restore many unlisted films.

        A film that looks like a listed one is not confirmed. A film is merged only if it looks
        like exactly one listed film and no member has both. A request merges at most 200.
        """
        given = validated(DecisionSerializer, request.data)
        count = listing.DECISIONS[given["action"]](movie_ids=given["movies"])
        return Response(DecisionSerializer({"count": count}).data)


class NewMovieView(AdminView):
    @extend_schema(request=FactsSerializer, responses={201: CuratedMovieSerializer})
    def post(self, request: Request) -> Response:
        """Add a film."""
        facts = Facts(**validated(FactsSerializer, request.data))
        return answer(services.save_movie(movie=None, facts=facts), status.HTTP_201_CREATED)


class CuratedMovieView(AdminView):
    @extend_schema(responses=CuratedMovieSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return answer(get_object_or_404(Movie, pk=pk))

    @extend_schema(request=FactsSerializer, responses=CuratedMovieSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change the facts that you give. Each kind of feature that you give is replaced."""
        movie = get_object_or_404(Movie, pk=pk)
        changes = FactsSerializer(data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        old, new = facts_of([pk])[pk], dict(changes.validated_data)
        new["features"] = {**old.features, **new.get("features", {})}
        return answer(services.save_movie(movie=movie, facts=replace(old, **new)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a film that no member and no data set uses."""
        services.delete_movie(movie=get_object_or_404(Movie, pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ConfirmMovieView(AdminView):
    @extend_schema(request=None, responses=CuratedMovieSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """List this film for everyone."""
        services.confirm_movie(movie=(movie := get_object_or_404(Movie, pk=pk)))
        return answer(movie)


class MergeMovieView(AdminView):
    @extend_schema(request=MergeSerializer, responses=CuratedMovieSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Move all that this film has to another, and delete it. The newer rating stands."""
        duplicate = get_object_or_404(Movie, pk=pk)
        given = validated(MergeSerializer, request.data)
        into = get_object_or_404(Movie, pk=given.pop("into"))
        return answer(merge_by_admin(duplicate=duplicate, into=into, **given))


urlpatterns = [
    path("curation/unlisted/", UnlistedMoviesView.as_view(), name="curation_unlisted"),
    path("curation/decisions/", DecisionsView.as_view(), name="curation_decisions"),
    path("curation/movies/", NewMovieView.as_view(), name="curation_add"),
    path("curation/movies/<int:pk>/", CuratedMovieView.as_view(), name="curation_movie"),
    path("curation/movies/<int:pk>/confirm/", ConfirmMovieView.as_view(), name="curation_confirm"),
    path("curation/movies/<int:pk>/merge/", MergeMovieView.as_view(), name="curation_merge"),
]
