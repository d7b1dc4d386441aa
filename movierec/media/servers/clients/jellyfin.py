from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from movierec.core.http import ServiceError
from movierec.media.servers.clients import values
from movierec.media.servers.clients.base import Challenge, PlaylistEntry, SignIn, TokenRefused
from movierec.media.servers.clients.mediabrowser import MediaBrowserClient, read_sign_in


class JellyfinClient(MediaBrowserClient):
    takes_code = True
    oldest_version = (10, 9)

    def headers(self) -> dict[str, str]:
        # Jellyfin 12 turns off every other header.
        return {"Authorization": f"MediaBrowser {self.credentials(Token=self.token)}"}

    def start_code(self) -> Challenge:
        def read(reply: Any) -> Challenge:
            return Challenge(values.remote_id(reply["Secret"]), values.remote_id(reply["Code"]))

        try:
            return self.request("POST", "/QuickConnect/Initiate", read)
        except TokenRefused:
            message = _("Quick Connect is turned off on this server. Use your password.")
            raise ServiceError(message) from None

    def finish_code(self, secret: str, server_id: str) -> SignIn | None:
        if not self.get("/QuickConnect/Connect", lambda r: r["Authenticated"], secret=secret):
            return None
        path = "/Users/AuthenticateWithQuickConnect"
        return self.request("POST", path, read_sign_in, json={"Secret": secret})

    def create_playlist(self, name: str, film_ids: Sequence[str]) -> str:
        body = {
            "Name": name,
            "Ids": film_ids,
            "UserId": self.user_id,
            "MediaType": "Video",
            "IsPublic": False,
        }
        return self.request("POST", "/Playlists", lambda r: values.remote_id(r["Id"]), json=body)

    def refill_playlist(
        self, playlist_id: str, old: Sequence[PlaylistEntry], film_ids: Sequence[str]
    ) -> None:
        self.send("POST", f"/Playlists/{playlist_id}", json={"Ids": film_ids})
