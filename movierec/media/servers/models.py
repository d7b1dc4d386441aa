from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.core.jobs.models import Job
from movierec.imports.models import Import
from movierec.media.libraries.models import Server


class Sync(Job):
    """A server's one job, which is queued again whenever its libraries or an account are due."""

    task = "movierec.media.servers.tasks.run_sync"

    server = models.OneToOneField(Server, models.CASCADE, related_name="sync")
    language = models.CharField(max_length=10)  # The admin's, for the messages that it writes.
    # These three are about the libraries. Each account has its own.
    due_at = models.DateTimeField(default=timezone.now)
    synced_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Sync of server {self.server_id}"


class Account(models.Model):
    """A member's own account on a server."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "media_accounts")
    server = models.ForeignKey(Server, models.CASCADE, "accounts")
    remote_id = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    token = models.TextField()
    expired = models.BooleanField(default=False)  # The server refused the token last time.

    wants_playlist = models.BooleanField(default=False)
    playlist_id = models.CharField(max_length=100, blank=True)  # The one that we made.

    due_at = models.DateTimeField(default=timezone.now)
    synced_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "server"], name="one_account_a_server")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_due(self) -> bool:
        return self.due_at <= timezone.now()


class LeftPlaylist(models.Model):
    """The playlist of an account that was unlinked, so that linking again makes no second one."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+")
    server = models.ForeignKey(Server, models.CASCADE, "+")
    account_remote_id = models.CharField(max_length=100)
    playlist_id = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.playlist_id


class LinkAttempt(models.Model):
    """A Quick Connect code or Plex PIN that the member has yet to approve."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+")
    server = models.ForeignKey(Server, models.CASCADE, "+")
    secret = models.TextField()  # What we ask the server about. The member never sees it.
    code = models.TextField()
    url = models.TextField(blank=True)  # Where to approve it, if not on the server itself.
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "server"], name="one_link_attempt_a_server")
        ]

    def __str__(self) -> str:
        return f"{self.user_id} on {self.server_id}"


class EventResult(models.TextChoices):
    VIEWING = "viewing", _("A viewing was logged.")
    SEEN = "seen", _("It is marked as seen.")
    UNIDENTIFIED = (
        "unidentified",
        _("It was left out: it has no IMDb or TMDB id, and we don’t know it."),
    )
    RATING = "rating", _("A rating was taken in.")
    UNSETTLED = "unsettled", _("We couldn’t tell which film it was. Settle it under Import.")
    REPEATED = "repeated", _("We had it already.")
    IGNORED = "ignored", _("It was ignored, since it was not a finished film or a rating.")
    SOMEONE_ELSE = "someone_else", _("It was ignored, since it was someone else’s.")
    WHOSE = (
        "whose",
        _("It was ignored, since we can’t tell which user is you. Give your name below."),
    )
    UNREADABLE = "unreadable", _("It couldn’t be read. Check the webhook’s settings.")
    TOO_LARGE = "too_large", _("It was refused, since it was too large.")


class Hook(models.Model):
    """A member's secret address for webhooks and Radarr. Only the secret's hash is kept."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="hook")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Jellyfin and Emby may send everyone's plays. The member gives their own name there, or picks
    # it from the ids and names of the first users whom each kind of server reported.
    viewer_name = models.CharField(max_length=200, blank=True)
    first_viewers = models.JSONField(default=dict)

    last_event_at = models.DateTimeField(null=True)
    last_result = models.CharField(max_length=12, choices=EventResult, blank=True)
    last_subject = models.CharField(max_length=320, blank=True)  # The member's own film.

    def __str__(self) -> str:
        return f"Hook of {self.user_id}"


class Delivery(models.Model):
    """A viewing or rating that has been handed to the importer, and must not be handed over again.

    It names the film as the server does, so it outlasts merges and the member's own deletions.
    """

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "deliveries")
    title = models.CharField(max_length=300)
    year = models.PositiveSmallIntegerField(null=True)
    imdb_id = models.PositiveIntegerField(null=True)
    tmdb_id = models.PositiveIntegerField(null=True)
    item = models.TextField(blank=True)  # The server's id, a slash, and its id for the file.
    half_stars = models.PositiveSmallIntegerField(null=True)  # Empty for a viewing.
    time = models.BigIntegerField()  # Unix seconds, or 0 when unknown.

    job = models.ForeignKey(Import, models.SET_NULL, "+", null=True)
    row_key = models.TextField(blank=True)  # The `ImportRow.key` of its row in that import.
    asks_for_rating = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["user", "time"],
                condition=models.Q(asks_for_rating=True),
                name="deliveries_that_ask",
            )
        ]

    def __str__(self) -> str:
        return self.title
