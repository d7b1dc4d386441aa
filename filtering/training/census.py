"""A cheap summary of the data, to tell whether it has changed, and by how much."""

from typing import TypedDict

from django.db.models import Count, Max, Sum

from movierec.movies.models import Movie, MovieFeature
from movierec.users.models import User

MUCH = 1.25


class Census(TypedDict):
    ratings: int
    films: int
    film_features: int
    tastes: int
    catalogue_changed: str


def take_census() -> Census:
    films = Movie.objects.listed().aggregate(
        count=Count("pk"), ratings=Sum("rating_count", default=0), changed=Max("changed_at")
    )
    return Census(
        ratings=films["ratings"],
        films=films["count"],
        film_features=MovieFeature.objects.count(),
        tastes=User.objects.aggregate(tastes=Sum("taste_version", default=0))["tastes"],
        catalogue_changed=str(films["changed"]),
    )


def changed_much(before: Census, now: Census) -> bool:
    sizes = [(before[size], now[size]) for size in ("ratings", "films", "film_features")]
    return any(max(pair) > MUCH * min(pair) for pair in sizes)
