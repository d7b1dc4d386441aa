"""Films that a member has watched without rating them, which count as weak likes."""

from typing import Any

from django.db.models import QuerySet

from movierec.movies.models import Movie
from movierec.ratings.queries import seen_ids
from movierec.users.models import User

WATCHED_WEIGHT = 0.5  # Watching a film without rating it counts as this much of a like.


def watched_unrated(user: User) -> QuerySet[Movie, Any]:
    """The ids of the films that are in the member's diary, seen or hearted, but have no rating."""
    watched = Movie.objects.filter(pk__in=seen_ids([user.pk]))
    return watched.exclude(pk__in=user.ratings.values("movie")).values("pk")
