"""A client for each kind of server."""

from django.utils.crypto import salted_hmac

from movierec.media.libraries.models import Server, ServerKind
from movierec.media.servers.clients.base import MediaClient
from movierec.media.servers.clients.emby import EmbyClient
from movierec.media.servers.clients.jellyfin import JellyfinClient
from movierec.media.servers.clients.plex import PlexClient
from movierec.media.servers.models import Account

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
