"""Loading the catalogue from IMDb's files, in a folder or straight from IMDb."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext_noop

from movierec.catalogue.curation.joining import Joined
from movierec.catalogue.enrichment.loading import load_films
from movierec.catalogue.readers.imdb import HEADERS, Wanted, read_imdb
from movierec.core import http
from movierec.core.files.errors import FileError
from movierec.core.jobs.services import Progress
from movierec.movies import sources
from movierec.movies.models import Movie
from movierec.users.services import set_site_private

# How far the load has come when it opens each file, going by their real sizes.
SHARE_DONE = {
    "title.ratings": 0.0,
    "title.basics": 0.01,
    "title.crew": 0.1,
    "title.principals": 0.14,
    "name.basics": 0.48,
}
READING = 0.6


def load_imdb(*, progress: Progress, folder: Path | None = None) -> Joined:
    """Add the films with enough votes, and describe any that the site has.

    IMDb forbids republishing its data, so this makes the site private before it saves a film.
    """
    if folder and (missing := [n for n in HEADERS if not (folder / f"{n}.tsv.gz").is_file()]):
        names = ", ".join(f"{name}.tsv.gz" for name in missing)
        raise FileError(
            "%(file)s lacks these files of IMDb's: %(names)s.", file=folder, names=names
        )
    share = 0.0

    @contextmanager
    def open_file(name: str) -> Iterator[IO[bytes]]:
        nonlocal share
        share = max(share, SHARE_DONE[name])
        with _open(folder, f"{name}.tsv.gz") as file:
            stage = gettext_noop("Reading IMDb’s files")
            yield io.BufferedReader(_Reporting(file, lambda: progress(stage, share)))

    movies = Movie.objects.values_list("imdb_id", "title", "year")
    wanted = Wanted(
        min_votes=settings.IMDB_MIN_VOTES,
        imdb_ids={imdb_id for imdb_id, _, _ in movies if imdb_id},
        names={(title, year) for imdb_id, title, year in movies if year and not imdb_id},
    )
    films = read_imdb(open_file, wanted)
    set_site_private(private=True)
    return load_films(source=sources.IMDB, films=films, progress=progress, start=READING)


def _open(folder: Path | None, name: str) -> AbstractContextManager[Any]:
    if folder:
        return (folder / name).open("rb")
    return http.download(f"{settings.IMDB_FILES_URL.rstrip('/')}/{name}")


class _Reporting(io.RawIOBase):
    """Reports progress after every few megabytes, which is also when a cancelled job stops."""

    EVERY = 2**23

    def __init__(self, file: Any, report: Callable[[], None]) -> None:
        self.file, self.report = file, report
        self.unreported = self.EVERY

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.unreported >= self.EVERY:
            self.unreported = 0
            self.report()
        size: int = self.file.readinto(buffer)
        self.unreported += size
        return size
