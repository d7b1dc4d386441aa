"""Popular, well-liked films, which people see until a list can be personal. It needs no model."""

from typing import Any

from filtering.serving.eligibility import Viewer, eligible
from filtering.serving.filters import Filters
from movierec.movies.models import PRIOR_STARS, Movie, MovieQuerySet
from movierec.movies.queries import newest_year
from movierec.ratings.likes import NEUTRAL_STARS

CANDIDATES = 200
RECENT_CANDIDATES = 20
RECENT_YEARS = 3
FAME_POWER = 0.5
# A recent film has had less time to gather votes, so its merit is raised.
NEWNESS_BOOST = 1.5
NEWNESS_FADE = 0.7  # for each year of age


FIELDS = ("pk", "year", "popularity", "acclaim", "rating_mean")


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
    return [film.pk for film in sorted(liked, key=merit, reverse=True)[:n]]
