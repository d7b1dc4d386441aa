"""Which films a member may play. Any change to that raises the member's `taste_version`."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from movierec.media.libraries.models import Access, Copy
from movierec.users.models import User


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


def playable_by_all(user_ids: Collection[int]) -> Q:
    """The films that all of these members may play, leaving out those with no media account."""
    linked = Q(media_accounts__isnull=False) | Exists(Access.objects.filter(user=OuterRef("pk")))
    users = User.objects.filter(linked, pk__in=user_ids).values_list("pk", flat=True)
    return Q(*(("pk__in", playable_ids([pk])) for pk in set(users) or user_ids))
