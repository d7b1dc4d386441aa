import json
from dataclasses import asdict

import numpy as np
import pytest

from movierec.discovery.naming import Described, describe, distinguish
from movierec.discovery.wording import Name


def trait(kind, name, information=0.1, films=range(10)):
    return Described(kind, name, information, np.isin(np.arange(10), films))


def names(*clusters):
    titles = [["Dr. Strangelove or: How I Learned to Stop", "Alien"], ["Heat"]]
    found = distinguish([describe(traits, 10)[0] for traits in clusters], titles[: len(clusters)])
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


def test_films_that_fit_the_name_come_first():
    _name, order = describe([trait("genre", "Crime", films=[2, 5, 6, 7])], 10)
    assert order.tolist() == [2, 5, 6, 7, 0, 1, 3, 4, 8, 9]
