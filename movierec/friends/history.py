"""What a member may see of their friends' ratings and viewings."""

import datetime
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from movierec.friends.queries import approving_ids, followed_ids
from movierec.movies.models import Movie
from movierec.ratings.models import SEEN_MARKS, MarkKind, Rating
from movierec.ratings.queries import ratings_of
from movierec.users.models import User


@dataclass
class FriendWhoSaw:
    username: str
    stars: float | None = None
    liked: bool = False
    date: datetime.date | None = None  # The day of their last viewing.


def friends_who_saw(user: User, movie: Movie) -> list[FriendWhoSaw]:
    """The highest rating first. Only a friend who approved the member shows more than stars."""
    if not Movie.objects.visible_to(user, unlisted=False).filter(pk=movie.pk).exists():
        return []
    found: dict[str, FriendWhoSaw] = {}

    def friend(username: str) -> FriendWhoSaw:
        return found.setdefault(username, FriendWhoSaw(username))

    ratings = movie.ratings.filter(user__in=followed_ids(user))
    for username, half_stars in ratings.values_list("user__username", "half_stars"):
        friend(username).stars = half_stars / 2
    viewings = movie.viewings.filter(user__in=approving_ids(user)).order_by("date")
    for username, date in viewings.values_list("user__username", "date"):
        friend(username).date = date
    marks = movie.marks.filter(user__in=approving_ids(user), kind__in=SEEN_MARKS)
    for username, kind in marks.values_list("user__username", "kind"):
        friend(username).liked |= kind == MarkKind.LIKED
    return sorted(found.values(), key=lambda each: (-(each.stars or 0), each.username.casefold()))


def ratings_of_friend(user: User, friend: User, order: str = "recent") -> QuerySet[Rating]:
    """They are empty unless the member follows the friend."""
    suitable = Movie.objects.visible_to(user, unlisted=False).filter(pk=OuterRef("movie"))
    return ratings_of(friend, order).filter(Exists(suitable), user__in=followed_ids(user))
