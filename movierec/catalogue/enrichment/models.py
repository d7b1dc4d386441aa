from __future__ import annotations

from datetime import timedelta

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.core.jobs.models import UNFINISHED, Job
from movierec.movies.models import Movie

LONGEST_CREDENTIAL = 500


class Service(models.Model):
    """An admin's choices for an outside service. Without a row, it is off."""

    class Name(models.TextChoices):
        WIKIDATA = "wikidata", "Wikidata"
        TMDB = "tmdb", "TMDB"
        IMDB = "imdb", "IMDb"
        WIKIPEDIA = "wikipedia", "Wikipedia"

    name = models.CharField(max_length=9, choices=Name, primary_key=True)
    on = models.BooleanField(default=False)
    # Whether the catalogue is loaded from it every week.
    weekly = models.BooleanField(default=False)
    # Wikimedia wants to know whom to contact, and TMDB wants a token.
    credential = models.CharField(max_length=LONGEST_CREDENTIAL, blank=True)
    languages = models.JSONField(default=list)  # in which Wikidata is asked for titles too
    # Until when each of its addresses wants to be left alone, in Unix time, and the latest such.
    rests = models.JSONField(default=dict)
    resting_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_name_display()

    @classmethod
    def named(cls, name: str) -> Service:
        return cls.objects.filter(name=name).first() or cls(name=name)


class Lookup(models.Model):
    """That Wikidata was asked about a film, and what it knows the film as."""

    describes_film = True

    movie = models.OneToOneField(Movie, models.CASCADE, primary_key=True, related_name="lookup")
    item = models.CharField(max_length=20, blank=True)  # such as Q103569; empty if not found
    imdb_id = models.PositiveIntegerField(default=0)  # the film's then; with another, ask again
    asked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.item


class LeadImage(models.Model):
    """That Wikipedia was asked for a film's poster."""

    describes_film = True

    movie = models.OneToOneField(Movie, models.CASCADE, primary_key=True, related_name="+")
    article = models.TextField()  # the film's then; with another, ask again
    size = models.PositiveIntegerField()  # in bytes, and 0 if it had none
    asked_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.article


class EnrichmentJob(Job):
    class Kind(models.TextChoices):
        WIKIDATA = "wikidata", _("Catalogue from Wikidata")
        IMDB = "imdb", _("Catalogue from IMDb")
        FACTS = "facts", _("Facts from Wikidata")
        RELEASES = "releases", _("Notable releases")
        SEARCH = "search", _("Search on Wikidata")
        ARTWORK = "artwork", _("Posters and plots from TMDB")
        POSTERS = "posters", _("Posters from Wikipedia")

    task = "movierec.catalogue.enrichment.tasks.run"
    retry_after = timedelta(hours=1)

    kind = models.CharField(max_length=8, choices=Kind)
    query = models.CharField(max_length=200, blank=True)
    year_from = models.PositiveSmallIntegerField(null=True, blank=True)
    year_to = models.PositiveSmallIntegerField(null=True, blank=True)

    # Where it has got to, saved after each step so that any worker can go on from there.
    next_year = models.PositiveSmallIntegerField(null=True, blank=True)
    next_range = models.PositiveSmallIntegerField(default=0)  # in `work.SITELINK_RANGES`
    waiting = models.JSONField(default=list)  # Wikidata items that are yet to be fetched
    batch = models.PositiveSmallIntegerField(default=100)  # how many of those a query can take
    endpoint = models.TextField(blank=True)  # the query service that last answered
    looked_at = models.PositiveIntegerField(default=0)
    found = models.PositiveIntegerField(default=0)
    request_count = models.PositiveIntegerField(default=0)
    # What a search found: each item with its facts.
    results = models.JSONField(default=list, encoder=DjangoJSONEncoder)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind"],
                condition=models.Q(state__in=UNFINISHED),
                name="one_enrichment_job_of_a_kind",
            )
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def service_name(self) -> str:
        others = {
            self.Kind.ARTWORK.value: Service.Name.TMDB,
            self.Kind.POSTERS.value: Service.Name.WIKIPEDIA,
            self.Kind.IMDB.value: Service.Name.IMDB,
        }
        return others.get(self.kind, Service.Name.WIKIDATA)


# The jobs that load a whole catalogue. Each has the name of its service.
CATALOGUE_KINDS = [EnrichmentJob.Kind.WIKIDATA.value, EnrichmentJob.Kind.IMDB.value]
# The services that an admin turns on with a credential.
SWITCHED_SERVICES = [
    Service.Name.WIKIDATA.value,
    Service.Name.WIKIPEDIA.value,
    Service.Name.TMDB.value,
]
