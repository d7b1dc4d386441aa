"""Reading lists, as one viewer may see them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from movierec.lists.models import ListEntry, NamedList, Visibility
from movierec.movies.models import CARD_FIELDS, Movie
from movierec.movies.titles import fold
from movierec.ratings.queries import with_cards
from movierec.social.friends.models import Block
from movierec.social.friends.queries import approving_ids, blocker_ids
from movierec.users.models import User

Viewer = User | AnonymousUser

COVER_FILMS = 5


def visible_lists(viewer: Viewer) -> QuerySet[NamedList]:
    """The viewer's own lists and those shared with them. Admins see no more than others do."""
    for_followers = Q(visibility=Visibility.FOLLOWERS, user__in=approving_ids(viewer))
    shared = Q(visibility=Visibility.EVERYONE) | for_followers
    reachable = Q(user__is_active=True) & ~Q(user__in=blocker_ids(viewer))
    return NamedList.objects.filter(Q(user=viewer.pk) | shared & reachable)


def entries_of(movie_list: NamedList, viewer: Viewer) -> QuerySet[ListEntry]:
    """The entries that the viewer may see, in the list's order."""
    return movie_list.entries.filter(_showable(viewer, own=movie_list.user_id == viewer.pk))


def movie_ids_of(movie_list: NamedList, viewer: Viewer) -> list[int]:
    return list(entries_of(movie_list, viewer).values_list("movie_id", flat=True))


def cards_of(movie_list: NamedList, viewer: Viewer) -> QuerySet[ListEntry]:
    """The same entries, each with as much of its film as a card shows."""
    return with_cards(entries_of(movie_list, viewer)).order_by("position", "pk")


def numbers_of(movie_list: NamedList, viewer: Viewer) -> dict[int, int]:
    """Each film's number on the list. No gap shows where a film is hidden from the viewer."""
    return {pk: number for number, pk in enumerate(movie_ids_of(movie_list, viewer), 1)}


def find_lists(
    viewer: Viewer, *, member_id: int | None = None, shared: bool = False, text: str = ""
) -> QuerySet[NamedList]:
    """The viewer's own lists, one member's, or all that others share. The latest come first."""
    lists = visible_lists(viewer)
    if member_id:
        lists = lists.filter(user=member_id)
    elif shared or not isinstance(viewer, User):
        blocked = Block.objects.filter(blocker=viewer.pk or 0).values("blocked")
        lists = lists.exclude(user=viewer.pk).exclude(user__in=blocked)
    else:
        lists = viewer.lists.all()
    if text:
        # SQLite ignores case only in ASCII, and a member may leave the accents out.
        names = lists.values_list("pk", "name")
        lists = lists.filter(pk__in=[pk for pk, name in names if fold(text) in fold(name)])
    return lists.select_related("user").order_by("-updated_at", "-pk")


def film_counts(lists: Iterable[NamedList], viewer: Viewer) -> dict[int, int]:
    """How many films each list shows to this viewer, by the list's id."""
    counts = _shown_entries(lists, viewer).order_by().values_list("movie_list")
    return defaultdict(int, counts.annotate(Count("pk")))


@dataclass
class ListSummary:
    movie_list: NamedList
    film_count: int
    first_films: list[Movie]


def summaries(lists: Iterable[NamedList], viewer: Viewer) -> list[ListSummary]:
    """What lists/cards.html shows of each list."""
    lists = list(lists)
    counts = film_counts(lists, viewer)
    number = Window(RowNumber(), partition_by="movie_list", order_by=["position", "pk"])
    entries = _shown_entries(lists, viewer).annotate(number=number).filter(number__lte=COVER_FILMS)
    first = list(entries.values_list("movie_list", "movie"))
    movies = Movie.objects.only(*CARD_FIELDS).in_bulk({movie for _, movie in first})
    covers: dict[int, list[Movie]] = defaultdict(list)
    for list_id, movie_id in first:
        covers[list_id] += [movies[movie_id]] if movie_id in movies else []
    return [ListSummary(each, counts[each.pk], covers[each.pk]) for each in lists]


def lists_with_film(user: User, movie: Movie) -> list[NamedList]:
    """All of a member's lists by name, each saying in `has_film` whether this film is on it."""
    entry = ListEntry.objects.filter(movie_list=OuterRef("pk"), movie=movie)
    lists = user.lists.only("name", "user").annotate(has_film=Exists(entry))
    return sorted(lists, key=lambda each: (fold(each.name), each.pk))


def _shown_entries(lists: Iterable[NamedList], viewer: Viewer) -> QuerySet[ListEntry]:
    own = [each.pk for each in lists if each.user_id == viewer.pk]
    others = [each.pk for each in lists if each.user_id != viewer.pk]
    return ListEntry.objects.filter(
        Q(_showable(viewer, own=True), movie_list__in=own)
        | Q(_showable(viewer, own=False), movie_list__in=others)
    )


def _showable(viewer: Viewer, *, own: bool) -> Exists:
    """Whether the viewer may see an entry's film. Only a list's owner sees its unlisted films."""
    return Exists(Movie.objects.visible_to(viewer, unlisted=own).filter(pk=OuterRef("movie_id")))
