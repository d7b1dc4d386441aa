"""Making a release the site's crowd. Until its last step, nothing is written."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from filtering.crowd import storage
from filtering.crowd.reading import distil_release
from filtering.engine.core.data import Index
from filtering.models import Crowd, CrowdJob
from filtering.training.loading import load_content, with_crowd
from filtering.training.runs import retrain_on_new_data
from movierec.catalogue.datasets.download import downloaded
from movierec.catalogue.progress import stage
from movierec.catalogue.readers.rows import Problems
from movierec.core.files.errors import FileError
from movierec.core.jobs.services import JobFailed, Progress
from movierec.movies.facts import Facts
from movierec.movies.matching import match_films
from movierec.movies.models import Movie


def import_crowd(*, path: Path, problems: Problems, progress: Progress) -> Crowd:
    """Raises FileError or JobFailed."""
    found = distil_release(
        path, problems, stage(progress, gettext_noop("Reading the ratings"), 0, 0.8)
    )
    progress(gettext_noop("Learning"), 0.9)
    films = _with_ids(found.films)
    if not (kept := [n for n, film in enumerate(films) if film.imdb_id or film.tmdb_id]):
        raise JobFailed(_("None of its films has both five ratings and an IMDb or TMDB id."))
    with transaction.atomic():
        Crowd.objects.all().delete()
        crowd = Crowd.objects.create(
            name=found.name[:100],
            film_count=len(kept),
            rater_count=found.raters,
            rating_count=found.ratings,
            file=storage.to_file([films[n] for n in kept], found.rows[kept]),
        )
    with_crowd(*load_content(Movie.objects.recommendable(), Index([]), np.array([], str)))
    crowd.refresh_from_db(fields=["used"])
    return crowd


def run(job: CrowdJob, progress: Progress) -> None:
    try:
        with downloaded(job.name, progress) as path:
            import_crowd(path=path, problems=Problems(), progress=progress)
    except FileError as error:
        raise JobFailed(str(error)) from None
    retrain_on_new_data()


def _with_ids(films: list[Facts]) -> list[Facts]:
    """The older releases have no ids, so their films take those of the catalogue's."""
    lacking = [n for n, film in enumerate(films) if not (film.imdb_id or film.tmdb_id)]
    matches = dict(zip(lacking, match_films([films[n] for n in lacking]), strict=True))
    known = Movie.objects.with_ids([m.movie_id or 0 for m in matches.values()]).in_bulk()
    for n, match in matches.items():
        if movie := known.get(match.movie_id or 0):
            films[n] = replace(films[n], imdb_id=movie.imdb_id, tmdb_id=movie.tmdb_id)
    return films
