"""The work of each kind of job, in steps that are each saved, so that it can stop at any time."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import date, timedelta

from django.conf import settings
from django.db.models import Exists
from django.utils import timezone
from django.utils.translation import gettext_noop

from movierec.catalogue.datasets.signals import dataset_changed
from movierec.catalogue.enrichment import lead_images, lookups, queries, tmdb, wikidata
from movierec.catalogue.enrichment.imdb import load_imdb
from movierec.catalogue.enrichment.models import CATALOGUE_KINDS, EnrichmentJob, Service
from movierec.catalogue.enrichment.wikidata import Wikidata
from movierec.core import http
from movierec.core.files.errors import FileError
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import JobFailed, JobTakenAway, Progress
from movierec.movies.models import Movie

BATCH = wikidata.FILMS_PER_QUERY
SMALLEST_BATCH = 6
WAITING = gettext_noop("Waiting, as the service has asked")
# After this many seconds a job goes to the back of the queue, so that others get a worker.
TIME_SLICE = 60.0

# Films are listed by how many Wikimedia sites cover them, one range to a query.
SITELINK_RANGES = [
    *[(50, None), (30, 49), (20, 29), (15, 19), (12, 14), (10, 11)],
    *[(8, 9), (6, 7), (4, 5), (2, 3)],
]
# Coverage takes years to grow, so new and coming films need less of it.
RECENT_SITELINKS = 3
NOTABLE_SITELINKS = 10
MOST_A_YEAR = 400

Kind = EnrichmentJob.Kind
# Gives the share done after each step.
Steps = Callable[[EnrichmentJob, http.Client], Iterator[float]]
SAVED_FIELDS = [
    *("next_year", "next_range", "waiting", "looked_at", "found", "results", "request_count"),
    *("endpoint", "batch"),
]


def run_in_background(job: EnrichmentJob, progress: Progress) -> None:
    started = time.monotonic()

    def step_aside() -> bool:
        ours = EnrichmentJob.objects.filter(pk=job.pk, state=JobState.RUNNING)
        return bool(ours.update(state=JobState.QUEUED, attempts=0))

    def report(stage: str, share: float) -> None:
        progress(stage, share)
        if job.kind in STEPS and share < 1 and time.monotonic() - started > TIME_SLICE:
            if step_aside():
                jobs.start(job)
            raise JobTakenAway

    progress(gettext_noop("Fetching"), job.progress)
    try:
        _run(job, report)
    except http.RateLimited:
        if job.kind != Kind.WIKIDATA:
            raise
        progress(WAITING, job.progress)
        step_aside()  # The sweep sends it again once it has been silent for a while.
        raise JobTakenAway from None
    if job.kind in CATALOGUE_KINDS:
        dataset_changed.send(EnrichmentJob)


def run(job: EnrichmentJob, progress: Progress) -> None:
    """For a command, which waits for as long as the service asks."""
    while True:
        try:
            return _run(job, progress)
        except http.RateLimited:
            progress(WAITING, job.progress)
            time.sleep(http.LONGEST_WAIT)


def _run(job: EnrichmentJob, progress: Progress) -> None:
    if job.kind == Kind.IMDB:
        _imdb(job, progress)
        return
    job.refresh_from_db(fields=SAVED_FIELDS)
    earlier_requests = job.request_count
    with _client(Service.named(job.service_name)) as client:
        for share in STEPS[job.kind](job, client):
            job.request_count, job.progress = earlier_requests + client.request_count, share
            job.save(update_fields=SAVED_FIELDS)
            progress(gettext_noop("Fetching"), share)


def _client(service: Service) -> http.Client:
    """A client that stops once the service is off, and shares its pauses with the other jobs."""
    row = Service.objects.filter(name=service.name)
    is_tmdb = service.name == Service.Name.TMDB

    def address(url: str) -> str:
        """Wikidata's services are limited one by one."""
        return "" if is_tmdb else url

    def wait_or_stop(url: str) -> None:
        if not (current := row.filter(on=True).first()):
            raise JobFailed(gettext_noop("The service was turned off."))
        if (wait := current.rests.get(address(url), 0) - time.time()) > http.LONGEST_WAIT:
            raise http.RateLimited
        time.sleep(max(wait, 0))

    def note_pause(url: str, seconds: float) -> None:
        rests = row.values_list("rests", flat=True).first() or {}
        until = timezone.now() + timedelta(seconds=seconds)
        row.update(rests=rests | {address(url): time.time() + seconds}, resting_until=until)

    return http.Client(
        headers=(tmdb if is_tmdb else wikidata).headers(service.credential),
        follow_redirects=not is_tmdb,
        before_request=wait_or_stop,
        on_pause=note_pause,
    )


def _imdb(job: EnrichmentJob, progress: Progress) -> None:
    try:
        joined = load_imdb(progress=progress)
    except FileError as error:
        raise JobFailed(str(error)) from None
    job.looked_at, job.found = len(joined.movie_ids), joined.added
    job.save(update_fields=SAVED_FIELDS)


def _catalogue(job: EnrichmentJob, client: http.Client) -> Iterator[float]:
    """The best-known films, and then the new ones. Those fetched lately are passed over."""
    source, wanted = Wikidata(client, job.endpoint), settings.WIKIDATA_FILMS
    while job.waiting or job.next_range <= len(SITELINK_RANGES):
        if job.waiting:
            # A member's import doesn't wait for the rest of the load.
            if brought := list(queries.awaiting_facts().filter(listed=False)[: job.batch]):
                lookups.look_up(source, brought)
            _add_waiting(job, source)
        else:
            if job.next_range < len(SITELINK_RANGES) and job.looked_at < wanted:
                items = source.best_known(*SITELINK_RANGES[job.next_range])
                items = items[: wanted - job.looked_at]
                job.next_range += 1
            else:
                dates = (date(queries.first_recent_year(), 1, 1), date(2100, 1, 1))
                items = source.best_known(RECENT_SITELINKS, dates=dates)
                job.next_range = len(SITELINK_RANGES) + 1
            fresh = queries.fresh_items()
            job.waiting = [item for item in items if item not in fresh]
            if job.next_range <= len(SITELINK_RANGES):
                job.looked_at += len(items) - len(job.waiting)
        job.endpoint = source.endpoints[0]
        yield min(job.looked_at / max(wanted, 1), 0.99)
    if not job.looked_at:
        raise JobFailed(wikidata.NO_FILMS)


def _releases(job: EnrichmentJob, client: http.Client) -> Iterator[float]:
    source = Wikidata(client)
    first, last = job.year_from or 0, job.year_to or 0
    job.next_year = job.next_year or first
    while job.waiting or job.next_year <= last:
        if job.waiting:
            _add_waiting(job, source)
        else:
            dates = (date(job.next_year, 1, 1), date(job.next_year + 1, 1, 1))
            job.waiting = source.best_known(NOTABLE_SITELINKS, dates=dates)[:MOST_A_YEAR]
            job.next_year += 1
        years_done = job.next_year - first - len(job.waiting) / MOST_A_YEAR
        yield max(years_done, 0) / (last + 1 - first)


def _add_waiting(job: EnrichmentJob, source: Wikidata) -> None:
    batch = job.waiting[: job.batch]
    try:
        found = source.facts(batch)
    except wikidata.QueryTooSlow:
        if len(batch) <= SMALLEST_BATCH:
            raise
        job.batch = len(batch) // 2
        return
    # A film without even a year has only been announced.
    job.found += lookups.add_films([facts for facts in found.values() if facts.year]).added
    job.looked_at += len(batch)
    job.waiting = job.waiting[len(batch) :]


def _facts(job: EnrichmentJob, client: http.Client) -> Iterator[float]:
    source = Wikidata(client)
    total = job.looked_at + queries.awaiting_facts().count()
    while movies := list(queries.awaiting_facts()[:BATCH]):
        job.found += lookups.look_up(source, movies)
        job.looked_at += len(movies)
        yield job.looked_at / max(total, job.looked_at)


def _search(job: EnrichmentJob, client: http.Client) -> Iterator[float]:
    found = lookups.find_films(Wikidata(client), job.query)
    job.results = [{"item": item, "facts": asdict(facts)} for item, facts in found.items()]
    job.found = len(found)
    yield 1


def _artwork(job: EnrichmentJob, client: http.Client) -> Iterator[float]:
    still_on = Exists(Service.objects.filter(name=Service.Name.TMDB, on=True))
    total = job.looked_at + queries.awaiting_artwork().count()
    while movies := list(queries.awaiting_artwork()[:BATCH]):
        for movie in movies:
            artwork = tmdb.artwork(client, movie)
            Movie.objects.filter(still_on, pk=movie.pk, imdb_id=movie.imdb_id).update(
                tmdb_poster=artwork.poster, tmdb_plot=artwork.plot, tmdb_fetched_at=timezone.now()
            )
            job.looked_at += 1
            job.found += any(artwork)
            yield job.looked_at / max(total, job.looked_at)


STEPS: dict[str, Steps] = {
    Kind.WIKIDATA: _catalogue,
    Kind.FACTS: _facts,
    Kind.RELEASES: _releases,
    Kind.SEARCH: _search,
    Kind.ARTWORK: _artwork,
    Kind.POSTERS: lead_images.fetch_images,
}
