"""Reading clubs. Everything starts from a membership, so outsiders find nothing."""

from typing import NamedTuple

from django.db.models import Count, F, QuerySet

from movierec.clubs.models import Club, ClubInvitation, Membership
from movierec.movies.models import Movie
from movierec.users.models import User

ON_THE_ROSTER = ("club", "is_host", "present", "user__username", "user__taste_version")


class Standing(NamedTuple):
    movie: Movie
    voters: list[str]


def memberships_of(user: User) -> QuerySet[Membership]:
    memberships = user.memberships.select_related("club")
    return memberships.annotate(size=Count("club__memberships")).order_by("club__name", "pk")


def in_club(user: User, club_id: int) -> QuerySet[Membership]:
    return user.memberships.select_related("club").filter(club__pk=club_id)


def roster(club: Club) -> QuerySet[Membership]:
    return club.memberships.select_related("user").only(*ON_THE_ROSTER).order_by("pk")


def invitations_for(membership: Membership) -> QuerySet[ClubInvitation]:
    """The club's open links, which only its host sees."""
    links = membership.club.invitations.unexpired()
    return links if membership.is_host else links.none()


def open_invitations() -> QuerySet[ClubInvitation]:
    return ClubInvitation.objects.unexpired().select_related("club")


def shortlist_of(club: Club) -> list[Standing]:
    """In the order they were put on it, so that a vote doesn't move a film under the pointer."""
    candidates = club.shortlist.filter(movie__listed=True).select_related("movie")
    votes = candidates.annotate(voter=F("voters__user__username")).order_by("pk", "voters")
    standings: dict[int, Standing] = {}
    for vote in votes:
        standing = standings.setdefault(vote.pk, Standing(vote.movie, []))
        if vote.voter:
            standing.voters.append(vote.voter)
    return list(standings.values())
