"""The shelves of the home page. No film is on two, and none is rated, seen or hidden."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.db.models import F, QuerySet, TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from filtering.engine.core.data import Index
from filtering.serving.filters import NO_FILTERS
from filtering.serving.popular import eligible
from filtering.serving.ranking import rank
from filtering.serving.recommendations import Recommendation, explained, pick
from filtering.serving.similar import similar_ids
from filtering.serving.taste import Estimate, Taste
from movierec.discovery.memos import remembered
from movierec.movies.models import Movie
from movierec.ratings.models import MarkKind
from movierec.users.models import User

TOP_PICKS = 4
SHELF = 10
CANDIDATES = 150  # for each shelf, before those that the member has seen are taken out
LIKED_SHELVES = 2
LIKED_FROM = 8  # half stars
LATEST_LIKES = 15
FEWEST_ALIKE = 3
DOUBTFUL_BELOW = 3.0  # predicted stars
# A gem has this damped_mean or more, and at most this share of the best-known film's ratings.
GEM_ESTEEM = 3.4
GEM_FAME = 0.1
GEM_FAME_IN_YEAR = 0.3  # the same, among the films of its year

Viewer = User | AnonymousUser


class ShelfKind(TextChoices):
    TOP = "top", _("Top picks for you")
    POPULAR = "popular", _("Popular and well liked")
    BECAUSE = "because", _("Because you liked a film")
    WATCHLIST = "watchlist", _("From your watchlist")
    GEMS = "gems", _("Hidden gems")
    NEW = "new", _("New to the catalogue")


class Shelf(NamedTuple):
    kind: ShelfKind
    items: list[Recommendation]
    liked: Movie | None = None  # the film behind a BECAUSE shelf

    @property
    def title(self) -> str:
        if self.liked:
            return gettext("Because you liked %(film)s") % {"film": self.liked.title}
        return str(self.kind.label)


class Row(NamedTuple):
    """A shelf as it is stored."""

    kind: str
    ids: list[int]
    liked_id: int | None = None


def shelves(user: Viewer) -> list[Shelf]:
    """Those that have any film, in the order of the page."""
    picks = pick(user, NO_FILTERS, 0, SHELF)
    top = picks.ids[:TOP_PICKS] if picks.personal else picks.ids
    if isinstance(user, User):
        watchlist = user.marks.filter(kind=MarkKind.WATCHLIST).order_by("-pk")
        wanted = list(watchlist.values_list("movie_id", flat=True)[:CANDIDATES])
        newest = Movie.objects.listed().order_by("-pk").values_list("pk", flat=True).first()
        plan = remembered(
            user, "shelves", lambda taste: _plan(user, taste, top, wanted), (top, wanted, newest)
        )
    else:
        plan = _plan(user, None, top, [])
    first = Row(ShelfKind.TOP if picks.personal else ShelfKind.POPULAR, top)
    rows = [first, *(Row(*row) for row in plan["rows"])]
    ids = [pk for row in rows for pk in [*row.ids, row.liked_id] if pk]
    movies = Movie.objects.listed().in_bulk(ids)

    def item(place: int, pk: int) -> Recommendation:
        if pk in top:
            return Recommendation(movies[pk], place, *explained(picks, pk))
        estimate = plan["estimates"].get(str(pk))
        return Recommendation(movies[pk], place, estimate and Estimate(*estimate), [])

    found = []
    for row in rows:
        items = [item(n, pk) for n, pk in enumerate(filter(movies.__contains__, row.ids), 1)]
        if items and (row.liked_id is None or row.liked_id in movies):
            found.append(Shelf(ShelfKind(row.kind), items, movies.get(row.liked_id)))
    return found


def _plan(user: Viewer, taste: Taste | None, top: list[int], wanted: list[int]) -> dict[str, Any]:
    """The shelves below the first, and the predicted stars of their films."""
    taste = taste if taste and taste.personal else None
    # One spare, for a film whose like they have all seen.
    alike = dict(islice(_alike(user), LIKED_SHELVES + 1)) if isinstance(user, User) else {}
    gems = _gems(taste)
    listed = Movie.objects.listed()
    new = list(eligible(listed, user).order_by("-pk").values_list("pk", flat=True)[: 3 * SHELF])
    candidates = {*wanted, *gems, *(pk for ids in alike.values() for pk in ids)}
    free = {*new, *_ids(eligible(listed.filter(pk__in=candidates), user))} - set(top)
    estimates = taste.estimates(free) if taste else {}

    def stars(pk: int) -> float:
        return estimates[pk].stars if pk in estimates else DOUBTFUL_BELOW

    def take(ids: Iterable[int], fewest: int = 1) -> list[int]:
        taken = [pk for pk in ids if pk in free][:SHELF]
        if len(taken) < fewest:
            return []
        free.difference_update(taken)
        return taken

    def promising(ids: Iterable[int]) -> list[int]:
        return [pk for pk in ids if stars(pk) >= DOUBTFUL_BELOW]

    watchlist = Row(ShelfKind.WATCHLIST, take(sorted(wanted, key=stars, reverse=True)))
    because: list[Row] = []
    for liked_id, ids in alike.items():
        if len(because) < LIKED_SHELVES and (taken := take(promising(ids), FEWEST_ALIKE)):
            because.append(Row(ShelfKind.BECAUSE, taken, liked_id))
    rows = [
        *because[:1],
        watchlist,
        Row(ShelfKind.GEMS, take(promising(gems))),
        *because[1:],
        Row(ShelfKind.NEW, take(new)),
    ]
    shown = {str(pk): estimates[pk] for row in rows for pk in row.ids if pk in estimates}
    return {"rows": rows, "estimates": shown}


def _alike(user: User) -> Iterator[tuple[int, list[int]]]:
    """Films that they liked lately, unlike one another, each with the films most like it."""
    likes = user.ratings.filter(half_stars__gte=LIKED_FROM, movie__listed=True)
    latest = likes.order_by("-time", "-half_stars").values_list("movie_id", "half_stars")
    covered: set[int] = set()
    for pk, _half_stars in sorted(latest[:LATEST_LIKES], key=lambda like: -like[1]):
        if pk not in covered:
            ids = similar_ids(pk, 6 * SHELF)
            covered.update(ids[:SHELF])
            yield pk, ids


def _gems(taste: Taste | None) -> list[int]:
    """Little-known films that are well liked: best for this member first, or else best liked."""
    listed = Movie.objects.listed()
    fame = listed.order_by("-rating_count").values_list("rating_count", flat=True).first() or 0
    # Adding 0 keeps the database on the index of damped_mean, which gives the order too.
    gems = listed.filter(esteem__gte=GEM_ESTEEM).alias(fame=F("rating_count") + 0)
    ids = _ids(gems.filter(fame__lte=GEM_FAME * fame).order_by("-damped_mean", "pk")[:CANDIDATES])
    if not taste:
        return ids[: 4 * SHELF]
    live = taste.live
    # Recent films have had less time to be rated, and the model would put their hits first.
    years, peaks = live.content.years, np.zeros(live.content.years.max() + 1, dtype=np.int64)
    np.maximum.at(peaks, years, live.popularity)
    modest = live.films.ids[live.popularity <= GEM_FAME_IN_YEAR * peaks[years]]
    only = Index(np.intersect1d(ids, modest))
    (ranked,) = rank(live, taste.history, 4 * SHELF, barred=[[]], only=only)
    return ranked.ids.tolist()


def _ids(movies: QuerySet[Movie]) -> list[int]:
    return list(movies.values_list("pk", flat=True))
