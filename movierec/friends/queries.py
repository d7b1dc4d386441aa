"""Who follows whom, and so whose activity a member may see.

The functions that end in `_ids` give subqueries, for use in `filter(user__in=...)`.
"""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from movierec.friends.models import Block, Follow
from movierec.users.models import User, fold_username
from movierec.users.queries import members, named

Viewer = User | AnonymousUser


def followed_ids(user: Viewer) -> QuerySet[Any]:
    """The members whose ratings, comments and followers' lists this one may see."""
    return Follow.objects.active().filter(follower_id=user.pk or 0).values("followed_id")


def approving_ids(user: Viewer) -> QuerySet[Any]:
    """Those of them who approved this member, and so also show their diary and hearts."""
    return Follow.objects.approved().filter(follower_id=user.pk or 0).values("followed_id")


def blocker_ids(user: Viewer) -> QuerySet[Any]:
    """The members who have blocked this one. Not even their public pages show."""
    return Block.objects.filter(blocked_id=user.pk or 0).values("blocker_id")


def following(user: User) -> QuerySet[Follow]:
    """The member's follows, with the requests that still wait."""
    follows = user.following.current().select_related("followed")
    return follows.order_by("followed__folded_username", "pk")


def followers(user: User) -> QuerySet[Follow]:
    return user.followers.active().select_related("follower").order_by("approved", "-pk")


def requests_to(user: User) -> QuerySet[Follow]:
    return user.followers.pending().select_related("follower").order_by("pk")


def blocked_by(user: User) -> QuerySet[User]:
    return members().filter(pk__in=user.blocks.values("blocked_id")).order_by("folded_username")


def is_findable(user: User) -> bool:
    return members().filter(pk=user.pk, findable__isnull=False).exists()


def find_members(user: User, start: str = "") -> QuerySet[User]:
    """The others who chose to be found, and whose name starts like this."""
    found = _unblocked(user).filter(findable__isnull=False)
    return found.filter(folded_username__startswith=fold_username(start)).order_by(
        "folded_username"
    )


def known_member(user: User, username: str) -> QuerySet[User]:
    """The other member with this name, unless this one has no way to know that they exist."""
    return (
        _unblocked(user)
        .filter(pk__in=named(username))
        .filter(
            Q(findable__isnull=False)
            | Q(ratings_public=True)
            | Q(pk__in=user.following.values("followed_id"))
            | Q(pk__in=user.followers.values("follower_id"))
        )
    )


def _unblocked(user: User) -> QuerySet[User]:
    others = members().filter(is_active=True).exclude(pk=user.pk)
    return others.exclude(pk__in=blocker_ids(user)).exclude(pk__in=user.blocks.values("blocked_id"))
