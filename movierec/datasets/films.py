"""Giving each film of a data set its place in the catalogue."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from movierec.core import bulk
from movierec.datasets.models import Dataset, DatasetFilm
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.models import Movie, Title
from movierec.movies.titles import title_key

Keys = Mapping[int, Iterable[Hashable]]


def movie_ids(dataset: Dataset) -> dict[int, int]:
    """Our id for each of the data set's film ids."""
    return dict(dataset.films.values_list("source_id", "movie_id"))


def place_films(dataset: Dataset, films: Mapping[int, Facts], done: Callable[[float], None]) -> int:
    """Join the films to those that the catalogue has and add the rest. Gives how many were new
    to the data set."""
    placed = movie_ids(dataset)
    new = {source_id: facts for source_id, facts in films.items() if source_id not in placed}
    joined = _joined(new, taken=set(placed.values()))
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


def _joined(films: Mapping[int, Facts], taken: set[int]) -> dict[int, int]:
    """The catalogue's film for each of these that it has: by IMDb id, then by title and year
    where that is unique on both sides. No film is given twice, nor one that is `taken`."""
    rows = Movie.objects.values_list("pk", "imdb_id", "year", "listed") if films else []
    catalogue = {pk: (imdb, year, listed) for pk, imdb, year, listed in rows if pk not in taken}
    if not catalogue:
        return {}
    ours_main, ours_all = defaultdict(set), defaultdict(set)
    for pk, key, main in Title.objects.values_list("movie_id", "key", "main"):
        if pk in catalogue and (year := catalogue[pk][1]):
            ours_all[pk].add((key, year))
            if main:
                ours_main[pk].add((key, year))
    theirs_main = {each: {(title_key(f.title), f.year)} for each, f in films.items()}
    theirs_all = {
        each: theirs_main[each] | {(title_key(title), f.year) for title in f.other_titles}
        for each, f in films.items()
    }
    ours_imdb = {pk: {imdb} for pk, (imdb, _, _) in catalogue.items() if imdb}
    theirs_imdb = {each: {f.imdb_id} for each, f in films.items() if f.imdb_id}

    joined: dict[int, int] = {}
    # Listed films come first. An unlisted one has only a member's word for its IMDb id, so it
    # is joined by its title, and the id must not disagree.
    rounds: list[tuple[bool, Keys, Keys]] = [
        (True, theirs_imdb, ours_imdb),
        (True, theirs_main, ours_main),
        (True, theirs_all, ours_all),
        (False, theirs_all, ours_main),
    ]
    for listed, theirs, ours in rounds:
        used = set(joined.values())
        for source_id, pk in _unique_pairs(
            {each: keys for each, keys in theirs.items() if each not in joined},
            {
                pk: keys
                for pk, keys in ours.items()
                if pk not in used and catalogue[pk][2] == listed
            },
        ):
            if len({films[source_id].imdb_id, catalogue[pk][0]} - {None}) < 2:
                joined[source_id] = pk
    return joined


def _unique_pairs(left: Keys, right: Keys) -> list[tuple[int, int]]:
    """The pairs that share a key, where neither shares one with anything else opposite."""
    holders = defaultdict(list)
    for each, keys in right.items():
        for key in keys:
            holders[key].append(each)
    pairs = {(a, b) for a, keys in left.items() for key in keys for b in holders.get(key, ())}
    lefts, rights = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    return sorted((a, b) for a, b in pairs if lefts[a] == rights[b] == 1)
