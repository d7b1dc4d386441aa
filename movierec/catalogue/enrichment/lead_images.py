"""Posters with no key: the lead image of each film's article on English Wikipedia."""

import time
from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from movierec.catalogue.enrichment import queries, wikipedia
from movierec.catalogue.enrichment.models import EnrichmentJob, LeadImage, Service
from movierec.core import http
from movierec.movies import posters
from movierec.movies.models import Movie
from movierec.movies.services import lock_movies

WIDTH = 250  # Wikimedia serves only a few widths, and few non-free posters are wider than this.
INTERVAL = 1.0  # seconds between images
GONE = (400, 404, 410)
SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"RIFF")


def fetch_images(job: EnrichmentJob, client: http.Client) -> Iterator[float]:
    total = job.looked_at + queries.awaiting_posters().count()
    while movies := list(queries.awaiting_posters()[: wikipedia.ARTICLES_PER_REQUEST]):
        pages = wikipedia.pages(
            client,
            [movie.wikipedia_article for movie in movies],
            "pageimages",
            piprop="thumbnail",
            pithumbsize=WIDTH,
            pilicense="any",
        )
        room = queries.room_for_posters()
        for movie in movies:
            page = pages.get(movie.wikipedia_article, {})
            ours = not movie.wikidata_id or wikipedia.is_about(page, f"Q{movie.wikidata_id}")
            url = page.get("thumbnail", {}).get("source", "") if ours else ""
            image = _download(url, client) if _is_wikimedias(url) else b""
            if (room := room - len(image)) < 0:
                break
            _keep(movie, url, image)
            job.looked_at += 1
            job.found += bool(image)
            yield min(job.looked_at / max(total, 1), 0.99)
    delete_unused()


def delete_unused() -> None:
    shown = Movie.objects.exclude(wikipedia_poster="").values_list("wikipedia_poster", flat=True)
    posters.delete_all_but(posters.WIKIPEDIA, set(shown))


def _is_wikimedias(url: str) -> bool:
    address = urlsplit(url)
    if address[:2] == urlsplit(settings.WIKIPEDIA_API_URL)[:2]:
        return True
    return address.scheme == "https" and (address.hostname or "").endswith(".wikimedia.org")


def _download(url: str, client: http.Client) -> bytes:
    """Empty if there is no such picture. Any other refusal stops the job for an hour."""
    time.sleep(INTERVAL)
    try:
        image = http.fetch(url, posters.LARGEST_POSTER, client.http.headers["User-Agent"])
    except http.ServiceError as error:
        if error.status in GONE:
            return b""
        raise
    return image if image.startswith(SIGNATURES) and len(image) <= posters.LARGEST_POSTER else b""


def _keep(movie: Movie, url: str, image: bytes) -> None:
    name = posters.name_for(posters.WIKIPEDIA, url) if image else ""
    if image:
        posters.save(name, image)
    with transaction.atomic():
        on = Service.objects.select_for_update().filter(name=Service.Name.WIKIPEDIA, on=True)
        if wanted := on.first() and lock_movies([movie.pk]):
            Movie.objects.filter(pk=movie.pk).update(wikipedia_poster=name)
            asked = {"article": movie.wikipedia_article, "asked_at": timezone.now()}
            LeadImage.objects.update_or_create(movie=movie, defaults={**asked, "size": len(image)})
    if not wanted:
        delete_unused()
