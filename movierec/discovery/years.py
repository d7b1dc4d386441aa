"""A year in film: what a member's diary adds up to."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from movierec.movies.models import CARD_FIELDS, FeatureKind, Movie, MovieFeature, feature_label
from movierec.ratings.likes import LOVED_STARS
from movierec.ratings.models import MarkKind
from movierec.ratings.queries import seen_ids, stances
from movierec.users.models import User

MOST_FAVOURITES, MOST_NAMES, MOST_DISAGREEMENTS = 12, 6, 5
LEADING_CAST = 6
DISAGREEMENT = 1.0  # in stars


class Month(NamedTuple):
    month: int
    viewings: int
    hours: float


class Tally(NamedTuple):
    name: str
    films: int


class Disagreement(NamedTuple):
    movie: Movie
    stars: float
    others: float


class Year(NamedTuple):
    year: int
    films: int
    viewings: int
    hours: float
    without_length: int  # viewings that the hours leave out
    undated: int  # films that they have seen, and that are in no year of the diary
    months: list[Month]
    favourites: list[Movie]
    directors: list[Tally]
    cast: list[Tally]
    countries: list[Tally]
    disagreements: list[Disagreement]


def diary_years(user: User) -> list[int]:
    return [day.year for day in user.viewings.dates("date", "year", "DESC")]


def year_in_film(user: User, year: int) -> Year:
    diary = user.viewings.filter(date__year=year)
    viewings = list(diary.values_list("movie", "date__month", "movie__runtime"))
    times = Counter(pk for pk, _month, _runtime in viewings)
    movies = list(Movie.objects.with_ids(times).only(*CARD_FIELDS, "outside_rating").order_by("pk"))
    said = stances(user, list(times))
    lengths = defaultdict(list)
    for _pk, month, runtime in viewings:
        lengths[month].append(runtime or 0)

    def fondness(movie: Movie) -> tuple[float, bool, int]:
        """An unrated film counts as loved if it has a heart, or was watched again."""
        stance = said[movie.pk]
        heart = MarkKind.LIKED in stance.marks
        return stance.stars or LOVED_STARS * (heart or times[movie.pk] > 1), heart, times[movie.pk]

    favourites = [m for m in movies if fondness(m)[0] >= LOVED_STARS or fondness(m)[1]]
    compared = [_compare(movie, said[movie.pk].stars) for movie in movies]
    gaps = {each: abs(each.stars - each.others) for each in compared if each}
    widest = sorted(gaps, key=gaps.__getitem__, reverse=True)[:MOST_DISAGREEMENTS]
    seen = Movie.objects.filter(pk__in=seen_ids([user.pk]))
    return Year(
        year,
        films=len(times),
        viewings=len(viewings),
        hours=round(sum(map(sum, lengths.values())) / 60, 1),
        without_length=sum(not runtime for _pk, _month, runtime in viewings),
        undated=seen.exclude(pk__in=user.viewings.values("movie")).count(),
        months=[Month(n, len(lengths[n]), round(sum(lengths[n]) / 60, 1)) for n in range(1, 13)],
        favourites=sorted(favourites, key=fondness, reverse=True)[:MOST_FAVOURITES],
        directors=_most_watched(times, FeatureKind.DIRECTOR, fewest=2),
        cast=_most_watched(times, FeatureKind.CAST, fewest=2),
        countries=_most_watched(times, FeatureKind.COUNTRY, fewest=1),
        disagreements=[each for each in widest if gaps[each] >= DISAGREEMENT],
    )


def _compare(movie: Movie, stars: float | None) -> Disagreement | None:
    """With the outside rating, or else with the mean that the film's page shows anyone."""
    others = movie.outside_rating / 2 if movie.outside_rating else movie.rating_mean
    return Disagreement(movie, stars, round(others, 1)) if stars and others else None


def _most_watched(movie_ids: Collection[int], kind: str, fewest: int) -> list[Tally]:
    links = MovieFeature.objects.filter(movie__in=Movie.objects.with_ids(movie_ids))
    # The kind is chosen here and not in SQL, where SQLite would try every feature with every film.
    rows = links.filter(position__lt=LEADING_CAST).values_list("feature__kind", "feature__name")
    counts = Counter(sorted(feature_label(kind, name) for each, name in rows if each == kind))
    return [Tally(*pair) for pair in counts.most_common(MOST_NAMES) if pair[1] >= fewest]
