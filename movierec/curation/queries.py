"""What awaits an admin's eye."""

from collections.abc import Sequence

from django.db.models import QuerySet

from movierec.movies.facts import Facts
from movierec.movies.matching import lookalikes
from movierec.movies.models import Movie


def unlisted_movies() -> QuerySet[Movie]:
    return Movie.objects.filter(listed=False).order_by("pk")


def with_possible_duplicates(movies: Sequence[Movie]) -> Sequence[Movie]:
    """Gives each film `possible_duplicates`: the others that may be the same one."""
    found = lookalikes({m.pk: Facts(m.title, m.year, imdb_id=m.imdb_id) for m in movies})
    for movie in movies:
        vars(movie)["possible_duplicates"] = [other for other in found[movie.pk] if other != movie]
    return movies
