"""Making and keeping each member's stored list."""

import contextlib
from collections.abc import Mapping

import numpy as np
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet

from filtering.engine.core.data import Histories, Index
from filtering.models import StoredList
from filtering.serving.assignment import Serving, serving
from filtering.serving.live import LiveModel, model_of
from filtering.serving.ranking import barred_films, rank
from movierec.core.bulk import batches
from movierec.users.models import User

LIST_LENGTH = 100
CHUNK = 1000  # members scored by one task
FILM_ID = np.dtype("<i4")


def stale_members(runs: Serving) -> QuerySet[User]:
    current = [run.id for run in runs if run]
    fresh = StoredList.objects.filter(
        run_id__in=current, taste_version=F("user__taste_version")
    ).values("user_id")
    return User.objects.filter(is_member=True).exclude(pk__in=fresh).order_by("pk")


def stale_chunks() -> list[tuple[int, int]]:
    """The first and last id of each chunk of members whose lists are stale."""
    ids = list(stale_members(serving()).values_list("pk", flat=True))
    return [(chunk[0], chunk[-1]) for chunk in batches(ids, CHUNK)]


def refresh_lists(*, first: int, last: int) -> None:
    """Remake the stale lists of the members in this range of ids. Repeating it costs little."""
    runs = serving()
    stale = stale_members(runs).filter(pk__range=(first, last))
    versions = dict(stale.values_list("pk", "taste_version"))
    for run in filter(None, runs):
        theirs = {pk: version for pk, version in versions.items() if runs.run_for(pk) == run}
        if theirs and (live := model_of(run)):
            store_lists(live, theirs, live.histories(Index(list(theirs))))


def store_lists(
    live: LiveModel, versions: Mapping[int, int], histories: Histories
) -> list[StoredList]:
    """Rank and store for members, given by ascending id with their taste versions.

    The versions must have been read before the histories. Then a rating that comes between the
    two makes the list look stale, never falsely fresh.
    """
    barred = barred_films(live, Index(list(versions)))
    rankings = rank(live, histories, LIST_LENGTH, barred=barred)
    lists = [
        StoredList(
            user_id=user_id,
            run_id=live.run_id,
            taste_version=version,
            # Without ratings there is nothing personal to store.
            films=ranked.ids.astype(FILM_ID).tobytes() if count else b"",
        )
        for (user_id, version), ranked, count in zip(
            versions.items(), rankings, histories.counts, strict=True
        )
    ]
    # An account deleted meanwhile undoes the chunk; the others stay stale until the next sweep.
    with contextlib.suppress(IntegrityError), transaction.atomic():
        StoredList.objects.bulk_create(
            lists,
            update_conflicts=True,
            unique_fields=["user"],
            update_fields=["run_id", "taste_version", "films", "details"],
        )
    return lists


def film_ids(films: bytes | memoryview) -> list[int]:
    return np.frombuffer(films, FILM_ID).tolist()
