from __future__ import annotations

from collections.abc import Collection
from datetime import date, timedelta
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Cast, Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from movierec.core.sql import ids_in
from movierec.movies.countries import country_label, language_label
from movierec.movies.facts import LIMITS, LONGEST_NAME, LONGEST_TITLE, imdb_const
from movierec.movies.genres import GENRES
from movierec.movies.indexing import LONGEST_WORD
from movierec.movies.sources import COUNTING_VOTES, WIKIDATA
from movierec.movies.titles import LONGEST_KEY

POSTER_HOST = "https://image.tmdb.org"
ARTWORK_LIFE = timedelta(days=180)  # TMDB's terms allow a cache of six months

VOTES_A_RATING = 5000  # A rating on this site makes a film as well known as this many votes.
# A mean is pulled towards these stars, as if by this many more ratings or outside votes.
PRIOR_STARS = 3.0
PRIOR_RATINGS = 20
PRIOR_VOTES = 5000
ASSUMED_VOTES = 1000  # For an outside rating that comes without a count.

# What a film's card or line in a list shows. Reading the other columns would double a page's work.
CARD_FIELDS = (
    *("title", "year", "runtime", "genres", "search_text", "listed", "imdb_id"),
    *("rating_count", "rating_mean", "tmdb_poster", "tmdb_fetched_at"),
    *("server_poster", "wikipedia_poster"),
)


class KeyField(models.CharField):
    """Text that sorts by code point on every database, so that a prefix is a range of an index."""

    def db_parameters(self, connection: Any) -> Any:
        collation = "C" if connection.vendor == "postgresql" else None
        return {**super().db_parameters(connection), "collation": collation}


def optional(fact: str, *, dates: bool = False) -> dict[str, Any]:
    """The options of a fact's column, by which every form and the API hold it to its limit."""
    limit = LIMITS[fact]
    if not isinstance(limit, range):
        return {"blank": True, "max_length": limit}
    lowest = MinValueValidator(date(limit[0], 1, 1) if dates else limit[0])
    highest = MaxValueValidator(date(limit[-1], 12, 31) if dates else limit[-1])
    return {"blank": True, "null": True, "validators": [lowest, highest]}


def year_or(unknown: int) -> models.Func:
    # Spelled out, since SQLite doesn't match an index on an expression that has a parameter.
    template = f"COALESCE(%(expressions)s, {unknown})"
    return models.Func("year", template=template, output_field=models.IntegerField())


def _acclaim() -> models.Case:
    """The outside rating, damped where few voted, which the ratings here then outweigh."""
    votes = Cast(Coalesce("votes", ASSUMED_VOTES), models.FloatField())
    outside = Coalesce("outside_rating", 2 * PRIOR_STARS) / 2
    prior = (outside * votes + PRIOR_STARS * PRIOR_VOTES) / (votes + PRIOR_VOTES)
    count = Cast("rating_count", models.FloatField())
    both = (models.F("rating_mean") * count + prior * PRIOR_RATINGS) / (count + PRIOR_RATINGS)
    return models.Case(
        models.When(rating_mean__isnull=False, then=both),
        models.When(outside_rating__isnull=False, then=prior),
        default=0.0,
        output_field=models.FloatField(),
    )


def genre_label(name: str) -> str:
    return gettext(name) if name in GENRES else name


class FeatureKind(models.TextChoices):
    GENRE = "genre", _("Genre")
    DIRECTOR = "director", _("Director")
    WRITER = "writer", _("Writer")
    CAST = "cast", _("Cast")
    KEYWORD = "keyword", _("Keyword")
    DECADE = "decade", _("Decade")
    COUNTRY = "country", _("Country")
    LANGUAGE = "language", _("Language")
    STUDIO = "studio", _("Studio")
    SERIES = "series", _("Film series")
    SETTING = "setting", _("Setting")


PEOPLE = [FeatureKind.DIRECTOR, FeatureKind.WRITER, FeatureKind.CAST]


def feature_label(kind: str, name: str) -> str:
    """A feature's name in the reader's language."""
    if kind == FeatureKind.DECADE:
        return gettext("%(decade)ss") % {"decade": name.removesuffix("s")}
    if kind in (FeatureKind.COUNTRY, FeatureKind.SETTING):
        return country_label(name)
    if kind == FeatureKind.LANGUAGE:
        return language_label(name)
    return genre_label(name) if kind == FeatureKind.GENRE else name


class Feature(models.Model):
    kind = models.CharField(_("Kind"), max_length=10, choices=FeatureKind)
    name = models.CharField(_("Name"), max_length=LONGEST_NAME)
    # Of listed films.
    film_count = models.PositiveIntegerField(_("Films"), default=0, editable=False)
    search_text = models.TextField(blank=True, editable=False)  # for people only

    class Meta:
        verbose_name = _("feature")
        verbose_name_plural = _("features")
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="one_feature_a_name")]
        indexes = [models.Index(fields=["-film_count", "id"], name="features_by_films")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("feature", args=[self.pk])

    @property
    def label(self) -> str:
        return feature_label(self.kind, self.name)


def age_limit_of(*users: AbstractBaseUser | AnonymousUser) -> int | None:
    """The lowest age limit that any of these people has."""
    limits = (getattr(user, "age_limit", None) for user in users)
    return min((limit for limit in limits if limit is not None), default=None)


class MovieQuerySet(models.QuerySet["Movie"]):
    def with_ids(self, ids: Collection[int]) -> MovieQuerySet:
        """Like `pk__in`, but for more ids than SQLite takes as parameters."""
        return self.filter(pk__in=ids_in(ids))

    def listed(self) -> MovieQuerySet:
        return self.filter(listed=True)

    def released(self) -> MovieQuerySet:
        """The films that are out by today, going by their date or else by their year."""
        today = timezone.localdate()
        # Wikidata dates many coming films by their year alone, so there it takes reviews to show
        # that one of this year is out.
        announced = Q(year=today.year, main_source=WIKIDATA, outside_rating=None)
        by_year = Q(year=None) | Q(~announced, year__lte=today.year)
        return self.filter(Q(release_date__lte=today) | Q(by_year, release_date=None))

    def recommendable(self) -> MovieQuerySet:
        """The listed films that are out by now. A series is not a film."""
        return self.released().filter(listed=True, is_series=False)

    def count_ratings(self) -> int:
        """All their ratings, the private ones too."""
        total = models.Sum(models.F("rating_count") + models.F("uncounted_ratings"), default=0)
        return self.aggregate(total=total)["total"]

    def latest_year(self) -> int | None:
        """The highest year of any of these films. Unlike `Max`, this order has an index."""
        return self.order_by(year_or(0).desc(), "pk").values_list("year", flat=True).first()

    def suitable_for(self, *users: AbstractBaseUser | AnonymousUser) -> MovieQuerySet:
        """The films within everyone's age limit. Under a limit, an unknown age rating fails."""
        limit = age_limit_of(*users)
        return self if limit is None else self.filter(minimum_age__lte=limit)

    def visible_to(
        self, user: AbstractBaseUser | AnonymousUser, *, unlisted: bool = True
    ) -> MovieQuerySet:
        """The one rule for what someone may see.

        That is the listed films within their age limit and, unless `unlisted` is off, the unlisted
        ones that they brought. An admin with no age limit sees all.
        """
        if not (unlisted and user.is_authenticated):
            return self.listed().suitable_for(user)
        limit = age_limit_of(user)
        if limit is None and getattr(user, "is_staff", False):
            return self
        brought = Movie.brought_by.through.objects.filter(user_id=user.pk).values("movie_id")
        if limit is None:
            return self.filter(Q(listed=True) | Q(pk__in=brought))
        return self.filter(Q(listed=True, minimum_age__lte=limit) | Q(listed=False, pk__in=brought))


class Movie(models.Model):
    title = models.CharField(_("Title"), max_length=LONGEST_TITLE)
    year = models.PositiveSmallIntegerField(_("Year"), **optional("year"))
    runtime = models.PositiveSmallIntegerField(
        _("Runtime"), help_text=_("In minutes"), **optional("runtime")
    )
    plot = models.TextField(_("Plot"), **optional("plot"))
    imdb_id = models.PositiveIntegerField(_("IMDb id"), db_index=True, **optional("imdb_id"))
    tmdb_id = models.PositiveIntegerField(_("TMDB id"), db_index=True, **optional("tmdb_id"))
    wikidata_id = models.PositiveIntegerField(
        _("Wikidata id"), db_index=True, **optional("wikidata_id")
    )
    wikipedia_article = models.CharField(_("Wikipedia article"), **optional("wikipedia_article"))
    release_date = models.DateField(_("Release date"), **optional("release_date", dates=True))
    minimum_age = models.PositiveSmallIntegerField(_("Minimum age"), **optional("minimum_age"))
    is_series = models.BooleanField(_("Series"), default=False)
    features = models.ManyToManyField(Feature, through="MovieFeature", related_name="movies")
    # The names of its genre features again, so that a grid of films takes one query.
    genres = models.JSONField(default=list, editable=False)
    sort_key = KeyField(max_length=LONGEST_KEY, blank=True, editable=False)
    search_text = models.TextField(blank=True, editable=False)

    # `facts.Facts` explains these.
    votes = models.PositiveIntegerField(null=True, editable=False)
    outside_rating = models.FloatField(null=True, editable=False)
    sources = models.JSONField(default=list, editable=False)
    main_source = models.CharField(max_length=20, blank=True, editable=False)
    votes_source = models.CharField(max_length=20, blank=True, editable=False)
    rating_source = models.CharField(max_length=20, blank=True, editable=False)
    filled = models.JSONField(default=list, editable=False)
    corrected = models.JSONField(default=list, editable=False)
    # The digest of what a source last said of it, until anything else changes it. A load that
    # says the same again passes over the film.
    source_digest = models.BigIntegerField(null=True, editable=False, db_index=True)

    # From TMDB, for display only: its terms forbid feeding them to a model.
    tmdb_poster = models.CharField(max_length=100, blank=True, editable=False)
    tmdb_plot = models.TextField(blank=True, editable=False)
    tmdb_fetched_at = models.DateTimeField(null=True, editable=False)
    # Changes with a media server's image of the film, and is empty if no server has one.
    server_poster = models.CharField(
        max_length=12, blank=True, default="", db_default="", editable=False
    )
    # The same for its article's lead image. Both are names in `posters`.
    wikipedia_poster = models.CharField(
        max_length=13, blank=True, default="", db_default="", editable=False
    )

    # A film that came with a member's import shows only to those who brought it, and stays out
    # of the model, until it is confirmed.
    listed = models.BooleanField(_("Listed"), default=True)
    brought_by = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+", editable=False)
    dismissed = models.BooleanField(default=False, editable=False)  # An admin left it unlisted.

    # Kept by `ratings.tallies`. The first two count private ratings too, and are never shown.
    tally = models.JSONField(default=list, editable=False)
    uncounted_ratings = models.PositiveIntegerField(default=0, editable=False)
    rating_count = models.PositiveIntegerField(_("Ratings"), default=0, editable=False)
    rating_mean = models.FloatField(null=True, editable=False)
    histogram = models.JSONField(default=list, editable=False)  # counts of 0.5, 1, … 5 stars

    # How well known it is, in votes, with the outside world and this site on one footing.
    popularity = models.GeneratedField(
        expression=Cast("rating_count", models.BigIntegerField()) * VOTES_A_RATING
        + Coalesce("votes", 0),
        output_field=models.BigIntegerField(),
        db_persist=True,
    )
    # How well liked it is, in stars, on the same footing. It is 0 where nothing is known.
    acclaim = models.GeneratedField(
        expression=_acclaim(), output_field=models.FloatField(), db_persist=True
    )

    added_at = models.DateTimeField(default=timezone.now, editable=False)
    # When its facts or its listing last changed.
    changed_at = models.DateTimeField(default=timezone.now, editable=False, db_index=True)

    objects = MovieQuerySet.as_manager()

    class Meta:
        verbose_name = _("film")
        verbose_name_plural = _("films")
        indexes = [
            models.Index(fields=["-rating_count", "-popularity", "id"], name="movies_most_rated"),
            models.Index(fields=["-popularity", "id"], name="movies_by_popularity"),
            models.Index(fields=["-acclaim", "id"], name="movies_by_acclaim"),
            models.Index(fields=["sort_key", "id"], name="movies_by_title"),
            models.Index(year_or(0).desc(), "id", name="movies_newest_first"),
            models.Index(year_or(9999).asc(), "id", name="movies_oldest_first"),
            # Counting reads this instead of the rows, which plots make wide.
            models.Index(fields=["listed", "year"], name="movies_to_count"),
            models.Index(fields=["id"], condition=Q(listed=False), name="unlisted_movies"),
        ]

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def get_absolute_url(self) -> str:
        return reverse("movie", args=[self.pk])

    @property
    def genre_labels(self) -> list[str]:
        return [genre_label(name) for name in self.genres]

    @property
    def is_released(self) -> bool:
        long_out = not self.release_date and (self.year or 0) < timezone.localdate().year
        return long_out or Movie.objects.released().filter(pk=self.pk).exists()

    @property
    def counted_votes(self) -> int | None:
        """The votes behind the outside rating, unless they are only an estimate of its fame."""
        return self.votes if self.rating_source == self.votes_source in COUNTING_VOTES else None

    @property
    def tmdb_url(self) -> str:
        known = self.tmdb_id and not self.is_series
        return f"https://www.themoviedb.org/movie/{self.tmdb_id}" if known else ""

    @property
    def imdb_url(self) -> str:
        return f"https://www.imdb.com/title/{imdb_const(self.imdb_id)}/" if self.imdb_id else ""

    @property
    def wikidata_url(self) -> str:
        return f"https://www.wikidata.org/wiki/Q{self.wikidata_id}" if self.wikidata_id else ""

    @property
    def wikipedia_url(self) -> str:
        article = quote(self.wikipedia_article.replace(" ", "_"))
        return f"https://en.wikipedia.org/wiki/{article}" if article else ""

    @property
    def poster_url(self) -> str:
        """TMDB's poster, or "". Whoever shows it credits TMDB."""
        fresh = self.tmdb_poster and self._artwork_is_fresh()
        return f"{POSTER_HOST}/t/p/w500{self.tmdb_poster}" if fresh else ""

    @property
    def stored_poster(self) -> str:
        return self.server_poster or self.wikipedia_poster

    @property
    def borrowed_plot(self) -> str:
        """TMDB's plot, or "". Whoever shows it credits TMDB."""
        return self.tmdb_plot if self._artwork_is_fresh() else ""

    def _artwork_is_fresh(self) -> bool:
        fetched_at = self.tmdb_fetched_at
        return fetched_at is not None and timezone.now() - fetched_at < ARTWORK_LIFE


class CatalogueVersion(models.Model):
    """One row, whose number grows with every change to the catalogue."""

    number = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.number)


class MergedMovie(models.Model):
    """The id of a film that was merged away, and the film that took its place."""

    describes_film = True

    id = models.PositiveIntegerField(primary_key=True)
    movie = models.ForeignKey(Movie, models.CASCADE, "+")

    def __str__(self) -> str:
        return f"{self.pk} is now {self.movie_id}"


class RemovedMovie(models.Model):
    """A film that was deleted or merged away, so that no source adds it again."""

    imdb_id = models.PositiveIntegerField(null=True)
    wikidata_id = models.PositiveIntegerField(null=True)
    # Only of a deleted film. The title of a merged one leads to the film that took its place.
    title_key = models.CharField(max_length=LONGEST_KEY, blank=True)
    year = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.imdb_id} {self.wikidata_id}"


class Title(models.Model):
    """Each name that a film goes by, its main one included."""

    describes_film = True

    movie = models.ForeignKey(Movie, models.CASCADE, "titles")
    text = models.CharField(max_length=LONGEST_TITLE)
    key = KeyField(max_length=LONGEST_KEY)  # see `titles.title_key`
    main = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["key", "movie"], name="titles_by_key")]

    def __str__(self) -> str:
        return self.text


class MovieFeature(models.Model):
    describes_film = True

    movie = models.ForeignKey(Movie, models.CASCADE, db_index=False)
    feature = models.ForeignKey(Feature, models.CASCADE, db_index=False)
    position = models.PositiveSmallIntegerField(default=0)  # billing order within its kind

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["movie", "feature"], name="a_feature_once_a_movie")
        ]
        indexes = [models.Index(fields=["feature", "movie"], name="movies_of_a_feature")]

    def __str__(self) -> str:
        return f"{self.movie_id}: {self.feature_id}"


class MovieWord(models.Model):
    """A word of one of a film's titles, for search."""

    describes_film = True

    pk = models.CompositePrimaryKey("word", "movie_id")
    word = KeyField(max_length=LONGEST_WORD)
    movie = models.ForeignKey(Movie, models.CASCADE, "+", db_constraint=False)

    def __str__(self) -> str:
        return self.word


class PersonWord(models.Model):
    """A word of a person's name, for search."""

    pk = models.CompositePrimaryKey("word", "feature_id")
    word = KeyField(max_length=LONGEST_WORD)
    feature = models.ForeignKey(Feature, models.CASCADE, "+", db_constraint=False, db_index=False)

    def __str__(self) -> str:
        return self.word
