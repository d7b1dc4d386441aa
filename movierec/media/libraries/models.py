"""What the household's media servers hold, and who may play it. `mediaservers` fills these in."""

from urllib.parse import quote, urlencode

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from movierec.movies.models import Movie


class ServerKind(models.TextChoices):
    JELLYFIN = "jellyfin", "Jellyfin"
    EMBY = "emby", "Emby"
    PLEX = "plex", "Plex"


class Server(models.Model):
    kind = models.CharField(_("Kind"), max_length=8, choices=ServerKind)
    name = models.CharField(_("Name"), max_length=200)
    remote_id = models.CharField(max_length=100, unique=True)  # The id that it gives itself.
    address = models.CharField(_("Address"), max_length=300)
    public_address = models.CharField(_("Address for Play links"), max_length=300, blank=True)
    token = models.TextField()

    def __str__(self) -> str:
        return self.name


class Library(models.Model):
    """One of a server's film libraries. Only those that an admin has chosen are read."""

    server = models.ForeignKey(Server, models.CASCADE, "libraries")
    remote_id = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    folders = models.JSONField(default=list)  # Jellyfin gives a renamed library a new id.
    chosen = models.BooleanField(default=False)
    missing = models.BooleanField(default=False)  # The server no longer lists it.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["server", "remote_id"], name="a_library_once_a_server")
        ]

    def __str__(self) -> str:
        return self.name


class Copy(models.Model):
    """A film as one server holds it. `movie` is empty if the catalogue leaves it out."""

    server = models.ForeignKey(Server, models.CASCADE, "copies", db_index=False)
    library = models.ForeignKey(Library, models.CASCADE, "copies")
    remote_id = models.CharField(max_length=100)
    movie = models.ForeignKey(Movie, models.SET_NULL, "copies", null=True)
    # The server knows no IMDb or TMDB id for it, so it may be a home video.
    unidentified = models.BooleanField(default=False)
    poster = models.CharField(max_length=200, blank=True)  # The server's name for the image.
    digest = models.CharField(max_length=32)  # Of its facts, so that a sync can tell what changed.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["server", "remote_id"], name="a_copy_once_a_server")
        ]

    def __str__(self) -> str:
        return self.remote_id

    @property
    def play_url(self) -> str:
        """The film's page in the server's own web app."""
        server = self.server
        base = server.public_address or server.address
        if server.kind == ServerKind.PLEX:
            app = (
                f"{base}/web/index.html"
                if server.public_address
                else "https://app.plex.tv/desktop/"
            )
            query = urlencode({"key": f"/library/metadata/{self.remote_id}"})
            return f"{app}#!/server/{quote(server.remote_id)}/details?{query}"
        page = "#!/item" if server.kind == ServerKind.EMBY else "#/details"
        query = urlencode({"id": self.remote_id, "serverId": server.remote_id})
        return f"{base}/web/index.html{page}?{query}"


class Access(models.Model):
    """The member's account on the server may play this copy."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    copy = models.ForeignKey(Copy, models.CASCADE, "access")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "copy"], name="access_once_a_copy")]

    def __str__(self) -> str:
        return f"{self.user_id}: {self.copy_id}"
