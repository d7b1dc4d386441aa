import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from movierec.discovery.clustering import cluster_films, mutual_information, traits
from tests.discovery.camps import camps
from tests.engine.sites import histories_of


@pytest.mark.parametrize("films_a_camp", [10, 60])
def test_films_are_grouped_by_who_likes_them(films_a_camp):
    clusters = cluster_films(camps(3, films_a_camp))
    assert all(len(set(cluster // films_a_camp)) == 1 for cluster in clusters)
    assert {cluster[0] // films_a_camp for cluster in clusters} == {0, 1, 2}
    films = np.concatenate(clusters)
    assert len(set(films)) == len(films)


def test_a_film_with_few_fans_is_in_no_cluster():
    ratings = camps(3, 10)
    few = ratings.where((ratings.films != 0) | (ratings.members < 10))
    assert 0 in np.concatenate(cluster_films(ratings))
    assert 0 not in np.concatenate(cluster_films(few))


@given(st.integers(0, 12), st.integers(0, 14), st.floats(0, 1), st.integers(0, 9))
def test_any_small_site_can_be_clustered(raters, films, density, seed):
    ratings = histories_of(5 * (np.random.default_rng(seed).random((raters, films)) <= density))
    clustered = [film for cluster in cluster_films(ratings) for film in cluster]
    assert len(set(clustered)) == len(clustered)
    assert all(ratings.popularity[film] >= 5 for film in clustered)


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


def test_traits_are_what_a_cluster_has_and_the_rest_lack():
    everywhere, mostly_first, only_first = [1] * 8, [1, 1, 1, 1, 1, 0, 0, 0], [1] * 4 + [0] * 4
    features = sparse.csr_array(np.array([everywhere, mostly_first, only_first]).T)
    first, second = traits([np.arange(4), np.arange(4, 8)], features)
    assert [trait.feature for trait in first] == [2, 1]
    assert first[0].information == pytest.approx(math.log(2))
    assert second == []
