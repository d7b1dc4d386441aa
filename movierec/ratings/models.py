from datetime import UTC, datetime

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from movierec.movies.models import Feature, Movie

LONGEST_TAG = 100


class Rating(models.Model):
    """One person's rating of one film. There can be tens of millions, so the row is lean.

    The database doesn't check the foreign keys, which would be most of a bulk load's time.
    Instead each writer locks the person's row and then the film's, as `services.rate` does.
    """

    pk = models.CompositePrimaryKey("user_id", "movie_id")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, "ratings", db_index=False, db_constraint=False
    )
    movie = models.ForeignKey(Movie, models.CASCADE, "ratings", db_constraint=False)
    half_stars = models.PositiveSmallIntegerField()
    time = models.BigIntegerField(default=0)  # Unix seconds; 0 when unknown
    date_only = models.BooleanField(db_default=False)  # then `time` is midnight UTC of that day
    # A member gave it, and their ratings aren't public. See `tallies`.
    private = models.BooleanField(db_default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(half_stars__range=(1, 10)), name="half_a_star_to_five"
            )
        ]

    def __str__(self) -> str:
        return f"{self.stars:g} stars"

    @property
    def stars(self) -> float:
        return self.half_stars / 2

    @property
    def rated_at(self) -> datetime | None:
        return datetime.fromtimestamp(self.time, UTC) if self.time else None


class Viewing(models.Model):
    """A diary entry."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "viewings", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, "viewings")
    date = models.DateField()
    rewatch = models.BooleanField(default=False)
    # It is a rewatch only because the diary has an earlier viewing, and nobody said so.
    rewatch_inferred = models.BooleanField(db_default=False, default=False)
    # A media server dated it. The member may count a late film to the day before.
    automatic = models.BooleanField(db_default=False, default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "movie", "date"], name="one_viewing_a_day")
        ]

    def __str__(self) -> str:
        return str(self.date)

    @cached_property
    def tag_names(self) -> list[str]:
        return sorted(tag.name for tag in self.tags.all())


class ViewingTag(models.Model):
    """A member's own label on a diary entry, such as "cinema"."""

    viewing = models.ForeignKey(Viewing, models.CASCADE, "tags", db_index=False)
    name = models.CharField(max_length=LONGEST_TAG)  # in lower case

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["viewing", "name"], name="tagged_once")]

    def __str__(self) -> str:
        return self.name


class MarkKind(models.TextChoices):
    WATCHLIST = "watchlist", _("Watchlist")
    SEEN = "seen", _("Seen")
    HIDDEN = "hidden", _("Not interested")
    LIKED = "liked", _("Liked")


# The marks that say that the member has seen the film.
SEEN_MARKS = [MarkKind.SEEN, MarkKind.LIKED]


class Mark(models.Model):
    """A film that a member wants to see, has seen, isn't interested in, or has given a heart."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "marks", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, "marks")
    kind = models.CharField(max_length=9, choices=MarkKind)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "kind", "movie"], name="one_mark_of_a_kind")
        ]

    def __str__(self) -> str:
        return self.kind


class MutedFeature(models.Model):
    """A member–feature link that the member says is wrong."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "muted", db_index=False)
    feature = models.ForeignKey(Feature, models.CASCADE, "+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "feature"], name="muted_once")]

    def __str__(self) -> str:
        return str(self.feature)
