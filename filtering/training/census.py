"""A cheap summary of the data, to tell whether it has changed, and by how much."""

from typing import TypedDict

from django.db.models import Count, Sum

from filtering.models import Crowd
from movierec.catalogue.encoding.models import PlotVector
from movierec.movies.models import Movie, MovieFeature
from movierec.movies.queries import catalogue_version
from movierec.users.models import User

MUCH = 1.25


class Census(TypedDict):
    ratings: int
    films: int
    film_features: int
    films_with_votes: int
    plot_vectors: int
    crowd: int
    tastes: int
    catalogue_version: int


def take_census() -> Census:
    movies = Movie.objects.recommendable()
    films = movies.aggregate(count=Count("pk"), voted=Count("votes"))
    return Census(
        ratings=movies.count_ratings(),
        films=films["count"],
        film_features=MovieFeature.objects.count(),
        films_with_votes=films["voted"],
        plot_vectors=PlotVector.objects.count(),
        crowd=Crowd.objects.values_list("pk", flat=True).first() or 0,
        tastes=User.objects.aggregate(tastes=Sum("taste_version", default=0))["tastes"],
        catalogue_version=catalogue_version(),
    )


def changed_much(before: Census, now: Census) -> bool:
    sizes = [
        (before[size], now[size])
        for size in ("ratings", "films", "film_features", "films_with_votes")
    ]
    return before.get("crowd", 0) != now["crowd"] or any(
        max(pair) > MUCH * min(pair) for pair in sizes
    )
