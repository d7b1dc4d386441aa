"""Many of one member's ratings at once, in a fixed number of queries."""

from collections.abc import Collection, Mapping

from movierec.core.bulk import insert
from movierec.ratings import tallies
from movierec.ratings.models import Rating
from movierec.ratings.precedence import Score
from movierec.users.models import User


def scores_of(user: User, movie_ids: Collection[int]) -> dict[int, Score]:
    ratings = user.ratings.filter(movie_id__in=movie_ids)
    return {pk: Score(*rest) for pk, *rest in ratings.values_list("movie_id", *Score._fields)}


def write_scores(*, user: User, scores: Mapping[int, Score | None]) -> None:
    """Set ratings by film id; None clears one. Needs `changing_taste` and the films' locks."""
    ratings = user.ratings.filter(movie_id__in=scores)
    rows = [(user.pk, pk, not user.ratings_public, *s) for pk, s in scores.items() if s]
    with tallies.tracking(ratings):
        ratings.delete()
        insert(Rating, ["user_id", "movie_id", "private", *Score._fields], rows)
