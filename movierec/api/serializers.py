"""What several subjects' endpoints share."""

import json
from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from movierec.core.jobs.models import JobState
from movierec.core.sql import fetch, id_list
from movierec.movies.models import Movie


class MovieSerializer(serializers.Serializer[Movie]):
    """A film as it appears in every list."""

    id = serializers.IntegerField()
    title = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    genres = serializers.ListField(child=serializers.CharField())
    runtime = serializers.IntegerField(allow_null=True)


def listed_movies(ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    """What `MovieSerializer` gives, by id, in a tenth of the time that it and the ORM take."""
    names = list(MovieSerializer._declared_fields)
    rows = fetch(
        f"SELECT {', '.join(names)} FROM {Movie._meta.db_table}"
        f" WHERE id IN {id_list(ids)} AND listed"
    )
    movies = [dict(zip(names, row, strict=True)) for row in rows]
    return {movie["id"]: movie | {"genres": json.loads(movie["genres"])} for movie in movies}


class JobSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(JobState.choices)
    stage = serializers.CharField(allow_blank=True)
    progress = serializers.FloatField()
    error = serializers.CharField(allow_blank=True)
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


def validated(serializer: type[serializers.Serializer[Any]], data: Any) -> Any:
    """The clean values of a request's body or query, or a 400."""
    checked = serializer(data=data)
    checked.is_valid(raise_exception=True)
    return checked.validated_data
