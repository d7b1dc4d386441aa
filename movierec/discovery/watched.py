"""Films that a member has watched without rating them, which count as weak likes."""

from typing import Any

from django.db.models import Q, QuerySet

from movierec.movies.models import Movie
from movierec.ratings.models import SEEN_MARKS
from movierec.users.models import User

WATCHED_WEIGHT = 0.5  # Watching a film without rating it counts as this much of a like.


def watched_unrated(user: User) -> QuerySet[Movie, Any]:
    """The ids of the films that are in the member's diary, seen or hearted, but have no rating."""
    seen = user.marks.filter(kind__in=SEEN_MARKS).values("movie")
    watched = Movie.objects.filter(Q(pk__in=user.viewings.values("movie")) | Q(pk__in=seen))
    return watched.exclude(pk__in=user.ratings.values("movie")).values("pk")
