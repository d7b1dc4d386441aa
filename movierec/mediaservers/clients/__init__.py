"""A client for each kind of server."""

from django.utils.crypto import salted_hmac

from movierec.libraries.models import Server, ServerKind
from movierec.mediaservers.clients.base import MediaClient
from movierec.mediaservers.clients.emby import EmbyClient
from movierec.mediaservers.clients.jellyfin import JellyfinClient
from movierec.mediaservers.clients.plex import PlexClient
from movierec.mediaservers.models import Account

CLIENTS: dict[str, type[MediaClient]] = {
    ServerKind.JELLYFIN: JellyfinClient,
    ServerKind.EMBY: EmbyClient,
    ServerKind.PLEX: PlexClient,
}


def server_client(server: Server, *, impatient: bool = False) -> MediaClient:
    """A client with the admin's token."""
    return CLIENTS[server.kind](
        server.address, token=server.token, device_id=_device_id("site"), impatient=impatient
    )


def account_client(account: Account, *, impatient: bool = False) -> MediaClient:
    """A client with the member's token. For signing in, pass an account that has none yet."""
    return CLIENTS[account.server.kind](
        account.server.address,
        token=account.token,
        device_id=_device_id(account.user_id),
        user_id=account.remote_id,
        impatient=impatient,
    )


def _device_id(owner: object) -> str:
    """Signing in revokes a device's earlier token, so each member is a device of their own."""
    return salted_hmac("media server device", str(owner), algorithm="sha256").hexdigest()[:32]
