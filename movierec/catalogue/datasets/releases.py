"""The MovieLens releases that can be downloaded by name."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

ADDRESS = "https://files.grouplens.org/datasets/movielens"
TERMS = _(
    "MovieLens data belongs to GroupLens Research at the University of Minnesota (Harper and "
    "Konstan, 2015). It may not be used commercially without their permission. Each release "
    "states its full terms in its README."
)


class Release(NamedTuple):
    name: str
    ratings: int
    films: int
    until: int  # the year of its last ratings


RELEASES = {
    release.name: release
    for release in [
        Release("ml-latest-small", 100_836, 9_742, 2018),
        Release("ml-100k", 100_000, 1_682, 1998),
        Release("ml-1m", 1_000_209, 3_883, 2003),
        Release("ml-25m", 25_000_095, 62_423, 2019),
        Release("ml-32m", 32_000_204, 87_585, 2023),
    ]
}
