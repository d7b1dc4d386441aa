"""Pairing a data set's films with the catalogue's.

A wrong pair would mix two films' ratings, so this takes no match that is in doubt.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping

from movierec.movies.facts import Facts
from movierec.movies.matching.identity import Place
from movierec.movies.models import Movie, Title
from movierec.movies.titles import title_key

Keys = Mapping[int, Iterable[Hashable]]


def pair_films(films: Mapping[int, Facts], taken: Collection[int] = ()) -> dict[int, Place]:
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
    return {
        each: Place(pk) if catalogue[pk][2] else Place(None, (pk,)) for each, pk in joined.items()
    }


def _unique_pairs(left: Keys, right: Keys) -> list[tuple[int, int]]:
    """The pairs that share a key, where neither shares one with anything else opposite."""
    holders = defaultdict(list)
    for each, keys in right.items():
        for key in keys:
            holders[key].append(each)
    pairs = {(a, b) for a, keys in left.items() for key in keys for b in holders.get(key, ())}
    lefts, rights = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    return sorted((a, b) for a, b in pairs if lefts[a] == rights[b] == 1)
