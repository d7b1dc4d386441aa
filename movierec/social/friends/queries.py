"""Who follows whom, and so whose activity a member may see.

The functions that end in `_ids` give subqueries, for use in `filter(user__in=...)`.
"""

from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet

from movierec.movies.models import Movie
from movierec.social.friends.models import Block, Findable, Follow, SentFilm
from movierec.users.models import User, fold_username
from movierec.users.queries import members, named

Viewer = User | AnonymousUser


class Waiting(NamedTuple):
    requests: int
    films: int


def followed_ids(user: Viewer) -> QuerySet[Any]:
    """The members whose ratings and comments this one may see."""
    return Follow.objects.active().filter(follower_id=user.pk or 0).values("followed_id")


def approving_ids(user: Viewer) -> QuerySet[Any]:
    """Those of them who approved this member, and so show their diary, hearts and lists too."""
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
    return Findable.objects.filter(user=user).exists()


def find_members(user: User, start: str = "") -> QuerySet[User]:
    """The others who chose to be found, and whose name starts like this."""
    found = _unblocked(user).filter(pk__in=Findable.objects.values("user"))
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


def blockable_member(user: User, username: str) -> QuerySet[User]:
    """Any other member whose name this one can have seen."""
    others = named(username).exclude(pk=user.pk)
    return others.filter(
        Q(pk__in=known_member(user, username))
        | Q(pk__in=others.filter(comments__private=False))
        | Q(pk__in=others.filter(memberships__club__memberships__user=user))
        | Q(pk__in=user.received_films.values("sender_id"))
        | Q(pk__in=user.blocks.values("blocked_id"))
    )


def has_follows(user_id: int) -> bool:
    """Whether the member has any follow or request, in either direction."""
    return Follow.objects.filter(Q(follower=user_id) | Q(followed=user_id)).exists()


def recipients(user: User) -> QuerySet[User]:
    """Those who chose to hear from this member, by following them or by approving them."""
    followers = user.followers.active().values("follower_id")
    willing = members().filter(Q(pk__in=followers) | Q(pk__in=approving_ids(user)))
    return willing.order_by("folded_username")


def inbox(user: User) -> QuerySet[SentFilm]:
    suitable = Movie.objects.visible_to(user, unlisted=False).filter(pk=OuterRef("movie"))
    sent = user.received_films.filter(Exists(suitable), dismissed=False, sender__is_active=True)
    return sent.select_related("sender", "movie").order_by("-pk")


def waiting_for(user: User) -> Waiting:
    """How many requests and unread films the member has."""
    return Waiting(requests_to(user).count(), inbox(user).filter(read=False).count())


def _unblocked(user: User) -> QuerySet[User]:
    others = members().filter(is_active=True).exclude(pk=user.pk)
    return others.exclude(pk__in=blocker_ids(user)).exclude(pk__in=user.blocks.values("blocked_id"))
