"""Adding a source's films to the catalogue."""

from collections.abc import Sequence
from pathlib import Path

from django.utils.translation import gettext_noop

from movierec.catalogue.curation.joining import Joined, join_films
from movierec.catalogue.datasets.removing import keep_after_removal
from movierec.catalogue.progress import stage
from movierec.catalogue.readers.metadata import read_films
from movierec.catalogue.readers.rows import Problems
from movierec.core import bulk
from movierec.core.jobs.services import Progress
from movierec.movies import sources
from movierec.movies.facts import Facts


def load_films(
    *, source: str, films: Sequence[Facts], progress: Progress = lambda *_: None, start: float = 0
) -> Joined:
    """`start` is the share of the whole job that was done before this."""
    done = stage(progress, gettext_noop("Adding the films"), start)
    bulk.widen_cache()
    joined = join_films(source=source, films=films, progress=done)
    keep_after_removal(movie_ids=[pk for pk in joined.movie_ids if pk])
    return joined


def load_csv(*, path: Path, problems: Problems, progress: Progress) -> Joined:
    progress(gettext_noop("Reading the file"), 0)
    films = read_films(path, problems)
    # The best-known films come first, and the order of the rows leaves no trace.
    films.sort(key=lambda film: (-(film.votes or 0), film.title, film.year or 0, film.imdb_id or 0))
    return load_films(source=sources.FILE, films=films, progress=progress, start=0.1)
