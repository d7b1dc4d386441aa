"""Popular, well-liked films: what someone sees until they have rated one. Needs no model."""

import math

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from filtering.serving.filters import NO_FILTERS, Filters
from movierec.movies.models import Movie
from movierec.ratings.models import MarkKind
from movierec.ratings.tallies import PRIOR_STARS
from movierec.users.models import User

MOST_RATED = 200


def popular_ids(user: User | AnonymousUser, filters: Filters, n: int) -> list[int]:
    movies = eligible(Movie.objects.all(), user, filters)
    rows = movies.order_by("-rating_count", "pk").values_list("pk", "rating_count", "damped_mean")
    merit = {
        pk: math.sqrt(count) * (damped_mean - PRIOR_STARS) if damped_mean else 0
        for pk, count, damped_mean in rows[:MOST_RATED]
    }
    return sorted(merit, key=lambda pk: -merit[pk])[:n]


def eligible(
    movies: QuerySet[Movie], user: User | AnonymousUser, filters: Filters = NO_FILTERS
) -> QuerySet[Movie]:
    """Those of the films that are listed, pass the filters, and aren't rated, seen or hidden."""
    movies = filters.apply(movies.filter(listed=True))
    if isinstance(user, User):
        movies = (
            movies.exclude(pk__in=user.ratings.values("movie_id"))
            .exclude(pk__in=user.viewings.values("movie_id"))
            .exclude(pk__in=user.marks.exclude(kind=MarkKind.WATCHLIST).values("movie_id"))
        )
        if filters.watchlist_only:
            wanted = user.marks.filter(kind=MarkKind.WATCHLIST)
            movies = movies.filter(pk__in=wanted.values("movie_id"))
    return movies
