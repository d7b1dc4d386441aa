"""Following, approving, removing and blocking.

Friends' likes count in a member's recommendations. So whatever changes whose likes a member may
see also raises that member's taste version, in the same transaction.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from movierec.ratings.services import expire_lists, lock_members
from movierec.social.friends import queries
from movierec.social.friends.agreement import update_agreement
from movierec.social.friends.models import Block, Findable, Follow, SentFilm
from movierec.users.models import User
from movierec.users.queries import named

MOST_FOLLOWED = 1000


def set_findable(*, user: User, findable: bool) -> None:
    if findable:
        Findable.objects.get_or_create(user=user)
    else:
        Findable.objects.filter(user=user).delete()


def follow(*, user: User, member: User) -> Follow:
    """Follow a member whose ratings are public, or ask any other."""
    with locking(user, member):
        if not queries.known_member(user, member.username).exists():
            raise ValidationError(_("You can’t follow this member."))
        if user.following.exclude(followed=member).count() >= MOST_FOLLOWED:
            raise ValidationError(
                _("You can follow at most %(most)d members.") % {"most": MOST_FOLLOWED}
            )
        user.following.get_or_create(followed=member)
        update_agreement(user_id=user.pk, other_id=member.pk)
        expire_lists(User.objects.filter(pk=user.pk))
        return user.following.select_related("followed").get(followed=member)


def approve(*, user: User, username: str) -> None:
    """Let in a member who asked, or show the diary to one who follows public ratings."""
    follows = user.followers.current().filter(follower__in=named(username))
    refusal = ValidationError(_("They no longer ask to follow you."))
    if not (request := follows.select_related("follower").first()):
        raise refusal
    with locking(user, request.follower):
        if not follows.update(approved=True):
            raise refusal
        expire_lists(User.objects.filter(pk=request.follower_id))


def end_follow(*, follower: User, followed: User) -> None:
    """Unfollow, take back a request, decline one, or remove a follower."""
    with locking(follower, followed):
        if follower.following.filter(followed=followed).delete()[0]:
            expire_lists(User.objects.filter(pk=follower.pk))


def block(*, user: User, member: User) -> None:
    if user == member:
        raise ValidationError(_("You can’t block yourself."))
    with locking(user, member):
        Block.objects.get_or_create(blocker=user, blocked=member)
        end_follow(follower=member, followed=user)
        end_follow(follower=user, followed=member)
        user.received_films.filter(sender=member).update(dismissed=True, read=True)
        user.sent_films.filter(recipient=member).update(dismissed=True, read=True)


def unblock(*, user: User, member: User) -> None:
    user.blocks.filter(blocked=member).delete()


def check_reply(*, user: User, author_ids: set[int]) -> None:
    if Block.objects.filter(blocker__in=author_ids, blocked=user).exists():
        raise ValidationError({"text": _("You can’t reply to this comment.")})


def expire_followers_lists(*, user_id: int) -> None:
    followers = Follow.objects.filter(followed_id=user_id).values("follower_id")
    expire_lists(User.objects.filter(pk__in=followers))


def forget_member(*, user: User) -> None:
    """For an account that is closing: remove all that others could see of it."""
    expire_followers_lists(user_id=user.pk)
    set_findable(user=user, findable=False)
    Follow.objects.filter(Q(follower=user) | Q(followed=user)).delete()
    SentFilm.objects.filter(Q(sender=user) | Q(recipient=user)).delete()


@contextmanager
def locking(one: User, other: User) -> Iterator[None]:
    """A transaction that holds both members' locks, so that a follow can't slip past a block."""
    with transaction.atomic():
        lock_members(User.objects.filter(pk__in=[one.pk, other.pk]))
        yield
