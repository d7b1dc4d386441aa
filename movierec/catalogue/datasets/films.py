"""Giving each film of a data set its place in the catalogue."""

from collections.abc import Callable, Mapping

from movierec.catalogue.datasets.models import Dataset, DatasetFilm
from movierec.core import bulk
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.matching import pair_films
from movierec.movies.models import Movie


def movie_ids(dataset: Dataset) -> dict[int, int]:
    """Our id for each of the data set's film ids."""
    return dict(dataset.films.values_list("source_id", "movie_id"))


def place_films(dataset: Dataset, films: Mapping[int, Facts], done: Callable[[float], None]) -> int:
    """Join the films to those that the catalogue has and add the rest.

    Returns how many were new to the data set.
    """
    placed = movie_ids(dataset)
    new = {source_id: facts for source_id, facts in films.items() if source_id not in placed}
    joined = pair_films(new, taken=set(placed.values()))
    if joined:
        _join(dataset, joined, films)
    known = {pk: films[each] for each, pk in (placed | joined).items() if each in films}
    services.complete_movies(facts=known)
    to_add = [source_id for source_id in new if source_id not in joined]
    for count, batch in enumerate(bulk.batches(to_add, 4000)):
        done(count * 4000 / len(to_add))
        with bulk.batch_transaction():
            ids = services.add_movies(films=[films[source_id] for source_id in batch])
            rows = [(dataset.pk, *pair) for pair in zip(batch, ids, strict=True)]
            bulk.insert(DatasetFilm, ["dataset_id", "source_id", "movie_id"], rows)
    return len(new)


def _join(dataset: Dataset, joined: Mapping[int, int], films: Mapping[int, Facts]) -> None:
    brought = set(DatasetFilm.objects.filter(brought=True).values_list("movie_id", flat=True))
    unlisted = set(Movie.objects.filter(listed=False).values_list("pk", flat=True))
    for batch in bulk.batches(list(joined.items())):
        with bulk.batch_transaction():
            rows = [(dataset.pk, source_id, pk, pk in brought) for source_id, pk in batch]
            bulk.insert(DatasetFilm, ["dataset_id", "source_id", "movie_id", "brought"], rows)
            services.confirm_movies(facts={pk: films[each] for each, pk in batch if pk in unlisted})
