"""Running a club. Each service acts as one of its members, given by their membership."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from movierec.clubs.models import Candidate, Club, ClubInvitation, Membership
from movierec.movies.models import Movie
from movierec.users.models import User

MOST_MEMBERS = 100
MOST_CLUBS = 50
MOST_INVITATIONS = 20
LONGEST_SHORTLIST = 20

CLUB_WILL_SEE = [
    gettext_lazy("Your username, whether you are here tonight, and your votes."),
    gettext_lazy("The stars that we predict you would give each suggested film."),
    gettext_lazy("Whether you have seen a suggested film and, if you rated it, your rating."),
    gettext_lazy("Which films are on your watchlist, when the club picks from watchlists."),
]


@transaction.atomic
def create_club(*, user: User, name: str) -> Membership:
    _require_room_for_a_club(user)
    return Membership.objects.create(club=Club.objects.create(name=name), user=user, is_host=True)


@transaction.atomic
def rename_club(*, by: Membership, name: str) -> None:
    _lock_as_host(by)
    by.club.name = name
    by.club.save(update_fields=["name"])


@transaction.atomic
def close_club(*, by: Membership) -> None:
    _lock_as_host(by)
    by.club.delete()


@transaction.atomic
def invite(*, by: Membership) -> ClubInvitation:
    _lock_as_host(by)
    if by.club.invitations.unexpired().count() >= MOST_INVITATIONS:
        raise ValidationError(_("There are too many open invitations. Revoke some first."))
    return ClubInvitation.objects.create(club=by.club)


@transaction.atomic
def revoke_invitation(*, by: Membership, invitation_id: int) -> None:
    _lock_as_host(by)
    by.club.invitations.filter(pk=invitation_id).delete()


@transaction.atomic
def join(*, user: User, invitation: ClubInvitation) -> Membership:
    club = invitation.club
    _lock_club(club.pk)
    if not club.invitations.unexpired().filter(pk=invitation.pk).exists():
        raise ValidationError(_("This link has expired or been revoked."))
    if already := club.memberships.filter(user=user).first():
        return already
    _require_room_for_a_club(user)
    if club.memberships.count() >= MOST_MEMBERS:
        raise ValidationError(_("A club can have %(most)d members.") % {"most": MOST_MEMBERS})
    return Membership.objects.create(club=club, user=user)


@transaction.atomic
def leave(*, by: Membership) -> None:
    """A host's club passes to its longest-standing member, and closes with its last."""
    _lock(by)
    by.delete()
    heir = by.club.memberships.order_by("-user__is_active", "pk").first()
    if heir is None:
        by.club.delete()
    elif by.is_host:
        Membership.objects.filter(pk=heir.pk).update(is_host=True)


@transaction.atomic
def remove_member(*, by: Membership, member: Membership) -> None:
    """Also revokes the club's links, or the removed member could walk straight back in."""
    if member == by:
        leave(by=by)
        return
    _lock_as_host(by)
    by.club.memberships.filter(pk=member.pk).delete()
    by.club.invitations.all().delete()


@transaction.atomic
def hand_over(*, by: Membership, member: Membership) -> None:
    _lock_as_host(by)
    by.club.memberships.update(is_host=False)
    if not by.club.memberships.filter(pk=member.pk).update(is_host=True):
        raise ValidationError(_("They have left the club."))


@transaction.atomic
def set_present(*, by: Membership, member_ids: Collection[int]) -> None:
    _lock(by)
    memberships = by.club.memberships
    if not set(member_ids) <= set(memberships.values_list("pk", flat=True)):
        raise ValidationError(_("Someone you ticked is not in the club."))
    memberships.update(present=Q(pk__in=member_ids) if member_ids else False)


@transaction.atomic
def shortlist(*, by: Membership, movie: Movie) -> None:
    _lock(by)
    if by.club.shortlist.exclude(movie=movie).count() >= LONGEST_SHORTLIST:
        message = _("The shortlist holds %(most)d films. Take one off first.")
        raise ValidationError(message % {"most": LONGEST_SHORTLIST})
    Candidate.objects.get_or_create(club=by.club, movie=movie)


@transaction.atomic
def unlist(*, by: Membership, movie: Movie) -> None:
    _lock(by)
    by.club.shortlist.filter(movie=movie).delete()


@transaction.atomic
def clear_shortlist(*, by: Membership) -> None:
    _lock(by)
    by.club.shortlist.all().delete()


@transaction.atomic
def vote(*, by: Membership, movie: Movie, on: bool) -> None:
    _lock(by)
    candidate = by.club.shortlist.filter(movie=movie).first()
    if candidate is None:
        raise ValidationError(_("This film is not on the shortlist."))
    if on:
        candidate.voters.add(by)
    else:
        candidate.voters.remove(by)


def _lock_club(club_id: int) -> None:
    list(Club.objects.select_for_update().filter(pk=club_id))


def _lock(by: Membership) -> None:
    """Take turns with the club's other writers, who may have changed this member's standing."""
    _lock_club(by.club_id)
    is_host = Membership.objects.filter(pk=by.pk).values_list("is_host", flat=True).first()
    if is_host is None:
        raise PermissionDenied
    by.is_host = is_host


def _lock_as_host(by: Membership) -> None:
    _lock(by)
    if not by.is_host:
        raise PermissionDenied(_("Only the club’s host can do that."))


def _require_room_for_a_club(user: User) -> None:
    if user.memberships.count() >= MOST_CLUBS:
        raise ValidationError(_("You can be in %(most)d clubs.") % {"most": MOST_CLUBS})
