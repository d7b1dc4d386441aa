"""Popular, well-liked films, which people see until a list can be personal. It needs no model."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Avg

from filtering.serving.eligibility import Viewer, eligible
from filtering.serving.filters import Filters
from movierec.core.bulk import batches
from movierec.movies.models import PRIOR_STARS, Movie, MovieQuerySet
from movierec.movies.queries import newest_year
from movierec.ratings.likes import NEUTRAL_STARS
from movierec.ratings.models import Rating
from movierec.ratings.tallies import FEWEST_SHOWN
from movierec.users.models import User

CANDIDATES = 200
RECENT_CANDIDATES = 20
RECENT_YEARS = 3
FAME_POWER = 0.5
# A recent film has had less time to gather votes, so its merit is raised.
NEWNESS_BOOST = 1.5
NEWNESS_FADE = 0.7  # for each year of age

FEW_MEMBERS = 100

FIELDS = ("pk", "year", "popularity", "acclaim", "rating_count", "rating_mean")


def popular_ids(user: Viewer, filters: Filters, n: int) -> list[int]:
    return popular_among(eligible(Movie.objects.all(), user, filters), n, filters.adventure)


def popular_among(movies: MovieQuerySet, n: int, adventure: float = 0) -> list[int]:
    """The films that people here or elsewhere know and like best, less any rated badly here."""
    movies = movies.order_by("-popularity", "pk")
    rows = movies.values_list(*FIELDS, named=True)
    # Adventure lets in more films, and makes fame count for less beside acclaim.
    pool = round(CANDIDATES * (1 + 4 * adventure))
    fame_power = FAME_POWER * (1 - adventure)
    films = list(rows[:pool])
    newest = newest_year()
    if len(films) == pool:
        films += rows.filter(year__gt=newest - RECENT_YEARS)[:RECENT_CANDIDATES]

    def merit(film: Any) -> float:
        newness = NEWNESS_FADE ** max(newest - film.year, 0) if film.year else 0
        acclaim = film.acclaim - PRIOR_STARS if film.acclaim else 0
        return film.popularity**fame_power * acclaim * (1 + NEWNESS_BOOST * newness)

    liked = [f for f in dict.fromkeys(films) if not 0 < (f.rating_mean or 0) < NEUTRAL_STARS]
    found: list[int] = []
    for batch in batches(sorted(liked, key=merit, reverse=True), n + n // 4 + 1):
        disliked = _rated_badly(batch)
        found += [film.pk for film in batch if film.pk not in disliked]
        if len(found) >= n:
            break
    return found[:n]


def _rated_badly(films: Sequence[Any]) -> set[int]:
    """Those that are disliked in a way that their public mean doesn't show.

    A film has no public mean until it has several ratings. And on a small site, the raters of a
    data set would outvote the members.
    """
    if not (rated := [film for film in films if film.rating_count]):
        return set()
    barely_rated = [film.pk for film in rated if film.rating_count < FEWEST_SHOWN]
    disliked = _with_low_mean(barely_rated) if barely_rated else set()
    signed_up = User.objects.filter(is_member=True, dataset_id=None)
    members = list(signed_up.values_list("pk", flat=True)[: FEW_MEMBERS + 1])
    if 0 < len(members) <= FEW_MEMBERS:
        disliked |= _with_low_mean([film.pk for film in rated], members)
    return disliked


def _with_low_mean(movie_ids: list[int], user_ids: Sequence[int] = ()) -> set[int]:
    ratings = Rating.objects.filter(movie__in=movie_ids)
    if user_ids:
        ratings = ratings.filter(user__in=user_ids)
    means = ratings.values_list("movie").annotate(Avg("half_stars"))
    return {pk for pk, half_stars in means if half_stars / 2 < NEUTRAL_STARS}
