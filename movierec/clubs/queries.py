"""Reading clubs. Everything starts from a membership, so outsiders find nothing."""

from typing import NamedTuple

from django.db.models import Count, F, QuerySet

from movierec.clubs.models import Club, ClubInvitation, Membership, Night
from movierec.movies.models import Movie
from movierec.users.models import User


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


def present_members(club: Club) -> QuerySet[Membership]:
    return roster(club).filter(present=True, user__is_active=True)


def invitations_for(membership: Membership) -> QuerySet[ClubInvitation]:
    """The club's open links, which only its host sees."""
    links = membership.club.invitations.unexpired()
    return links if membership.is_host else links.none()


def open_invitations() -> QuerySet[ClubInvitation]:
    return ClubInvitation.objects.unexpired().select_related("club")


def shortlist_of(club: Club) -> Shortlist:
    """The film with the most votes leads. In a tie, the one that was added first does."""
    candidates = club.shortlist.filter(movie__listed=True).select_related("movie")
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


def nights_of(club: Club) -> QuerySet[Night]:
    """The nights whose film is chosen, the latest first."""
    return club.nights.filter(movie__listed=True).select_related("movie").order_by("-pk")


def closed_night(club: Club) -> Night | None:
    """Tonight, if its film is chosen."""
    return club.nights.filter(current=True).first()
