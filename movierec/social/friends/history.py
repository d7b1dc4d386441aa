"""What a member may see of their friends' ratings and viewings."""

import datetime
from dataclasses import dataclass

from django.db.models import Exists, Max, OuterRef, QuerySet

from movierec.movies.models import Movie
from movierec.ratings.models import SEEN_MARKS, MarkKind, Rating
from movierec.ratings.queries import ratings_of
from movierec.social.friends.queries import approving_ids, followed_ids
from movierec.users.models import User


@dataclass
class FriendWhoSaw:
    username: str
    stars: float | None = None
    liked: bool = False
    date: datetime.date | None = None  # The day of their last viewing.


def friends_who_saw(user: User, movie: Movie) -> list[FriendWhoSaw]:
    """The highest rating first. Only a friend who approved the member shows more than stars."""
    if not Movie.objects.visible_to(user, unlisted=False).contains(movie):
        return []
    found: dict[str, FriendWhoSaw] = {}

    def friend(name: str) -> FriendWhoSaw:
        return found.setdefault(name, FriendWhoSaw(name))

    ratings = movie.ratings.filter(user__in=followed_ids(user))
    for name, half_stars in ratings.values_list("user__username", "half_stars"):
        friend(name).stars = half_stars / 2
    viewings = movie.viewings.filter(user__in=approving_ids(user))
    for name, date in viewings.values_list("user__username").annotate(Max("date")):
        friend(name).date = date
    marks = movie.marks.filter(user__in=approving_ids(user), kind__in=SEEN_MARKS)
    for name, kind in marks.values_list("user__username", "kind"):
        friend(name).liked |= kind == MarkKind.LIKED
    return sorted(found.values(), key=lambda each: (-(each.stars or 0), each.username.casefold()))


def ratings_of_friend(user: User, friend: User, order: str = "recent") -> QuerySet[Rating]:
    """They are empty unless the member follows the friend."""
    suitable = Movie.objects.visible_to(user, unlisted=False).filter(pk=OuterRef("movie"))
    return ratings_of(friend, order).filter(Exists(suitable), user__in=followed_ids(user))
