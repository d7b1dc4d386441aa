"""What a member's friends liked, for the ranking and for the shelf on the home page."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from movierec.core.sql import CompiledQuery, fetch, id_list
from movierec.friends.agreement import weight_of
from movierec.friends.models import Follow
from movierec.movies.models import Movie
from movierec.ratings.models import Mark, MarkKind, Rating

LIKED_HALF_STARS = 8
CLOSEST_FRIENDS = 20
MOST_LIKES = 5000

_FOLLOWS = CompiledQuery(Follow.objects.active())


class FriendLike(NamedTuple):
    movie_id: int
    friend_id: int
    weight: float  # Above 0 and up to 1, by how far the two tastes agree.


def likes_of_friends(user_ids: Collection[int]) -> dict[int, list[FriendLike]]:
    """For each of these members who follows anyone, the listed films that their friends liked.

    A like is four stars or more, or the heart of a friend who approved the member. Only the
    friends who agree most count, and only their latest likes.
    """
    follows = defaultdict(list)
    for follow in sorted(_FOLLOWS.instances(follower_id=user_ids), key=lambda follow: follow.pk):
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
    pairs = [
        *_latest(Rating, weights, f"half_stars >= {LIKED_HALF_STARS}", "time"),
        *_latest(Mark, approving, f"kind = '{MarkKind.LIKED}'", "created_at"),
    ]
    return [FriendLike(movie, friend, weights[friend]) for movie, friend in dict.fromkeys(pairs)]


def _latest(
    model: type[Rating | Mark], user_ids: Collection[int], test: str, time: str
) -> list[tuple[int, int]]:
    """Film and member ids. Through the ORM, these took a tenth of a new list's time."""
    return fetch(
        f"SELECT movie_id, user_id FROM {model._meta.db_table}"
        f" JOIN {Movie._meta.db_table} AS movie ON movie.id = movie_id AND movie.listed"
        f" WHERE user_id IN {id_list(user_ids)} AND {test}"
        f" ORDER BY {time} DESC, movie_id LIMIT {MOST_LIKES}"
    )
