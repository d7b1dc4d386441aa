from collections.abc import Sequence

from movierec.media.servers.clients import values
from movierec.media.servers.clients.base import PlaylistEntry
from movierec.media.servers.clients.mediabrowser import MediaBrowserClient


class EmbyClient(MediaBrowserClient):
    oldest_version = (4, 8)
    # Emby leaves these out of a list unless they are asked for.
    fact_fields = (
        f"{MediaBrowserClient.fact_fields},"
        "ProductionYear,PremiereDate,OfficialRating,CommunityRating,CriticRating"
    )
    history_fields = "ProviderIds,ProductionYear,UserDataPlayCount,UserDataLastPlayedDate"

    def headers(self) -> dict[str, str]:
        token = {"X-Emby-Token": self.token} if self.token else {}
        return {"Authorization": f"Emby {self.credentials(UserId=self.user_id)}", **token}

    def url(self, path: str) -> str:
        return f"{self.address.removesuffix('/emby')}/emby{path}"

    def own_items_path(self) -> str:
        return f"/Users/{self.user_id}/Items"

    def create_playlist(self, name: str, film_ids: Sequence[str]) -> str:
        query = {"Name": name, "MediaType": "Video", **self._films(film_ids)}
        return self.request("POST", "/Playlists", lambda r: values.remote_id(r["Id"]), params=query)

    def refill_playlist(
        self, playlist_id: str, old: Sequence[PlaylistEntry], film_ids: Sequence[str]
    ) -> None:
        path = f"/Playlists/{playlist_id}/Items"
        if old:
            entries = ",".join(entry.entry_id for entry in old)
            self.send("DELETE", path, params={"EntryIds": entries})
        if film_ids:
            self.send("POST", path, params=self._films(film_ids))

    def _films(self, film_ids: Sequence[str]) -> dict[str, str]:
        return {"Ids": ",".join(film_ids), "UserId": self.user_id}
