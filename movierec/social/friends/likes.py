"""What a member's friends liked, for the ranking and for the shelf on the home page."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from movierec.ratings.likes import LOVED_STARS
from movierec.ratings.models import Mark, MarkKind, Rating
from movierec.social.friends.agreement import weight_of
from movierec.social.friends.models import Follow

CLOSEST_FRIENDS = 20
MOST_LIKES = 5000


class FriendLike(NamedTuple):
    movie_id: int
    friend_id: int
    weight: float  # Above 0 and up to 1, by how far the two tastes agree.


def likes_of_friends(user_ids: Collection[int]) -> dict[int, list[FriendLike]]:
    """For each of these members who follows anyone, the listed films that their friends liked.

    That is a film that they loved, or the heart of a friend who approved the member. Only the
    friends who agree most count, and only their latest likes.
    """
    follows = defaultdict(list)
    for follow in Follow.objects.active().filter(follower__in=user_ids).order_by("pk"):
        if weight_of(follow):
            follows[follow.follower_id].append(follow)
    return {
        user_id: _likes(sorted(theirs, key=weight_of, reverse=True)[:CLOSEST_FRIENDS])
        for user_id, theirs in follows.items()
    }


def loved_by_friends(user_id: int) -> list[int]:
    """The ids of those films, best supported first. The caller leaves out what the member saw."""
    support: dict[int, float] = defaultdict(float)
    for like in likes_of_friends([user_id]).get(user_id, []):
        support[like.movie_id] += like.weight
    return sorted(support, key=support.__getitem__, reverse=True)


def _likes(follows: list[Follow]) -> list[FriendLike]:
    weights = {follow.followed_id: weight_of(follow) for follow in follows}
    approving = [follow.followed_id for follow in follows if follow.approved]
    loved = Rating.objects.filter(user__in=weights, half_stars__gte=2 * LOVED_STARS)
    hearts = Mark.objects.filter(user__in=approving, kind=MarkKind.LIKED)
    pairs = dict.fromkeys(
        pair
        for rows in (loved.order_by("-time", "movie"), hearts.order_by("-created_at", "movie"))
        for pair in rows.filter(movie__listed=True).values_list("movie", "user")[:MOST_LIKES]
    )
    return [FriendLike(movie, friend, weights[friend]) for movie, friend in pairs]
