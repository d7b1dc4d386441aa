"""What enrichment has done, and has left to do."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from movierec.enrichment.models import EnrichmentJob, Lookup, Service
from movierec.movies.facts import Facts
from movierec.movies.models import ARTWORK_LIFE, Movie
from movierec.movies.queries import lookalikes

ASK_AGAIN_AFTER = timedelta(days=30)  # about a film that Wikidata didn't have
REFRESH_AFTER = ARTWORK_LIFE - timedelta(days=30)


@dataclass
class Hit:
    """A film that a search of Wikidata found, and ours if we have it."""

    item: str
    facts: Facts
    movie: Movie | None


def services() -> dict[str, Service]:
    return {name: Service(name=name) for name in Service.Name.values} | Service.objects.in_bulk()


def enrichment_jobs() -> QuerySet[EnrichmentJob]:
    return EnrichmentJob.objects.order_by("-pk")


def latest_jobs() -> dict[str, EnrichmentJob]:
    """The last job of each kind."""
    last = EnrichmentJob.objects.values("kind").annotate(last=Max("pk")).values("last")
    return {job.kind: job for job in EnrichmentJob.objects.filter(pk__in=last)}


def awaiting_facts() -> QuerySet[Movie]:
    answered = Lookup.objects.filter(
        ~Q(item="") | Q(asked_at__gt=timezone.now() - ASK_AGAIN_AFTER),
        movie=OuterRef("pk"),
        imdb_id=Coalesce(OuterRef("imdb_id"), 0),
    )
    return Movie.objects.filter(~Exists(answered)).order_by("listed", "-rating_count", "pk")


def awaiting_artwork() -> QuerySet[Movie]:
    due = Q(tmdb_fetched_at=None) | Q(tmdb_fetched_at__lt=timezone.now() - REFRESH_AFTER)
    known = Q(imdb_id__isnull=False) | Q(tmdb_id__isnull=False)
    return Movie.objects.listed().filter(due, known).order_by("-rating_count", "pk")


def hits(job: EnrichmentJob) -> list[Hit]:
    found = {result["item"]: Facts(**result["facts"]) for result in job.results}
    ours = lookalikes(found)
    return [
        Hit(item, facts, next((movie for movie in ours[item] if movie.listed), None))
        for item, facts in found.items()
    ]
