"""What a member may see of their friends' ratings and viewings."""

import datetime
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from movierec.core.sql import fetch, id_list
from movierec.friends.queries import followed_ids, followed_members
from movierec.movies.models import Movie, age_limit_of
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing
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
    limited = age_limit_of(user) is not None
    if not movie.listed or (limited and not Movie.objects.suitable_for(user).contains(movie)):
        return []
    followed = followed_members(user)
    approving = [pk for pk, member in followed.items() if member.approved]
    # Building these three queries through the ORM took a seventh of the film page's time.
    among = f"WHERE movie_id = {movie.pk:d} AND user_id IN"
    rows = fetch(
        f"SELECT user_id, 'stars', CAST(half_stars AS TEXT) FROM {Rating._meta.db_table}"
        f" {among} {id_list(followed)}"
        f" UNION ALL SELECT user_id, 'day', CAST(MAX(date) AS TEXT) FROM {Viewing._meta.db_table}"
        f" {among} {id_list(approving)} GROUP BY user_id"
        f" UNION ALL SELECT user_id, kind, NULL FROM {Mark._meta.db_table}"
        f" {among} {id_list(approving)} AND kind IN ('{MarkKind.SEEN}', '{MarkKind.LIKED}')"
    )
    found: dict[int, FriendWhoSaw] = {}
    for pk, kind, value in rows:
        friend = found.setdefault(pk, FriendWhoSaw(followed[pk].username))
        if kind == "stars":
            friend.stars = int(value) / 2
        elif kind == "day":
            friend.date = datetime.date.fromisoformat(value)
        elif kind == MarkKind.LIKED:
            friend.liked = True
    return sorted(found.values(), key=lambda each: (-(each.stars or 0), each.username.casefold()))


def ratings_of_friend(user: User, friend: User, order: str = "recent") -> QuerySet[Rating]:
    """They are empty unless the member follows the friend."""
    suitable = Movie.objects.visible_to(user, unlisted=False).filter(pk=OuterRef("movie"))
    return ratings_of(friend, order).filter(Exists(suitable), user__in=followed_ids(user))
