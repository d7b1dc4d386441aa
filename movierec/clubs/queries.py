"""Reading clubs. Everything starts from a membership, so outsiders find nothing."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Case, Count, F, Min, QuerySet, When

from movierec.clubs.models import Club, ClubInvitation, Membership, Night
from movierec.lists.models import NamedList
from movierec.lists.queries import visible_lists
from movierec.movies.models import CARD_FIELDS, Movie
from movierec.movies.queries import within_age_limit
from movierec.ratings.queries import with_cards
from movierec.users.models import User

LISTS_OFFERED = 200


class ShortlistedFilm(NamedTuple):
    movie: Movie
    voters: list[str]  # Only the votes of members who are here tonight count.
    absent_voters: list[str]
    leading: bool = False


class Shortlist(NamedTuple):
    films: list[ShortlistedFilm]  # In the order they were added, so that a vote moves nothing.
    removed: list[ShortlistedFilm]

    @property
    def leader(self) -> ShortlistedFilm | None:
        return next((film for film in self.films if film.leading), None)

    @property
    def tied(self) -> list[ShortlistedFilm]:
        """The other films that have as many votes as the leader."""
        if not (leader := self.leader):
            return []
        others = [film for film in self.films if not film.leading]
        return [film for film in others if len(film.voters) == len(leader.voters)]


def memberships_of(user: User) -> QuerySet[Membership]:
    memberships = user.memberships.select_related("club")
    return memberships.annotate(size=Count("club__memberships")).order_by("club__name", "pk")


def in_club(user: User, club_id: int) -> QuerySet[Membership]:
    return user.memberships.select_related("club").filter(club__pk=club_id)


def roster(club: Club) -> QuerySet[Membership]:
    return club.memberships.select_related("user").order_by("pk")


def active_members(club: Club) -> QuerySet[Membership]:
    """Those who aren't suspended, with as much of each account as a night needs."""
    accounts = roster(club).filter(user__is_active=True)
    return accounts.only("club", "present", "user__username", "user__age_limit")


def present_members(club: Club) -> QuerySet[Membership]:
    return active_members(club).filter(present=True)


def audience(me: Membership, members: Collection[Membership] | None = None) -> list[User]:
    """Those whose age limits apply to what this member sees of tonight: they and all present."""
    members = present_members(me.club) if members is None else members
    return [me.user, *(member.user for member in members if member.present)]


def lists_to_pick_from(user: User) -> list[NamedList]:
    """The member's own lists, and then those shared with them that changed last."""
    lists = visible_lists(user).annotate(owner=F("user__username")).only("name")
    return list(
        lists.order_by(Case(When(user=user, then=0), default=1), "-updated_at")[:LISTS_OFFERED]
    )


def invitations_for(membership: Membership) -> QuerySet[ClubInvitation]:
    """The club's open links, which only its host sees."""
    links = membership.club.invitations.unexpired()
    return links if membership.is_host else links.none()


def open_invitations() -> QuerySet[ClubInvitation]:
    return ClubInvitation.objects.unexpired().select_related("club")


def shortlist_of(club: Club, audience: Collection[User]) -> Shortlist:
    """The film with the most votes leads. In a tie, the one that was added first does.

    A film that is over the age limit of any of the audience is set aside, with its votes.
    """
    candidates = within_age_limit(club.shortlist.filter(movie__listed=True), *audience)
    candidates = candidates.select_related("movie").only(
        "club", "removed", *(f"movie__{name}" for name in CARD_FIELDS)
    )
    rows = candidates.annotate(
        voter=F("voters__user__username"),
        active=F("voters__user__is_active"),
        present=F("voters__present"),
    )
    shortlist = Shortlist([], [])
    films: dict[int, ShortlistedFilm] = {}
    for row in rows.order_by("pk", "voters"):
        if row.pk not in films:
            films[row.pk] = ShortlistedFilm(row.movie, [], [])
            (shortlist.removed if row.removed else shortlist.films).append(films[row.pk])
        if row.active:
            (films[row.pk].voters if row.present else films[row.pk].absent_voters).append(row.voter)
    votes = [len(film.voters) for film in shortlist.films]
    if any(votes):
        first = votes.index(max(votes))
        shortlist.films[first] = shortlist.films[first]._replace(leading=True)
    return shortlist


def nights_of(club: Club, viewer: User) -> QuerySet[Night]:
    """The nights whose film is chosen, the latest first."""
    nights = within_age_limit(club.nights.filter(movie__listed=True), viewer)
    return with_cards(nights).order_by("-pk")


def closed_night(club: Club) -> Night | None:
    """Tonight, if its film is chosen."""
    return Night.objects.filter(club=club, current=True).first()


def night_key(club: Club) -> int:
    """What tells tonight from every other night: the id of its first candidate, or 0."""
    return club.shortlist.aggregate(first=Min("pk", default=0))["first"]
