"""What awaits an admin's eye."""

from collections.abc import Sequence

from django.db.models import QuerySet

from movierec.movies.facts import Facts
from movierec.movies.matching import lookalikes
from movierec.movies.models import Movie


def unlisted_movies(*, dismissed: bool = False) -> QuerySet[Movie]:
    return Movie.objects.filter(listed=False, dismissed=dismissed).order_by("pk")


def possible_duplicates(movies: Sequence[Movie]) -> dict[Movie, list[Movie]]:
    """For each film, the others that may be the same one."""
    found = lookalikes({m: Facts(m.title, m.year, imdb_id=m.imdb_id) for m in movies})
    return {movie: [other for other in found[movie] if other != movie] for movie in movies}


def with_possible_duplicates(movies: Sequence[Movie]) -> Sequence[Movie]:
    """The same films, each with its `possible_duplicates` as an attribute."""
    for movie, others in possible_duplicates(movies).items():
        vars(movie)["possible_duplicates"] = others
    return movies
