"""Reading lists, as one viewer may see them."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet

from movierec.friends.queries import blocker_ids, followed_ids
from movierec.lists.models import ListEntry, NamedList, Visibility
from movierec.movies.models import Movie
from movierec.users.models import User

Viewer = User | AnonymousUser


def visible_lists(viewer: Viewer) -> QuerySet[NamedList]:
    """The viewer's own lists and those shared with them. Admins see no more than others do."""
    for_followers = Q(visibility=Visibility.FOLLOWERS, user__in=followed_ids(viewer))
    shared = Q(visibility=Visibility.EVERYONE) | for_followers
    reachable = Q(user__is_active=True) & ~Q(user__in=blocker_ids(viewer))
    return NamedList.objects.filter(Q(user=viewer.pk) | shared & reachable)


def showable_movies(movie_list: NamedList, viewer: Viewer) -> QuerySet[Movie]:
    """The films that this viewer may be shown. Only a list's owner sees its unlisted films."""
    return Movie.objects.visible_to(viewer, unlisted=movie_list.user_id == viewer.pk)


def entries_of(movie_list: NamedList, viewer: Viewer) -> QuerySet[ListEntry]:
    """The entries that the viewer may see, in the list's order."""
    showable = showable_movies(movie_list, viewer).filter(pk=OuterRef("movie_id"))
    return movie_list.entries.filter(Exists(showable))


def movie_ids_of(movie_list: NamedList, viewer: Viewer) -> list[int]:
    return list(entries_of(movie_list, viewer).values_list("movie_id", flat=True))
