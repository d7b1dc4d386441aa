"""What a member's friends liked, for the ranking and for the shelf on the home page."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from movierec.friends.agreement import weight_of
from movierec.friends.models import Follow
from movierec.ratings.models import Rating

LIKED_HALF_STARS = 8
CLOSEST_FRIENDS = 20
MOST_LIKES = 5000


class FriendLike(NamedTuple):
    movie_id: int
    friend_id: int
    weight: float  # Above 0 and up to 1, by how far the two tastes agree.


def likes_of_friends(user_ids: Collection[int]) -> dict[int, list[FriendLike]]:
    """For each of these members who follows anyone, the listed films that their friends liked.

    Only the friends who agree most count, and only their latest likes, which come first.
    """
    follows = defaultdict(list)
    for follow in Follow.objects.active().filter(follower_id__in=user_ids).order_by("pk"):
        if weight_of(follow):
            follows[follow.follower_id].append(follow)
    return {
        user_id: _likes(sorted(theirs, key=weight_of, reverse=True)[:CLOSEST_FRIENDS])
        for user_id, theirs in follows.items()
    }


def loved_by_friends(user_id: int) -> list[int]:
    """The ids of those films, best supported first. The caller leaves out what the member saw."""
    support: Counter[int] = Counter()
    for like in likes_of_friends([user_id]).get(user_id, []):
        support[like.movie_id] += like.weight  # type: ignore[assignment]
    return [movie_id for movie_id, _ in support.most_common()]


def _likes(follows: list[Follow]) -> list[FriendLike]:
    weights = {follow.followed_id: weight_of(follow) for follow in follows}
    ratings = Rating.objects.filter(
        user_id__in=weights, half_stars__gte=LIKED_HALF_STARS, movie__listed=True
    )
    latest = ratings.order_by("-time", "movie_id").values_list("movie_id", "user_id")[:MOST_LIKES]
    return [FriendLike(movie_id, friend_id, weights[friend_id]) for movie_id, friend_id in latest]
