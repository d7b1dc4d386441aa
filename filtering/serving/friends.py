"""Moving up the films that a member's friends liked.

There is no real follow graph to tune this on, so the effect is modest by design. It works on places
rather than scores, which makes it the same under every model.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

from filtering.serving.reasons import Citation
from movierec.social.friends.likes import FriendLike

# However many friends liked a film, its place plus this offset is at most halved.
PLACE_OFFSET = 10


def promote(movie_ids: Sequence[int], likes: Sequence[FriendLike]) -> list[int]:
    """The same films, with each moved up by the agreement of the friends who liked it."""
    support: dict[int, float] = defaultdict(float)
    for like in likes:
        support[like.movie_id] += like.weight
    places = {
        pk: place / (2 - math.exp(-support[pk])) for place, pk in enumerate(movie_ids, PLACE_OFFSET)
    }
    return sorted(movie_ids, key=places.__getitem__)


def cite_friends(likes: Sequence[FriendLike]) -> dict[int, list[Citation]]:
    """For each film, the friend who agrees most with the member, of those who liked it."""
    closest_last = sorted(likes, key=lambda like: like.weight)
    return {like.movie_id: [Citation("friend", like.friend_id)] for like in closest_last}
