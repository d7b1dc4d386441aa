"""Keeping each member's unfiltered list in the database."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet

from filtering.models import StoredList
from filtering.serving.active_runs import ActiveRuns, active_runs
from filtering.serving.eligibility import ids_of
from filtering.serving.freshness import Versions
from filtering.serving.model_cache import scorer_of
from filtering.serving.ranking import LIST_LENGTH, rank_members
from movierec.core.bulk import batches
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version
from movierec.users.models import User

if TYPE_CHECKING:
    from filtering.serving.scorer import MemberScorer

CHUNK = 1000  # members scored by one task


def store_chunk(
    scorer: MemberScorer,
    taste_versions: Mapping[int, int],
    catalogue: int,
    only: Sequence[int] | None,
) -> None:
    lists, run_id = rank_members(scorer, LIST_LENGTH, only), scorer.model.run_id
    save_lists(
        [
            new_list(pk, Versions(run_id, taste_version, catalogue), lists.get(pk, []))
            for pk, taste_version in taste_versions.items()
        ]
    )


def stored_list(user_id: int) -> StoredList | None:
    return StoredList.objects.filter(user=user_id).first()


def new_list(user_id: int, versions: Versions, movie_ids: list[int]) -> StoredList:
    stored = StoredList(user_id=user_id, **versions._asdict())
    stored.movie_ids = movie_ids
    return stored


def versions_of(stored: StoredList) -> Versions:
    return Versions(stored.run_id, stored.taste_version, stored.catalogue_version)


def save_lists(lists: list[StoredList]) -> None:
    # An account deleted meanwhile undoes the write. The others stay stale until the next sweep.
    with contextlib.suppress(IntegrityError), transaction.atomic():
        StoredList.objects.bulk_create(
            lists,
            update_conflicts=True,
            unique_fields=["user"],
            update_fields=[*Versions._fields, "films", "details", "history_use"],
        )


def members_due(runs: ActiveRuns) -> QuerySet[User]:
    """The members whose lists the workers should remake ahead of a visit.

    A change to the catalogue makes every list stale at once, so that alone waits for a visit.
    """
    current = StoredList.objects.filter(
        run_id__in=[run.id for run in runs if run], taste_version=F("user__taste_version")
    )
    return User.objects.filter(is_member=True).exclude(pk__in=current.values("user")).order_by("pk")


def chunks_due() -> list[tuple[int, int]]:
    """The first and last id of each chunk of those members."""
    ids = list(members_due(active_runs()).values_list("pk", flat=True))
    return [(chunk[0], chunk[-1]) for chunk in batches(ids, CHUNK)]


def refresh_lists(*, first: int, last: int) -> None:
    """Remake the lists that are due in this range of member ids. Repeating it costs little."""
    runs, catalogue = active_runs(), catalogue_version()
    due = members_due(runs).filter(pk__range=(first, last))
    versions = dict(due.values_list("pk", "taste_version"))
    for run in filter(None, runs):
        theirs = {pk: version for pk, version in versions.items() if runs.run_for(pk) == run}
        if theirs and (scorer := scorer_of(run, theirs)):
            recommendable = ids_of(Movie.objects.recommendable())
            store_chunk(scorer, theirs, catalogue, recommendable)
