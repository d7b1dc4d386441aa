import json
import math
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from filtering.collections.matrices import FeatureMatrix
from filtering.collections.naming import PossibleNames, mutual_information
from filtering.collections.wording import CollectionName

COMEDY, CRIME, DRAMA = (("genre", name) for name in ("Comedy", "Crime", "Drama"))
FORTIES, FIFTIES, EIGHTIES = (("decade", f"19{n}0s") for n in (4, 5, 8))
VARDA, JAPAN, HEIST = ("director", "Agnès Varda"), ("country", "Japan"), ("keyword", "heist")


def collections(*clusters):
    """The films of each name, for clusters of films that are given as lists of features."""
    films = [film for cluster in clusters for film in cluster]
    features = sorted({feature for film in films for feature in film})
    cells = np.array([[feature in film for feature in features] for film in films], dtype=float)
    names = PossibleNames(FeatureMatrix(sparse.csr_array(cells), features))
    ends = np.cumsum([len(cluster) for cluster in clusters])
    rows = np.split(np.arange(len(films)), ends[:-1])
    return names.assign(names.choose([rows], np.ones(len(films))))


@pytest.mark.parametrize(
    ("cluster", "others", "name"),
    [
        ([[COMEDY, EIGHTIES]], [[COMEDY], [DRAMA, EIGHTIES]], "Comedies of the 1980s"),
        ([[CRIME, DRAMA]], [[CRIME], [DRAMA]], "Crime dramas"),
        ([[FORTIES], [FIFTIES]], [[EIGHTIES]], "Classics of the 1940s and 1950s"),
        ([[VARDA]], [[DRAMA]], "Films by Agnès Varda"),
        ([[JAPAN, DRAMA]], [[JAPAN], [DRAMA], [COMEDY]], "Dramas from Japan"),
        ([[HEIST, CRIME]], [[CRIME]], "Films tagged “heist”"),
        ([[("genre", "Wuxia"), ("genre", "IMAX")]], [[DRAMA]], "Wuxia films"),
    ],
)
def test_a_name_says_what_sets_the_cluster_apart(cluster, others, name):
    found = collections(cluster * 5, others * 5)
    (first,) = (each for each, films in found.items() if 0 in films)
    assert str(CollectionName(**json.loads(json.dumps(asdict(first))))) == name


FILM = st.tuples(
    st.sets(st.sampled_from([COMEDY, CRIME, DRAMA, VARDA, JAPAN, HEIST]), min_size=1),
    st.sampled_from([FORTIES, FIFTIES, EIGHTIES]),
).map(lambda parts: {*parts[0], parts[1]})


@given(st.lists(st.lists(FILM, min_size=6, max_size=15), min_size=2, max_size=4))
def test_every_film_fits_its_name_and_has_only_one(clusters):
    films = [film for cluster in clusters for film in cluster]
    found = collections(*clusters)
    placed = [n for members in found.values() for n in members]
    assert len(placed) == len(set(placed))
    for name, members in found.items():
        for film in (films[n] for n in members):
            assert {("genre", genre) for genre in name.genres} <= film
            assert not name.subject or name.subject in film
            decade = int(dict(film)["decade"][:4])
            assert not name.era or name.era[0] <= decade <= name.era[1]


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=40))
def test_mutual_information_is_the_textbook_sum(cases):
    first, second = np.array(cases).T
    expected = sum(
        joint * math.log(joint / ((first == a).mean() * (second == b).mean()))
        for a in (True, False)
        for b in (True, False)
        if (joint := ((first == a) & (second == b)).mean())
    )
    found = mutual_information((first & second).sum(), first.sum(), second.sum(), len(cases))
    assert found == pytest.approx(expected, abs=1e-9)
