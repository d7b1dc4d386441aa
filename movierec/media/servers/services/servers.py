"""What admins do with servers."""

import re
from collections.abc import Iterable

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from movierec.core.jobs.broker import enqueue
from movierec.core.jobs.models import JobState
from movierec.media.libraries.models import Library, Server
from movierec.media.servers.clients import server_client
from movierec.media.servers.clients.base import RemoteLibrary, ServerIdentity
from movierec.media.servers.models import Sync
from movierec.media.servers.services.accounts import sign_out
from movierec.media.servers.services.refusals import failure_as_refusal
from movierec.media.servers.sync import libraries, posters, schedule

# A host, a port and a base path. A pasted address may go on into the server's web app.
_ADDRESS = re.compile(
    r"(?P<address>https?://(?:[\w-]{1,63}(?:\.[\w-]{1,63})*|\[[0-9a-f:]+\])"
    r"(?::(?P<port>[0-9]{1,5}))?(?:/[\w.~-]+)*?)(?:/web(?:[/#].*)?|/*)",
    re.IGNORECASE | re.ASCII,
)
_TOKEN = re.compile(r"[\w.~+/=-]+", re.ASCII)


def add_server(*, kind: str, address: str, token: str, public_address: str = "") -> Server:
    """Connect it and list its libraries. None of them is read until it is chosen."""
    server = Server(kind=kind)
    identity, found = _try_settings(server, address, token, public_address)
    with transaction.atomic():
        fields = ["kind", "name", "address", "public_address", "token"]
        server, added = Server.objects.get_or_create(
            remote_id=identity.remote_id, defaults={name: getattr(server, name) for name in fields}
        )
        if not added:
            raise ValidationError(_("That server is connected already."))
        language = get_language() or settings.LANGUAGE_CODE
        Sync.objects.create(server=server, state=JobState.DONE, language=language)
        libraries.update_libraries(server, found)
    return server


def change_server(
    *, server: Server, address: str, token: str = "", public_address: str = ""
) -> Server:
    """A new address needs the token again, so that the stored one is never sent elsewhere."""
    if not token and _clean_address(address) != server.address:
        raise ValidationError(_("To change the address, enter the key or token again."))
    identity, _found = _try_settings(server, address, token or server.token, public_address)
    if identity.remote_id != server.remote_id:
        raise ValidationError(_("A different server answers there. Add it as a new one."))
    server.save(update_fields=["name", "address", "public_address", "token"])
    schedule.sync_server_soon(server)
    return server


def choose_library(*, library: Library, chosen: bool) -> None:
    """The films of a library that is no longer chosen stay in the catalogue."""
    library.chosen = chosen
    Library.objects.filter(pk=library.pk).update(chosen=chosen)
    if not chosen:
        _drop_copies(library.server, library.copies.values_list("pk", flat=True))
    schedule.sync_server_soon(library.server)


def remove_server(*, server: Server) -> None:
    """Sign its members out, and forget it. Films, ratings and viewings stay."""
    sign_out(server.accounts.all())
    _drop_copies(server, server.copies.values_list("pk", flat=True))
    Server.objects.filter(pk=server.pk).delete()


def _drop_copies(server: Server, copy_ids: Iterable[int]) -> None:
    libraries.drop_copies(server, list(copy_ids))
    posters.assign_posters()
    enqueue("movierec.media.servers.tasks.delete_unused_posters", queue="jobs")


def _try_settings(
    server: Server, address: str, token: str, public_address: str
) -> tuple[ServerIdentity, list[RemoteLibrary]]:
    """Put the settings on the server, unsaved, and ask it who it is and what it has."""
    server.address = _clean_address(address)
    server.public_address = public_address and _clean_address(public_address)
    server.token = token
    refused = _("The server refused that key or token.")
    if not _TOKEN.fullmatch(token):
        raise ValidationError(_("A key or token has no spaces or accents. Copy it again."))
    with failure_as_refusal(refused), server_client(server, impatient=True) as client:
        identity, found = client.identity(), client.libraries()
    server.name = identity.name[:200] or server.get_kind_display()
    return identity, found


def _clean_address(address: str) -> str:
    if not (match := _ADDRESS.fullmatch(address)) or int(match["port"] or 0) >= 2**16:
        raise ValidationError(_("An address looks like http://192.168.1.10:8096."))
    return match["address"]
