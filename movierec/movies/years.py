"""What counts as new. That is measured from the catalogue's newest year, not from the clock."""

from collections.abc import Mapping

FAIR_SHARE = 0.1  # of the films of a usual year, which is the fullest of the five before


def newest_year(films_by_year: Mapping[int, int]) -> float:
    """The latest year that has a fair number of films, less the part of it that is still to come.

    A few announced films or a mistyped year therefore don't make all the others look old. It is 0
    if no film has a year.
    """
    years = sorted(filter(None, films_by_year), reverse=True)
    for year in years:
        usual = max(films_by_year.get(earlier, 0) for earlier in range(year - 5, year))
        if usual and films_by_year[year] >= FAIR_SHARE * usual:
            return year - 1 + min(1, 2 * films_by_year[year] / usual)
    return max(years, default=0)
