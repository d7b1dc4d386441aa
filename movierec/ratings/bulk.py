"""Many of one member's ratings at once, in a fixed number of queries."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from movierec.core.bulk import insert
from movierec.ratings import tallies
from movierec.ratings.models import Rating
from movierec.users.models import User

HOUR = 3600
# A date comes without its time zone. Somewhere on Earth it begins 14 hours before its UTC
# midnight, and somewhere it ends 36 hours after.
DAY_BEGINS = -14 * HOUR
DAY_ENDS = 36 * HOUR


class Score(NamedTuple):
    """What a `Rating` says, apart from whose it is and of which film."""

    half_stars: int
    time: int = 0
    date_only: bool = False

    def is_newer_than(self, other: "Score") -> bool:
        """True only where that is certain. A rating of unknown time counts as the oldest."""
        if not self.time or not other.time or self.date_only == other.date_only:
            return self.time > other.time
        if self.date_only:
            return self.time + DAY_BEGINS > other.time
        return self.time >= other.time + DAY_ENDS


def scores_of(user: User, movie_ids: Collection[int]) -> dict[int, Score]:
    ratings = user.ratings.filter(movie_id__in=movie_ids)
    return {pk: Score(*rest) for pk, *rest in ratings.values_list("movie_id", *Score._fields)}


def write_scores(*, user: User, scores: Mapping[int, Score | None]) -> None:
    """Set ratings by film id; None clears one. Needs `changing_taste` and the films' locks."""
    old = scores_of(user, scores)
    user.ratings.filter(movie_id__in=old).delete()
    rows = [(user.pk, pk, *score) for pk, score in scores.items() if score]
    insert(Rating, ["user_id", "movie_id", *Score._fields], rows)
    before = {pk: score.half_stars for pk, score in old.items()}
    after = {pk: score.half_stars for pk, score in scores.items() if score}
    tallies.shift({pk: (before.get(pk), after.get(pk)) for pk in scores})
