"""What several subjects' endpoints share."""

from typing import Any

from rest_framework import serializers

from movierec.core.jobs.models import JobState
from movierec.movies.models import Movie


class MovieSerializer(serializers.Serializer[Movie]):
    """A film as it appears in every list."""

    id = serializers.IntegerField()
    title = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    genres = serializers.ListField(child=serializers.CharField())
    runtime = serializers.IntegerField(allow_null=True)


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
