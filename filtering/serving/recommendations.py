"""What to show a member: their list, with predicted stars and reasons."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser

from filtering.models import StoredList
from filtering.serving.assignment import ServingRun, serving
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.lists import LIST_LENGTH, film_ids, store_lists
from filtering.serving.live import model_of
from filtering.serving.popular import eligible, popular_ids
from filtering.serving.results import Estimate, Reason, Recommendation, Recommendations
from filtering.serving.taste import Taste
from filtering.signals import recommendations_shown
from movierec.core.sql import fetch
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version
from movierec.ratings.queries import watchlist_ids
from movierec.users.models import User

FIRST_PAGE = 20

Details = dict[str, Any]  # by film id: [estimate or None, reasons]


class Picks(NamedTuple):
    """A page of film ids, with what is known of them."""

    ids: list[int]
    details: Details
    total: int
    personal: bool


def recommend(
    user: User | AnonymousUser,
    filters: Filters = NO_FILTERS,
    offset: int = 0,
    limit: int = FIRST_PAGE,
) -> Recommendations:
    """A page of the member's list: up to date, and without rated, seen or hidden films."""
    picks = pick(user, filters, offset, limit)
    movies = Movie.objects.listed().in_bulk(picks.ids)
    items = []
    for rank, movie_id in enumerate(picks.ids, offset + 1):
        if movie_id in movies:
            items.append(Recommendation(movies[movie_id], rank, *explained(picks, movie_id)))
    return Recommendations(items, picks.total, picks.personal)


def explained(picks: Picks, movie_id: int) -> tuple[Estimate | None, list[Reason]]:
    estimate, reasons = picks.details.get(str(movie_id), (None, []))
    return estimate and Estimate(*estimate), [Reason(*reason) for reason in reasons]


def pick(user: User | AnonymousUser, filters: Filters, offset: int, limit: int) -> Picks:
    page = slice(offset, offset + limit)
    if isinstance(user, User):
        runs = serving()
        run = runs.run_for(user.pk)
        picks = run and (
            _filtered(user, run, filters, page) if filters else _stored(user, run, page)
        )
        if run and picks:
            if runs.challenger:
                recommendations_shown.send(
                    User, user_id=user.pk, run_id=run.id, movie_ids=picks.ids
                )
            return picks
    ids = popular_ids(user, filters, LIST_LENGTH)
    return Picks(ids[page], {}, len(ids), personal=False)


def prepare_first_page(user_id: int) -> None:
    """Bring a member's list up to date, with the reasons and stars that they will see first."""
    user = User.objects.filter(pk=user_id, is_member=True).only("taste_version").first()
    if user and (run := serving().run_for(user_id)):
        _stored(user, run, slice(FIRST_PAGE))


@dataclass
class _Row:
    run_id: int
    taste_version: int
    ids: list[int]
    details: Details


def _stored(user: User, run: ServingRun, page: slice) -> Picks | None:
    row = _read(user)
    fresh = row and (row.run_id, row.taste_version) == (run.id, user.taste_version)
    if row and fresh and all(str(movie_id) in row.details for movie_id in row.ids[page]):
        return _page_of(row, page)

    if not (live := model_of(run)):
        return _last_good(user, page)
    taste = Taste(user.pk, live)
    if not (row and fresh):
        # The worker is on its way too, but nobody should have to wait for it.
        (made,) = store_lists(live, {user.pk: user.taste_version}, taste.history)
        row = _Row(run.id, user.taste_version, film_ids(made.films), {})
    if missing := [movie_id for movie_id in row.ids[page] if str(movie_id) not in row.details]:
        row.details |= _details(taste, missing)
        same = StoredList.objects.filter(user=user, run_id=run.id, taste_version=row.taste_version)
        same.update(details=row.details)
    return _page_of(row, page)


def _filtered(user: User, run: ServingRun, filters: Filters, page: slice) -> Picks | None:
    if not model_of(run):
        return _last_good(user, page, filters)
    watchlist = tuple(watchlist_ids(user.pk)) if filters.watchlist_only else ()
    basis = (user.taste_version, catalogue_version(), watchlist)
    return _ranked_page(user.pk, run, filters, page.start, page.stop, basis)


@lru_cache(maxsize=512)
def _ranked_page(
    user_id: int, run: ServingRun, filters: Filters, start: int, stop: int, _basis: object
) -> Picks | None:
    """Remembered, since people come back to a filtered list after each film that they open."""
    live = model_of(run)
    if not (live and (taste := Taste(user_id, live)).personal):
        return None
    ids = taste.rank(LIST_LENGTH, filters).ids.tolist()
    return Picks(ids[start:stop], _details(taste, ids[start:stop]), len(ids), personal=True)


def _last_good(user: User, page: slice, filters: Filters = NO_FILTERS) -> Picks | None:
    """The stored list as far as it still holds, for when no model can be read."""
    if not (row := _read(user)):
        return None
    movies = eligible(Movie.objects.filter(pk__in=row.ids), user, filters)
    left = set(movies.values_list("pk", flat=True))
    row.ids = [movie_id for movie_id in row.ids if movie_id in left]
    return _page_of(row, page)


def _page_of(row: _Row, page: slice) -> Picks | None:
    return Picks(row.ids[page], row.details, len(row.ids), personal=True) if row.ids else None


def _details(taste: Taste, ids: list[int]) -> Details:
    estimates, reasons = taste.estimates(ids), taste.reasons(ids)
    return {str(pk): [estimates.get(pk), reasons.get(pk, [])] for pk in ids}


def _read(user: User) -> _Row | None:
    columns, table = "run_id, taste_version, films, details", StoredList._meta.db_table
    for run_id, version, films, details in fetch(
        f"SELECT {columns} FROM {table} WHERE user_id = %s", [user.pk]
    ):
        return _Row(run_id, version, film_ids(films), json.loads(details))
    return None
