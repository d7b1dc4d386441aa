"""Linking a member's own account on a server."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from movierec.core.http import ServiceError
from movierec.core.jobs.services import JobFailed
from movierec.media.libraries.models import Access, Server
from movierec.media.servers.clients import CLIENTS, account_client
from movierec.media.servers.clients.base import MediaClient, SignIn
from movierec.media.servers.models import Account, LeftPlaylist, LinkAttempt
from movierec.media.servers.services import history
from movierec.media.servers.services.refusals import failure_as_refusal
from movierec.media.servers.sync import schedule
from movierec.ratings.services import changing_taste
from movierec.users.models import User

CODE_LIFE = timedelta(minutes=10)


@sensitive_variables()
def link_with_password(*, user: User, server: Server, username: str, password: str) -> Account:
    """The password goes to the server once, and is not kept."""
    if not CLIENTS[server.kind].takes_password:
        raise ValidationError(_("This server can’t be linked that way."))
    refused = _("The server refused that name and password.")
    with failure_as_refusal(refused), _signed_out(user, server) as client:
        return _link(user, server, client.sign_in(username, password))


def start_link(*, user: User, server: Server) -> LinkAttempt:
    """Get a Quick Connect code or a Plex PIN for the member to approve."""
    if not CLIENTS[server.kind].takes_code:
        raise ValidationError(_("This server can’t be linked that way."))
    with failure_as_refusal(), _signed_out(user, server) as client:
        challenge = client.start_code()
    fields = {**challenge._asdict(), "expires_at": timezone.now() + CODE_LIFE}
    return LinkAttempt.objects.update_or_create(user=user, server=server, defaults=fields)[0]


def finish_link(*, user: User, server: Server) -> Account | None:
    """The linked account, or None while the code awaits approval."""
    attempts = LinkAttempt.objects.filter(user=user, server=server)
    expired = ValidationError(_("The code has expired. Start again."))
    if not (attempt := attempts.filter(expires_at__gt=timezone.now()).first()):
        if not attempts.delete()[0] and (account := user.media_accounts.filter(server=server)):
            return account[0]  # Another tab has finished it.
        raise expired
    with failure_as_refusal(), _signed_out(user, server) as client:
        try:
            sign_in = client.finish_code(attempt.secret, server.remote_id)
        except ServiceError as error:
            attempts.delete()
            raise (expired if error.status == 404 else error) from None
    return _link(user, server, sign_in) if sign_in else None


def set_playlist(*, account: Account, wanted: bool) -> None:
    """A playlist that is no longer wanted stays on the server as it is."""
    account.wants_playlist = wanted
    Account.objects.filter(pk=account.pk).update(wants_playlist=wanted)
    if wanted:
        schedule.sync_account_soon(account)


def unlink(*, user: User, server: Server) -> None:
    """Forget the token, and stop counting the server's films as owned. The history stays."""
    account = user.media_accounts.filter(server=server).first()
    with changing_taste(user):
        LinkAttempt.objects.filter(user=user, server=server).delete()
        user.media_accounts.filter(server=server).delete()
        Access.objects.filter(user=user, copy__server=server).delete()
        if account and account.playlist_id:
            ids = {"account_remote_id": account.remote_id, "playlist_id": account.playlist_id}
            LeftPlaylist.objects.create(user=user, server=server, **ids)
    sign_out([account] if account else [])


def sign_out(accounts: Iterable[Account]) -> None:
    """Have one server revoke these accounts' tokens, unless it is away."""
    for account in accounts:
        try:
            with account_client(account, impatient=True) as client:
                client.sign_out()
        except JobFailed as error:
            if not getattr(error, "status", None):
                return


def forget_accounts(*, user: User) -> None:
    for account in user.media_accounts.select_related("server", "user"):
        transaction.on_commit(partial(sign_out, [account]))
    for model in (LinkAttempt, Account, Access):
        model.objects.filter(user=user).delete()


def _signed_out(user: User, server: Server) -> MediaClient:
    return account_client(Account(user=user, server=server), impatient=True)


def _link(user: User, server: Server, sign_in: SignIn) -> Account:
    with changing_taste(user):
        LinkAttempt.objects.filter(user=user, server=server).delete()
        # Another account's playlist and films are not this one's.
        other = user.media_accounts.filter(server=server).exclude(remote_id=sign_in.remote_id)
        if other.delete()[0]:
            Access.objects.filter(user=user, copy__server=server).delete()
        fields = {**sign_in._asdict(), "name": sign_in.name[:200], "expired": False, "problem": ""}
        left = LeftPlaylist.objects.filter(user=user, server=server)
        if playlist := left.filter(account_remote_id=sign_in.remote_id).last():
            fields["playlist_id"] = playlist.playlist_id
        left.delete()
        account, new = Account.objects.update_or_create(user=user, server=server, defaults=fields)
        if new:
            history.forget_undone(user=user)
        schedule.sync_account_soon(account)
    return account
