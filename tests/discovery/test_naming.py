import json
from dataclasses import asdict

import numpy as np
import pytest

from movierec.discovery.clustering import Trait
from movierec.discovery.naming import name_clusters
from movierec.discovery.wording import Name


def trait(kind, name, information=0.1, films=range(10)):
    return kind, name, Trait(0, information, np.isin(np.arange(10), films))


def names(*clusters):
    found = name_clusters(
        clusters,
        [["Dr. Strangelove or: How I Learned to Stop", "Alien"], ["Heat"]][: len(clusters)],
    )
    return [str(Name(**json.loads(json.dumps(asdict(name))))) for name in found]


FIRST_HALF, SECOND_HALF = range(5), range(5, 10)


@pytest.mark.parametrize(
    ("traits", "name"),
    [
        ([trait("genre", "Comedy"), trait("decade", "1980s")], "Comedies of the 1980s"),
        ([trait("genre", "Romance"), trait("genre", "Comedy")], "Romantic comedies"),
        (
            [
                trait("genre", "Romance", films=FIRST_HALF),
                trait("genre", "Comedy", films=SECOND_HALF),
            ],
            "Love stories and comedies",
        ),
        (
            [
                trait("decade", "1950s", films=FIRST_HALF),
                trait("decade", "1940s", films=SECOND_HALF),
            ],
            "Classics of the 1940s and 1950s, like Alien",
        ),
        ([trait("director", "Agnès Varda")], "Favourites by Agnès Varda and others"),
        ([trait("country", "Japan"), trait("genre", "Animation")], "Animated films from Japan"),
        ([trait("genre", "Wuxia")], "Wuxia films, like Alien"),
        ([trait("genre", "IMAX", 0.9), trait("genre", "Action")], "Action films, like Alien"),
        ([trait("genre", "Horror"), trait("genre", "Drama", 0.001)], "Horror films, like Alien"),
        ([trait("genre", "War"), trait("decade", "1990s", films=[0])], "War films, like Alien"),
        ([trait("cast", "Bill Murray", films=[0])], "In the spirit of Alien"),
        ([], "In the spirit of Alien"),
    ],
)
def test_a_name_says_what_sets_the_cluster_apart(traits, name):
    assert names(traits) == [name]


def test_clusters_with_the_same_traits_get_different_names():
    crime, drama = trait("genre", "Crime"), trait("genre", "Drama")
    assert names([crime, drama], [drama, crime]) == ["Crime dramas", "Crime dramas, like Heat"]
