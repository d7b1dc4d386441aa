from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from movierec.media.libraries.models import Access, Copy, Library, Server
from movierec.media.servers.models import Account, Sync
from movierec.media.servers.services.hooks import create_hook
from movierec.movies.posters import poster_path
from tests.guards.rules import ADMINS, ANYONE, MEMBERS, NOBODY, OWNER, SECRET, Url


def furnish(world):
    server = world.media_server = Server.objects.create(
        kind="jellyfin", name="Attic", remote_id="attic", address="nowhere://", token=SECRET
    )
    Sync.objects.create(server=server, state="done", language="en")
    world.media_library = Library.objects.create(server=server, remote_id="1", name="Films")
    shelf = Library.objects.create(server=server, remote_id="2", name="More", chosen=True)
    copy = Copy.objects.create(server=server, library=shelf, remote_id="1", movie=world.film)
    Access.objects.create(user=world.alice, copy=copy)
    Account.objects.create(user=world.alice, server=server, remote_id="a", name=SECRET, token="t")
    create_hook(user=world.alice, viewer_name=SECRET)
    default_storage.save(poster_path("0123456789ab"), ContentFile(b"image"))


URLS = {
    "manage_servers": Url(GET=ADMINS, POST=ADMINS),
    "server_edit": Url("media_server", GET=ADMINS, POST=ADMINS),
    "server_sync": Url("media_server", POST=ADMINS),
    "server_remove": Url("media_server", POST=ADMINS),
    "server_library": Url("media_library", POST=ADMINS),
    "server_poster": Url("0123456789ab", GET=ANYONE),
    "media_settings": Url(GET=MEMBERS, POST=MEMBERS),
    "media_hook": Url(POST=MEMBERS),
    "media_account": Url("media_server", POST=OWNER),
    "media_link": Url("media_server", POST=MEMBERS),
    "media_link_finish": Url("media_server", POST=MEMBERS),
    "media_unlink": Url("media_server", POST=MEMBERS),
    "how_was_it_dismiss": Url("film", POST=MEMBERS),
    # Being signed in counts for nothing here. tests/mediaservers tries the right secret.
    "hook": Url("wrong", GET=NOBODY),
    "hook_radarr": Url("wrong", GET=NOBODY),
    **{
        f"hook_{kind}{end}": Url("wrong", POST=NOBODY)
        for kind in ("jellyfin", "emby", "plex")
        for end in ("", "_bare")
    },
    "api:media_servers": Url(GET=ADMINS, POST=ADMINS),
    "api:media_server": Url("media_server", GET=ADMINS, PUT=ADMINS, DELETE=ADMINS),
    "api:media_server_sync": Url("media_server", POST=ADMINS),
    "api:media_library": Url("media_server", "media_library", PUT=ADMINS),
    "api:media_links": Url(GET=MEMBERS),
    "api:media_account": Url("media_server", POST=MEMBERS, PUT=OWNER, DELETE=MEMBERS),
    "api:media_account_sync": Url("media_server", POST=OWNER),
    "api:media_code": Url("media_server", POST=MEMBERS),
    "api:media_finish": Url("media_server", POST=MEMBERS),
    "api:hook": Url(GET=OWNER, POST=MEMBERS, DELETE=MEMBERS),
    "api:films_to_rate": Url(GET=MEMBERS),
    "api:film_to_rate": Url("film", DELETE=MEMBERS),
    "api:play_links": Url("film", GET=MEMBERS),
}
