"""Which films are recent. That is measured from the catalogue's newest film, not from the clock."""

from django.db.models import QuerySet

from movierec.movies.models import Movie, MovieQuerySet, year_or


def newest_first() -> QuerySet[Movie]:
    return Movie.objects.recommendable().order_by(year_or(0).desc(), "pk")


def newest_year() -> int:
    """The year of the newest film that is out, or 0 if no film has a year."""
    return newest_first().values_list("year", flat=True).first() or 0


def released_since(movies: MovieQuerySet, year: int) -> MovieQuerySet:
    # The index is on this expression, not on the plain year.
    return movies.alias(known_year=year_or(0)).filter(known_year__gte=year)
