"""Reading clubs. Everything starts from a membership, so outsiders find nothing."""

from django.db.models import Count, Prefetch, QuerySet

from movierec.clubs.models import Candidate, Club, ClubInvitation, Membership
from movierec.users.models import User


def memberships_of(user: User) -> QuerySet[Membership]:
    memberships = user.memberships.select_related("club")
    return memberships.annotate(size=Count("club__memberships")).order_by("club__name", "pk")


def in_club(user: User, club_id: int) -> QuerySet[Membership]:
    return user.memberships.select_related("club").filter(club__pk=club_id)


def roster(club: Club) -> QuerySet[Membership]:
    return club.memberships.select_related("user").order_by("pk")


def invitations_for(membership: Membership) -> QuerySet[ClubInvitation]:
    """The club's open links, which only its host sees."""
    links = membership.club.invitations.unexpired()
    return links if membership.is_host else links.none()


def open_invitations() -> QuerySet[ClubInvitation]:
    return ClubInvitation.objects.unexpired().select_related("club")


def shortlist_of(club: Club) -> QuerySet[Candidate]:
    """In the order they were put on it, so that a vote doesn't move a film under the pointer."""
    voters = Prefetch("voters", Membership.objects.select_related("user").order_by("pk"))
    candidates = club.shortlist.filter(movie__listed=True).select_related("movie")
    return candidates.prefetch_related(voters).order_by("pk")
