"""Joining a data set's films to the catalogue, and noting which of ours each id stands for."""

from collections.abc import Callable, Mapping

from movierec.catalogue.curation.joining import BATCH, join_films
from movierec.catalogue.datasets.models import Dataset, DatasetFilm
from movierec.core import bulk
from movierec.movies.facts import Facts
from movierec.movies.matching import Place, pair_films
from movierec.movies.sources import DATASET


def movie_ids(dataset: Dataset) -> dict[int, int]:
    """Our id for each of the data set's film ids."""
    return dict(dataset.films.values_list("source_id", "movie_id"))


def link_films(dataset: Dataset, films: Mapping[int, Facts], done: Callable[[float], None]) -> int:
    """Gives how many are new to the data set. A film that an admin deleted is left out."""
    linked = movie_ids(dataset)
    unlinked = {each: facts for each, facts in films.items() if each not in linked}
    places = pair_films(unlinked, taken=set(linked.values()))
    places |= {each: Place(pk) for each, pk in linked.items()}
    brought = set(DatasetFilm.objects.filter(brought=True).values_list("movie_id", flat=True))
    count = 0
    for batch in bulk.reported_batches(list(films), BATCH, done):
        # A film and its link are saved together, since its title may not find it again.
        with bulk.batch_transaction():
            joined = join_films(
                source=DATASET,
                films=[films[each] for each in batch],
                places=[places.get(each, Place()) for each in batch],
                combine=Facts.completed_by,
            )
            rows = [
                (dataset.pk, each, pk, each not in places or pk in brought)
                for each, pk in zip(batch, joined.movie_ids, strict=True)
                if pk and each in unlinked
            ]
            bulk.insert(DatasetFilm, ["dataset_id", "source_id", "movie_id", "brought"], rows)
        count += len(rows)
    return count
