"""Turning outside services on and off, and starting their jobs. None of this waits for one."""

import re
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import EmailValidator, URLValidator
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.catalogue.encoding.services import request_encoding
from movierec.catalogue.enrichment import queries
from movierec.catalogue.enrichment.models import (
    LONGEST_CREDENTIAL,
    EnrichmentJob,
    LeadImage,
    Lookup,
    Service,
)
from movierec.core.files.text import tidy
from movierec.core.jobs import services as jobs
from movierec.core.jobs.broker import enqueue
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.movies.models import ARTWORK_LIFE, Movie
from movierec.movies.services import drop_artwork
from movierec.users.queries import site_is_private
from movierec.users.services import set_site_private

FIRST_YEAR = 1890
JOBS_KEPT = 50
MOST_LANGUAGES = 6
# Wikidata's codes for the languages on offer. English and Vietnamese titles always come.
TITLE_LANGUAGES = [
    *("ar", "bg", "bn", "ca", "cs", "da", "de", "el", "es", "et", "eu", "fa", "fi", "fr", "he"),
    *("hi", "hr", "hu", "id", "it", "ja", "ko", "lt", "lv", "ms", "nb", "nl", "pl", "pt", "pt-br"),
    *("ro", "ru", "sk", "sl", "sr", "sv", "ta", "te", "th", "tr", "uk", "zh", "zh-hant"),
]

Kind = EnrichmentJob.Kind
# The job that each service runs by itself while it is on, and the films that await it.
ROUTINES = {
    Service.Name.WIKIDATA.value: (Kind.FACTS, queries.awaiting_facts),
    Service.Name.TMDB.value: (Kind.ARTWORK, queries.awaiting_artwork),
    Service.Name.WIKIPEDIA.value: (Kind.POSTERS, queries.awaiting_posters),
}


@transaction.atomic
def update_catalogue(*, source: str, contact: str = "", start: bool = True) -> EnrichmentJob:
    """Load the catalogue from Wikidata or IMDb now, and from then on every week.

    Asking again while it runs gives the same job. Without `start`, the caller performs the job.
    """
    service = _turned_on(source, contact)
    service.weekly = True
    service.save()
    request_encoding()
    job = _next_load(source)
    if _start(job) if start else _save(job):
        return job
    running = EnrichmentJob.objects.filter(kind=source).latest("pk")
    if not start and running.state == JobState.RUNNING:
        raise ValidationError(_("That is under way already."))
    return running


def refuse_to_republish() -> None:
    """Keeps a site that holds IMDb's data, or Wikipedia's posters, from being made public."""
    if Service.named(Service.Name.WIKIPEDIA).on:
        raise ValidationError(_("Most of Wikipedia’s posters are non-free. Turn them off first."))
    if queries.holds_imdb_data():
        raise ValidationError(
            _("The catalogue holds IMDb’s data, whose terms forbid showing it to the public.")
        )


@transaction.atomic
def turn_on(*, name: str, credential: str = "") -> Service:
    """Without a credential it keeps the one that it has."""
    if name == Service.Name.WIKIPEDIA:
        if not site_is_private():
            raise ValidationError(_("Only a private site can show Wikipedia’s posters."))
        set_site_private(private=True)  # It stays so if MOVIEREC_PRIVATE is dropped.
        credential = credential or Service.named(Service.Name.WIKIDATA).credential
    service = _turned_on(name, credential)
    service.save()
    kind, awaiting = ROUTINES[name]
    if awaiting().exists():
        _start(EnrichmentJob(kind=kind))
    return service


@transaction.atomic
def turn_off(*, name: str) -> Service:
    """Films and their facts stay. Posters go, and so do TMDB's plots and token."""
    service = Service.named(name)
    service.on = service.weekly = False
    if name == Service.Name.TMDB:
        service.credential = ""
        drop_artwork(movies=Movie.objects.filter(tmdb_fetched_at__isnull=False))
    service.save()
    if name == Service.Name.WIKIPEDIA:
        Movie.objects.exclude(wikipedia_poster="").update(wikipedia_poster="")
        LeadImage.objects.all().delete()
        enqueue("movierec.catalogue.enrichment.tasks.delete_unused_posters", queue="jobs")
    for job in EnrichmentJob.objects.filter(state__in=UNFINISHED):
        if job.service_name == name:
            jobs.cancel(job)
    return service


@transaction.atomic
def choose_languages(*, languages: Collection[str]) -> None:
    """Have Wikidata asked for every film's titles in these too. Titles that it gave stay."""
    if len(chosen := sorted(set(languages))) > MOST_LANGUAGES:
        raise ValidationError(_("Choose up to %(count)s languages.") % {"count": MOST_LANGUAGES})
    service = Service.named(Service.Name.WIKIDATA)
    if set(chosen) - set(service.languages):
        Lookup.objects.exclude(item="").delete()
    service.languages = chosen
    service.save()


def request_job(
    *, kind: str, query: str = "", year_from: int | None = None, year_to: int | None = None
) -> EnrichmentJob:
    job = EnrichmentJob(kind=kind)
    service = Service.named(job.service_name)
    if not service.on:
        raise ValidationError(_("Turn %(service)s on first.") % {"service": service})
    if kind == Kind.RELEASES:
        this_year = timezone.localdate().year
        job.year_from, job.year_to = year_from or 0, year_to or this_year
        if not FIRST_YEAR <= job.year_from <= job.year_to <= this_year:
            message = _("Give a first and a last year, from %(first)s to %(last)s.")
            raise ValidationError(message % {"first": FIRST_YEAR, "last": this_year})
    elif kind == Kind.SEARCH:
        job.query = tidy(query)
        if not job.query:
            raise ValidationError({"query": _("Give a title or an IMDb id to search for.")})
        for earlier in EnrichmentJob.objects.filter(kind=kind, state__in=UNFINISHED):
            jobs.cancel(earlier)
    if not _start(job):
        raise ValidationError(_("That is under way already."))
    return job


def add_hit(*, job: EnrichmentJob, item: str) -> Movie:
    """Add a film that a search found, unless we have it."""
    from movierec.catalogue.enrichment.lookups import add_films

    for hit in queries.hits(job):
        if hit.item == item:
            if movie_id := hit.movie.pk if hit.movie else add_films([hit.facts]).movie_ids[0]:
                return Movie.objects.get(pk=movie_id)
            raise ValidationError(_("An admin deleted this film. Add it on the Curation page."))
    raise ValidationError({"item": _("This search didn’t find that film.")})


def keep_up() -> None:
    """Start the jobs that are due, and delete what is too old to keep."""
    services = list(Service.objects.filter(on=True))
    if not services:
        return
    now = timezone.now()
    if (expired := Movie.objects.filter(tmdb_fetched_at__lt=now - ARTWORK_LIFE)).exists():
        drop_artwork(movies=expired)
    for source in queries.catalogue_sources():
        if source.next_load_at and source.next_load_at <= now:
            _start(_next_load(source.name))
    latest = queries.latest_jobs()
    for service in services:
        if service.resting_until > now or service.name not in ROUTINES:
            continue
        # A load of the catalogue looks up members' films itself, and describes most others.
        if (load := latest.get(service.name)) and (load.unfinished or _failed_lately(load)):
            continue
        kind, awaiting = ROUTINES[service.name]
        last = latest.get(kind)
        if not (last and (last.unfinished or last.backing_off)) and awaiting().exists():
            _start(EnrichmentJob(kind=kind))
        if service.name == Service.Name.WIKIDATA:
            last = latest.get(Kind.RELEASES)
            if last and last.state == JobState.FAILED and not last.backing_off:
                _start(_continuation(last))
    finished = queries.enrichment_jobs().exclude(state__in=UNFINISHED)
    old = set(finished[JOBS_KEPT:].values_list("pk", flat=True))
    EnrichmentJob.objects.filter(pk__in=old - {job.pk for job in latest.values()}).delete()


def _turned_on(name: str, credential: str) -> Service:
    service = Service.named(name)
    service.on = True
    if name != Service.Name.IMDB:
        service.credential = tidy(credential) or service.credential
        if len(service.credential) > LONGEST_CREDENTIAL:
            raise ValidationError({"credential": _("That is too long.")})
        (_check_token if name == Service.Name.TMDB else _check_contact)(service.credential)
    return service


def _failed_lately(job: EnrichmentJob) -> bool:
    return job.state == JobState.FAILED and job.backing_off


def _continuation(job: EnrichmentJob) -> EnrichmentJob:
    kept = ["kind", "year_from", "year_to", "next_year", "next_range", "waiting"]
    kept += ["looked_at", "found", "endpoint", "batch"]
    fields: dict[str, Any] = {name: getattr(job, name) for name in kept}
    return EnrichmentJob(**fields)


def _next_load(source: str) -> EnrichmentJob:
    """A load from Wikidata goes on from where the last one stopped, if that was cut short."""
    last = EnrichmentJob.objects.filter(kind=source).order_by("pk").last()
    stopped = last and last.state in (JobState.FAILED, JobState.CANCELLED)
    if last and stopped and source == Kind.WIKIDATA and (last.waiting or last.looked_at):
        return _continuation(last)
    return EnrichmentJob(kind=source)


def _save(job: EnrichmentJob) -> bool:
    """Returns False if a job of its kind is under way."""
    try:
        with transaction.atomic():
            job.save()
    except IntegrityError:
        return False
    return True


def _start(job: EnrichmentJob) -> bool:
    if saved := _save(job):
        jobs.start(job)
    return saved


def _check_contact(contact: str) -> None:
    try:
        (URLValidator(["http", "https"]) if "://" in contact else EmailValidator())(contact)
    except ValidationError:
        message = _("Wikidata asks for an e-mail or web address at which it can reach you.")
        raise ValidationError({"credential": message}) from None


def _check_token(token: str) -> None:
    # The short "API key" would have to travel in addresses, which end up in logs.
    if not re.fullmatch(r"[\w-]+\.[\w-]+\.[\w-]+", token, re.ASCII):
        message = _("Paste TMDB’s long “API Read Access Token”, not the short API key.")
        raise ValidationError({"credential": message})
