"""One-time links to sign up: the first admin's, and those that admins hand out."""

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from movierec.users.models import Invitation, User
from movierec.users.queries import admins

MOST_OPEN = 500


def first_admin_path() -> str | None:
    """The path of the one-time link that creates the admin, or None once there is one."""
    links = Invitation.objects.filter(for_first_admin=True)
    if admins().exists():
        links.delete()
        return None
    link = links.unexpired().first() or Invitation.objects.create(for_first_admin=True)
    return link.get_absolute_url()


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.unexpired().filter(for_first_admin=False)


def invite(*, note: str = "") -> Invitation:
    if settings.SIGNUP == "closed":
        raise ValidationError(_("Sign-up is closed, so an invitation would not work."))
    if open_invitations().count() >= MOST_OPEN:
        raise ValidationError(_("There are too many open invitations. Revoke some first."))
    return Invitation.objects.create(note=note)


def revoke_invitation(*, invitation: Invitation) -> None:
    invitation.delete()


def usable_invitation(key: str) -> Invitation | None:
    invitation = Invitation.objects.unexpired().filter(key=key).first()
    if invitation and invitation.for_first_admin:
        return None if admins().exists() else invitation
    return None if settings.SIGNUP == "closed" else invitation


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Use the link up and save the user. Of two who race for it, one is refused."""
    deleted, _by_model = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise PermissionDenied
    if invitation.for_first_admin:
        Invitation.objects.filter(for_first_admin=True).delete()
        user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"] if user.pk else None)
