"""What enrichment has done, and has left to do."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Case, Count, Exists, F, Max, OuterRef, Q, QuerySet, Sum, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from movierec.catalogue.enrichment.models import (
    CATALOGUE_KINDS,
    EnrichmentJob,
    LeadImage,
    Lookup,
    Service,
)
from movierec.cinemas.queries import showing_ids
from movierec.core.jobs.models import JobState
from movierec.media.libraries.models import Copy
from movierec.movies import sources
from movierec.movies.facts import Facts
from movierec.movies.matching import lookalikes
from movierec.movies.models import ARTWORK_LIFE, FeatureKind, Movie, MovieFeature
from movierec.movies.posters import LARGEST_POSTER

ASK_AGAIN_AFTER = timedelta(days=30)  # about a film that Wikidata didn't have
REFRESH_AFTER = ARTWORK_LIFE - timedelta(days=30)
LOAD_EVERY = timedelta(days=7)
# How long after a failed load the next one starts. IMDb's has to download everything again.
RETRY_LOAD_AFTER = {"wikidata": timedelta(hours=1), "imdb": timedelta(days=1)}
# A load passes over films that were fetched this lately. Recent films' facts change sooner.
RECENT = timedelta(days=548)
RECENT_FILMS_FRESH_FOR = timedelta(days=6)
OLDER_FILMS_FRESH_FOR = timedelta(days=90)
KEPT_FOR_NEW_FILMS = 0.1  # as a share of the room for posters
NEW_FILM_FAME = 10  # A new film is shown as often as an old one with this many times its votes.


@dataclass
class CatalogueSource:
    """A service that the catalogue can be loaded from, and its latest load."""

    service: Service
    job: EnrichmentJob | None

    @property
    def name(self) -> str:
        return self.service.name

    @property
    def next_load_at(self) -> datetime | None:
        if not (self.service.weekly and self.job and self.job.finished_at):
            return None
        failed = self.job.state == JobState.FAILED
        due = self.job.finished_at + (RETRY_LOAD_AFTER[self.name] if failed else LOAD_EVERY)
        return max(due, self.service.resting_until)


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


def catalogue_sources() -> list[CatalogueSource]:
    chosen, latest = services(), latest_jobs()
    return [CatalogueSource(chosen[name], latest.get(name)) for name in CATALOGUE_KINDS]


def catalogue_summary() -> dict[str, int | None]:
    listed = Q(listed=True)
    directors = MovieFeature.objects.filter(feature__kind=FeatureKind.DIRECTOR, position=0)
    return {
        **Movie.objects.aggregate(
            films=Count("pk", filter=listed),
            with_runtime=Count("runtime", filter=listed),
            with_plot=Count("pk", filter=listed & ~Q(plot="")),
            with_director=Count("pk", filter=listed & Q(pk__in=directors.values("movie"))),
            unlisted=Count("pk", filter=~listed),
        ),
        "newest_year": Movie.objects.recommendable().latest_year(),
    }


def holds_imdb_data() -> bool:
    return Movie.objects.filter(sources__icontains=f'"{sources.IMDB}"').exists()


def first_recent_year() -> int:
    return (timezone.localdate() - RECENT).year


def fresh_items() -> set[str]:
    """The Wikidata items that a load need not fetch again yet."""
    now = timezone.now()
    older = Q(movie__year__lt=first_recent_year(), asked_at__gt=now - OLDER_FILMS_FRESH_FOR)
    fresh = Lookup.objects.filter(older | Q(asked_at__gt=now - RECENT_FILMS_FRESH_FOR))
    return set(fresh.filter(movie__wikidata_id__isnull=False).values_list("item", flat=True))


def awaiting_facts() -> QuerySet[Movie]:
    answered = Lookup.objects.filter(
        Q(movie__wikidata_id__isnull=False) | Q(asked_at__gt=timezone.now() - ASK_AGAIN_AFTER),
        movie=OuterRef("pk"),
        imdb_id=Coalesce(OuterRef("imdb_id"), 0),
    )
    return Movie.objects.filter(~Exists(answered)).order_by("listed", "-popularity", "pk")


def awaiting_artwork() -> QuerySet[Movie]:
    due = Q(tmdb_fetched_at=None) | Q(tmdb_fetched_at__lt=timezone.now() - REFRESH_AFTER)
    known = Q(imdb_id__isnull=False) | Q(tmdb_id__isnull=False)
    return Movie.objects.listed().filter(due, known).order_by("-popularity", "pk")


def poster_bytes() -> int:
    return LeadImage.objects.aggregate(total=Sum("size", default=0))["total"]


def room_for_posters() -> int:
    return settings.POSTERS_MB * 2**20 - poster_bytes()


def awaiting_posters() -> QuerySet[Movie]:
    """In the order in which members are likely to meet them, going by nothing private."""
    answered = LeadImage.objects.filter(
        Q(size__gt=0) | Q(asked_at__gt=timezone.now() - ASK_AGAIN_AFTER),
        movie=OuterRef("pk"),
        article=OuterRef("wikipedia_article"),
    )
    movies = Movie.objects.listed().filter(~Exists(answered), server_poster="")
    at_hand = Q(pk__in=showing_ids()) | Q(pk__in=Copy.objects.exclude(movie=None).values("movie"))
    recent = Q(year__gte=first_recent_year())
    if (room := room_for_posters()) < LARGEST_POSTER:
        return movies.none()
    if room < KEPT_FOR_NEW_FILMS * settings.POSTERS_MB * 2**20:
        movies = movies.filter(at_hand | recent)
    fame = F("popularity") * Case(When(recent, then=NEW_FILM_FAME), default=1)
    order = (Case(When(at_hand, then=0), default=1), fame.desc(), "pk")
    fields = ["wikipedia_article", "wikidata_id"]
    return movies.exclude(wikipedia_article="").only(*fields).order_by(*order)


def hits(job: EnrichmentJob) -> list[Hit]:
    found = {result["item"]: _stored_facts(result["facts"]) for result in job.results}
    ours = lookalikes(found)
    return [
        Hit(item, facts, next((movie for movie in ours[item] if movie.listed), None))
        for item, facts in found.items()
    ]


def _stored_facts(stored: dict[str, Any]) -> Facts:
    facts, day = Facts(**stored), stored.get("release_date")
    return replace(facts, release_date=date.fromisoformat(day) if day else None)
