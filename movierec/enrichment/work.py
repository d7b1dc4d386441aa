"""The work of each kind of job, in steps that are each saved, so that it can stop at any time."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import date, timedelta

import httpx
from django.db.models import Exists
from django.utils import timezone
from django.utils.translation import gettext_noop

from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import JobTakenAway, Progress
from movierec.enrichment import placing, queries, tmdb, wikidata
from movierec.enrichment.client import Client
from movierec.enrichment.models import EnrichmentJob, Service
from movierec.enrichment.wikidata import Wikidata
from movierec.movies.models import Movie

BATCH = 25  # films in one query
# After this many seconds a job goes to the back of the queue, so that hours of enrichment never
# hold up a member's import.
TURN = 15.0

Kind = EnrichmentJob.Kind
# Gives the share done after each step.
Steps = Callable[[EnrichmentJob, Client], Iterator[float]]


def run(job: EnrichmentJob, progress: Progress) -> None:
    service = Service.named(job.service_name)
    source = tmdb if service.name == Service.Name.TMDB else wikidata
    stage = gettext_noop("Fetching")
    started = time.monotonic()
    progress(stage, job.progress)
    with httpx.Client(headers=source.headers(service.credential)) as http:
        for share in STEPS[job.kind](job, Client(service, http, source.INTERVAL)):
            job.save(update_fields=["next_year", "waiting", "looked_at", "found", "results"])
            progress(stage, share)
            if share < 1 and time.monotonic() - started > TURN:
                ours = EnrichmentJob.objects.filter(pk=job.pk, state=JobState.RUNNING)
                if ours.update(state=JobState.QUEUED, attempts=0):
                    jobs.start(job)
                raise JobTakenAway


def _facts(job: EnrichmentJob, client: Client) -> Iterator[float]:
    source = Wikidata(client)
    total = job.looked_at + queries.awaiting_facts().count()
    while movies := list(queries.awaiting_facts()[:BATCH]):
        items = placing.identify(source, movies)
        facts = source.facts(set(items.values()))
        for movie in movies:
            item = items.get(movie.pk, "")
            job.found += placing.describe(movie, item, facts.get(item))
        job.looked_at += len(movies)
        yield job.looked_at / max(total, job.looked_at)


def _releases(job: EnrichmentJob, client: Client) -> Iterator[float]:
    source = Wikidata(client)
    first, last = job.year_from or 0, job.year_to or 0
    job.next_year = job.next_year or first
    while job.waiting or job.next_year <= last:
        if job.waiting:
            batch = job.waiting[:BATCH]
            job.found += len(placing.add_missing(source.facts(batch)))
            job.looked_at += len(batch)
            job.waiting = job.waiting[BATCH:]
        else:
            end = min(date(job.next_year + 1, 1, 1), timezone.localdate() + timedelta(days=1))
            job.waiting = source.released(date(job.next_year, 1, 1), end)
            job.next_year += 1
        years_done = job.next_year - first - len(job.waiting) / wikidata.MOST_A_YEAR
        yield max(years_done, 0) / (last + 1 - first)


def _search(job: EnrichmentJob, client: Client) -> Iterator[float]:
    source = Wikidata(client)
    found = source.facts(source.search(job.query))
    job.results = [{"item": item, "facts": asdict(facts)} for item, facts in found.items()]
    job.found = len(found)
    yield 1


def _artwork(job: EnrichmentJob, client: Client) -> Iterator[float]:
    still_on = Exists(Service.objects.filter(name=Service.Name.TMDB, on=True))
    total = job.looked_at + queries.awaiting_artwork().count()
    while movies := list(queries.awaiting_artwork()[: 10 * BATCH]):
        for movie in movies:
            artwork = tmdb.artwork(client, movie)
            Movie.objects.filter(still_on, pk=movie.pk, imdb_id=movie.imdb_id).update(
                tmdb_poster=artwork.poster, tmdb_plot=artwork.plot, tmdb_fetched_at=timezone.now()
            )
            job.looked_at += 1
            job.found += any(artwork)
            yield job.looked_at / max(total, job.looked_at)


STEPS: dict[str, Steps] = {
    Kind.FACTS: _facts,
    Kind.RELEASES: _releases,
    Kind.SEARCH: _search,
    Kind.ARTWORK: _artwork,
}
