"""Which films a member may play. Any change to that raises the member's `taste_version`."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from movierec.media.libraries.models import Access, Copy


def playable_ids(user_ids: Collection[int]) -> QuerySet[Any, int]:
    """The ids of the films that any of these members may play, for use as a subquery."""
    rows = Access.objects.filter(user_id__in=user_ids, copy__movie__isnull=False)
    return rows.values_list("copy__movie_id", flat=True)


def has_library(user_ids: Collection[int]) -> bool:
    """Whether any of these members may play anything."""
    return Access.objects.filter(user_id__in=user_ids).exists()


def playable_copies(user_id: int, movie_id: int) -> list[Copy]:
    """One copy of the film from each server on which the member may play it."""
    copies = Copy.objects.filter(movie_id=movie_id, access__user_id=user_id)
    copies = copies.select_related("server").defer("server__token").order_by("server", "pk")
    return list({copy.server_id: copy for copy in copies}.values())
