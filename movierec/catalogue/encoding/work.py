"""Encoding the films whose text is new or has changed."""

import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from movierec.catalogue.datasets.signals import dataset_changed
from movierec.catalogue.encoding import loading
from movierec.catalogue.encoding.models import Encoding, PlotVector
from movierec.core.bulk import batches
from movierec.core.encoder import as_int8, film_text
from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import Progress
from movierec.movies.models import FeatureKind, Movie, MovieFeature
from movierec.movies.queries import catalogue_version
from movierec.movies.services import lock_movies

BATCH = 100
WORTH_TRAINING = 100  # films


def run(job: Encoding, progress: Progress) -> None:
    version = catalogue_version()
    if encode_films(progress) >= WORTH_TRAINING and version == catalogue_version():
        dataset_changed.send(Encoding)


def encode_films(progress: Progress, threads: int = 1) -> int:
    """Returns how many it encoded. Raises JobFailed."""
    loading.download()
    version, known = catalogue_version(), dict(PlotVector.objects.values_list("pk", "digest"))
    if due := [(pk, text) for pk, text in _texts().items() if known.get(pk) != _digest(text)]:
        _encode(due, progress, threads)
    ended = {"catalogue_version": version, "state": JobState.DONE, "finished_at": timezone.now()}
    if not Encoding.objects.update(catalogue_version=version):
        Encoding.objects.get_or_create(slot=True, defaults=ended)
    return len(due)


def _encode(due: list[tuple[int, str]], progress: Progress, threads: int) -> None:
    encode, parts = loading.load(), list(batches(due, BATCH))
    pool = ThreadPoolExecutor(threads)
    try:
        vectors = pool.map(lambda part: as_int8(encode([text for _pk, text in part])), parts)
        for done, (part, encoded) in enumerate(zip(parts, vectors, strict=True)):
            progress(gettext_noop("Encoding plots"), done / len(parts))
            rows = [
                PlotVector(movie_id=pk, vector=vector.tobytes(), digest=_digest(text))
                for (pk, text), vector in zip(part, encoded, strict=True)
            ]
            _save(rows)
    finally:
        pool.shutdown(cancel_futures=True)


def _texts() -> dict[int, str]:
    """For each listed film that has a plot or a genre, the best known first."""
    kinds = defaultdict(list)
    links = MovieFeature.objects.filter(feature__kind__in=[FeatureKind.GENRE, FeatureKind.KEYWORD])
    for pk, name in links.order_by("feature__kind", "position", "feature").values_list(
        "movie", "feature__name"
    ):
        kinds[pk].append(name)
    films = Movie.objects.listed().order_by("-popularity", "pk").values_list("pk", "plot")
    return {pk: film_text(plot, kinds[pk]) for pk, plot in films if plot or kinds[pk]}


def _digest(text: str) -> int:
    return zlib.crc32(text.encode())


@transaction.atomic
def _save(rows: list[PlotVector]) -> None:
    left = set(lock_movies([row.pk for row in rows]))  # A film may have been merged away.
    PlotVector.objects.bulk_create(
        [row for row in rows if row.pk in left],
        update_conflicts=True,
        unique_fields=["movie"],
        update_fields=["vector", "digest"],
    )
