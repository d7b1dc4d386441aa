"""How far two members' tastes agree: the Pearson correlation of the films that both rated."""

from collections import defaultdict
from statistics import StatisticsError, correlation

from django.db.models import Q

from movierec.ratings.models import Rating
from movierec.social.friends.models import Follow

# A friend's weight starts at this correlation, which counts as much as this many films in common.
PRIOR_CORRELATION = 0.3
PRIOR_FILMS = 10


def weight_of(follow: Follow) -> float:
    """How much the followed member's likes count, from 0 to 1."""
    if follow.correlation is None:
        return PRIOR_CORRELATION
    total = follow.correlation * follow.in_common + PRIOR_CORRELATION * PRIOR_FILMS
    return max(0.0, total / (follow.in_common + PRIOR_FILMS))


def update_agreement(*, user_id: int, other_id: int | None = None) -> None:
    """Store it on the member's follows in both directions: all, or those with one other member."""
    follows = Follow.objects.filter(Q(follower_id=user_id) | Q(followed_id=user_id))
    if other_id:
        follows = follows.filter(Q(follower_id=other_id) | Q(followed_id=other_id))
    others = {
        follow: follow.followed_id if follow.follower_id == user_id else follow.follower_id
        for follow in follows
    }
    own = Rating.objects.filter(user_id=user_id, movie__listed=True)
    stars = dict(own.values_list("movie_id", "half_stars"))
    theirs = Rating.objects.filter(
        user_id__in=set(others.values()), movie_id__in=own.values("movie_id")
    )
    pairs = defaultdict(list)
    for other, movie_id, half_stars in theirs.values_list("user_id", "movie_id", "half_stars"):
        if movie_id in stars:  # The member may have rated another film between the two reads.
            pairs[other].append((stars[movie_id], half_stars))
    for follow, other in others.items():
        measured = {"in_common": len(pairs[other]), "correlation": _correlation(pairs[other])}
        if measured != {"in_common": follow.in_common, "correlation": follow.correlation}:
            Follow.objects.filter(pk=follow.pk).update(**measured)


def _correlation(pairs: list[tuple[int, int]]) -> float | None:
    try:
        return correlation([own for own, _ in pairs], [theirs for _, theirs in pairs])
    except StatisticsError:  # There are too few, or one of the two gave them all the same stars.
        return None
