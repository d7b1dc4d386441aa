"""Adding directors, cast, plots and so on to films that are in the catalogue."""

from collections import defaultdict
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_noop

from movierec.catalogue.curation.joining import Joined, join_films
from movierec.catalogue.datasets.films import movie_ids
from movierec.catalogue.datasets.models import Dataset
from movierec.catalogue.datasets.queries import dataset_named
from movierec.catalogue.progress import stage
from movierec.catalogue.readers.metadata import MetadataRow, read_metadata
from movierec.catalogue.readers.rows import Problems
from movierec.core.jobs.services import Progress
from movierec.movies.facts import Facts
from movierec.movies.matching import Place
from movierec.movies.models import Movie
from movierec.movies.sources import FILE
from movierec.movies.titles import parse_title, title_key


def import_metadata(
    *, path: Path, problems: Problems, progress: Progress, dataset_name: str | None = None
) -> Joined:
    """What a row states replaces what its film had. An empty cell changes nothing."""
    progress(gettext_noop("Reading the file"), 0)
    entries = read_metadata(path, problems)
    by_imdb = defaultdict(list)
    for pk, imdb in Movie.objects.listed().filter(imdb_id__gt=0).values_list("pk", "imdb_id"):
        by_imdb[imdb].append(pk)
    dataset = _dataset_meant(entries, dataset_name)
    by_source_id = movie_ids(dataset) if dataset else {}
    if dataset:
        _refuse_another_release(entries, dataset)

    facts: dict[int, Facts] = {}
    # Two rows for a film are put together, in an order that doesn't depend on the file's.
    unknown = []
    for entry in sorted(entries, key=lambda entry: repr(entry.facts)):
        own = by_source_id.get(entry.source_id) if entry.source_id is not None else None
        movies = [own] if own else by_imdb.get(entry.facts.imdb_id, [])
        if not movies:
            unknown.append(entry)
        for pk in movies:
            facts[pk] = facts.get(pk, Facts()).completed_by(entry.facts)
    for entry in sorted(unknown, key=lambda entry: entry.line):
        problems.add(path.name, entry.line, f"Film {entry.film} is not in the catalogue.")
    if not facts:
        raise problems.nothing_in(path.name, "rows about films of this catalogue")

    return join_films(
        source=FILE,
        films=list(facts.values()),
        places=[Place(pk) for pk in facts],
        combine=Facts.corrected_by,
        progress=stage(progress, gettext_noop("Describing the films"), 0.1),
    )


def _dataset_meant(entries: list[MetadataRow], name: str | None) -> Dataset | None:
    """None where the file's IMDb ids have to do."""
    if all(entry.source_id is None for entry in entries):
        return None
    if not name and all(entry.facts.imdb_id for entry in entries) and not Dataset.objects.exists():
        return None
    return dataset_named(name)


def _refuse_another_release(entries: list[MetadataRow], dataset: Dataset) -> None:
    """Film 50 of ML-100K is not that of ML-1M. IMDb ids or titles in the file give that away."""
    imdb_ids = dict(dataset.films.values_list("source_id", "movie__imdb_id"))
    titles = set(dataset.films.values_list("source_id", "movie__titles__key"))
    agree = []
    for entry in entries:
        if entry.source_id is None or entry.source_id not in imdb_ids:
            continue
        if entry.facts.imdb_id and imdb_ids[entry.source_id]:
            agree.append(entry.facts.imdb_id == imdb_ids[entry.source_id])
        elif entry.title:
            agree.append((entry.source_id, title_key(parse_title(entry.title).title)) in titles)
    if len(agree) >= 3 and sum(agree) < len(agree) / 2:
        raise ValidationError(
            f"The file's movieIds stand for other films in {dataset}, so it describes another "
            "release. Name that one with --dataset, or key the file by imdbId alone."
        )
