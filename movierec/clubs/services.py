"""Running a club. Each service acts as one of its members, given by their membership."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from movierec.clubs.models import Candidate, Club, ClubInvitation, Membership, Night
from movierec.clubs.queries import audience, night_key
from movierec.movies.models import Movie, age_limit_of
from movierec.movies.queries import within_age_limit
from movierec.movies.services import lock_movie
from movierec.users.models import User

MOST_MEMBERS = 100
MOST_CLUBS = 50
MOST_INVITATIONS = 20
LONGEST_SHORTLIST = 20

CLUB_WILL_SEE = [
    gettext_lazy("Your username, whether you are here tonight, and your votes."),
    gettext_lazy("The stars that we predict you would give each suggested film."),
    gettext_lazy(
        "Whether you have seen a suggested film. Your rating of it shows only to your"
        " followers, unless your ratings are public."
    ),
    gettext_lazy("Which films are on your watchlist, when the club picks from watchlists."),
    gettext_lazy("Your age limit, if you have one, and which films your media library holds."),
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
    membership = Membership.objects.create(club=club, user=user)
    ensure_host(club_id=club.pk)
    membership.refresh_from_db()
    return membership


@transaction.atomic
def leave(*, by: Membership) -> None:
    """Leave the club. It closes when its last member leaves."""
    _lock(by)
    by.delete()
    if by.club.memberships.exists():
        ensure_host(club_id=by.club_id)
    else:
        by.club.delete()


@transaction.atomic
def ensure_host(*, club_id: int) -> None:
    """If the host has left or is suspended, pass the club to its longest-standing member."""
    _lock_club(club_id)
    memberships = Membership.objects.filter(club=club_id)
    if host := memberships.order_by("-user__is_active", "-is_host", "pk").first():
        memberships.exclude(pk=host.pk).update(is_host=False)
        memberships.filter(pk=host.pk).update(is_host=True)


@transaction.atomic
def remove_member(*, by: Membership, member: Membership) -> None:
    """Remove a member, and revoke the club's links so that they can't join again at once."""
    if member == by:
        leave(by=by)
        return
    _lock_as_host(by)
    by.club.memberships.filter(pk=member.pk).delete()
    by.club.invitations.all().delete()


@transaction.atomic
def hand_over(*, by: Membership, member: Membership) -> None:
    _lock_as_host(by)
    if by.club.memberships.filter(pk=member.pk, user__is_active=False).exists():
        raise ValidationError(_("A suspended member can’t be the host."))
    by.club.memberships.update(is_host=False)
    if not by.club.memberships.filter(pk=member.pk).update(is_host=True):
        raise ValidationError(_("They have left the club."))


@transaction.atomic
def set_present(*, by: Membership, member_ids: Collection[int]) -> None:
    """Say that exactly these members are here tonight."""
    _lock(by)
    memberships = by.club.memberships
    if not set(member_ids) <= set(memberships.values_list("pk", flat=True)):
        raise ValidationError(_("Someone you ticked is not in the club."))
    memberships.update(present=Q(pk__in=member_ids) if member_ids else False)
    _require_suitable_choice(by.club, member_ids)


@transaction.atomic
def set_attendance(*, by: Membership, member_id: int, present: bool) -> None:
    """Say whether one member is here tonight, leaving the others as they are."""
    _lock(by)
    if not by.club.memberships.filter(pk=member_id).update(present=present):
        raise ValidationError(_("They have left the club."))
    if present:
        _require_suitable_choice(by.club, [member_id])


@transaction.atomic
def shortlist(*, by: Membership, movie: Movie) -> None:
    """Put a film on the shortlist. One that was taken off tonight comes back with its votes."""
    _lock_open_night(by)
    movie = lock_movie(movie)
    others = by.club.shortlist.filter(removed=False, movie__listed=True).exclude(movie=movie)
    people = audience(by)
    _require_suitable(movie, people)
    if within_age_limit(others, *people).count() >= LONGEST_SHORTLIST:
        message = _("The shortlist holds %(most)d films. Take one off first.")
        raise ValidationError(message % {"most": LONGEST_SHORTLIST})
    Candidate.objects.update_or_create(club=by.club, movie=movie, defaults={"removed": False})


@transaction.atomic
def remove_from_shortlist(*, by: Membership, movie: Movie) -> None:
    _lock_open_night(by)
    by.club.shortlist.filter(movie=movie).update(removed=True)


@transaction.atomic
def vote(*, by: Membership, movie: Movie, on: bool) -> None:
    _lock_open_night(by)
    candidate = _candidate(by.club, lock_movie(movie))
    if on:
        candidate.voters.add(by)
    else:
        candidate.voters.remove(by)


@transaction.atomic
def close_night(*, by: Membership, movie: Movie) -> Night:
    """End the vote, with this film of the shortlist as the club's choice."""
    _lock(by)
    if already := by.club.nights.filter(current=True, movie=movie).first():
        return already
    _require_open_night(by.club)
    movie = lock_movie(movie)
    _require_suitable(movie, audience(by))
    night = by.club.nights.create(movie=_candidate(by.club, movie).movie)
    night.attendees.set(by.club.memberships.filter(present=True, user__is_active=True))
    return night


@transaction.atomic
def reopen_night(*, by: Membership) -> None:
    """Undo `close_night`. The shortlist and its votes are as they were."""
    _lock(by)
    by.club.nights.filter(current=True).delete()


@transaction.atomic
def start_new_night(*, by: Membership, ending: int | None = None) -> None:
    """Clear the shortlist and its votes. A film that was chosen joins the club's past nights.

    With `ending`, a `queries.night_key`, it does so only if that night is still tonight.
    """
    _lock(by)
    if ending is not None and night_key(by.club) not in (ending, 0):
        raise ValidationError(_("A new night has begun already, so nothing was cleared."))
    by.club.nights.filter(current=True).update(current=False)
    by.club.shortlist.all().delete()


def _candidate(club: Club, movie: Movie) -> Candidate:
    if candidate := club.shortlist.filter(movie=movie, removed=False).first():
        return candidate
    raise ValidationError(_("This film is not on the shortlist."))


def _require_suitable(movie: Movie, people: Collection[User]) -> None:
    if not Movie.objects.suitable_for(*people).filter(pk=movie.pk).exists():
        message = _("Tonight keeps to films rated for age %(age)d or younger.")
        raise ValidationError(message % {"age": age_limit_of(*people)})


def _require_suitable_choice(club: Club, member_ids: Collection[int]) -> None:
    """Nobody joins a night whose chosen film is over their age limit."""
    chosen = club.nights.filter(current=True)
    people = User.objects.filter(memberships__in=member_ids)
    if chosen.exists() and not within_age_limit(chosen, *people).exists():
        raise ValidationError(_("The chosen film is over their age limit. Reopen the vote first."))


def _lock_open_night(by: Membership) -> None:
    _lock(by)
    _require_open_night(by.club)


def _require_open_night(club: Club) -> None:
    if club.nights.filter(current=True).exists():
        raise ValidationError(_("The film is chosen. Reopen the vote, or start a new night."))


def _lock_club(club_id: int) -> None:
    list(Club.objects.select_for_update().filter(pk=club_id))


def _lock(by: Membership) -> None:
    """Lock the club, and reread this membership, which another writer may have just changed."""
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


def prepare_merge(*, duplicate: Movie, into: Movie) -> None:
    """Where either film is still on a shortlist, the one that stays is."""
    live = Candidate.objects.filter(movie=duplicate, removed=False)
    Candidate.objects.filter(movie=into, club__in=live.values("club")).update(removed=False)
