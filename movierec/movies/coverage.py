"""Whether a filter or a search came up empty because the catalogue lacks the facts for it.

Pass the answer to a template as `gaps`, and include `movies/gaps.html`.
"""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from movierec.movies.models import PEOPLE, FeatureKind, Movie, MovieFeature

# A fact is lacking if fewer than this share of the listed films have it.
ENOUGH = 0.8
SAMPLE = 500  # The best-known films stand for the catalogue.


def gaps(
    *,
    runtime: bool = False,
    genres: bool = False,
    people: bool = False,
    year_from: int | None = None,
) -> list[str]:
    """A sentence for each of the facts asked about that the catalogue is short of."""
    return list(_gaps(runtime, genres, people, year_from))


def _gaps(runtime: bool, genres: bool, people: bool, year_from: int | None) -> Iterator[str]:
    if runtime and _is_lacking(Q(runtime__isnull=False)):
        yield _("The catalogue doesn’t know the length of many of its films.")
    if genres and _is_lacking(_has_feature([FeatureKind.GENRE])):
        yield _("The catalogue doesn’t know the genres of many of its films.")
    if people and _is_lacking(_has_feature(PEOPLE)):
        yield _("The catalogue doesn’t know who made many of its films.")
    if year_from:
        newest = Movie.objects.listed().latest_year()
        if newest and newest < year_from:
            yield _("The catalogue has no film newer than %(year)s.") % {"year": newest}


def _has_feature(kinds: list[FeatureKind]) -> Q:
    return Q(Exists(MovieFeature.objects.filter(movie=OuterRef("pk"), feature__kind__in=kinds)))


def _is_lacking(known: Q) -> bool:
    sample = Movie.objects.listed().order_by("-popularity", "id")[:SAMPLE]
    ids = list(sample.values_list("pk", flat=True))
    return Movie.objects.filter(known, pk__in=ids).count() < ENOUGH * len(ids)
