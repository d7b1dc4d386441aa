import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from filtering.collections.clustering import clusters_by_facts, clusters_by_likes
from tests.discovery.camps import camps


@pytest.mark.parametrize("films_a_camp", [10, 60])
def test_films_are_grouped_by_who_likes_them(films_a_camp):
    clusters = clusters_by_likes(camps(3, films_a_camp))
    assert all(len(set(cluster // films_a_camp)) == 1 for cluster in clusters)
    assert {cluster[0] // films_a_camp for cluster in clusters} == {0, 1, 2}
    films = np.concatenate(clusters)
    assert len(set(films)) == len(films)


def test_a_film_with_few_fans_is_in_no_cluster():
    ratings = camps(3, 10)
    few = ratings.toarray()
    few[10:, 0] = 0
    assert 0 in np.concatenate(clusters_by_likes(ratings))
    assert 0 not in np.concatenate(clusters_by_likes(sparse.csr_array(few)))


@given(st.integers(0, 12), st.integers(0, 14), st.floats(0, 1), st.integers(0, 9))
def test_any_small_site_can_be_clustered(raters, films, density, seed):
    ratings = sparse.csr_array(
        5.0 * (np.random.default_rng(seed).random((raters, films)) <= density)
    )
    clustered = [film for cluster in clusters_by_likes(ratings) for film in cluster]
    assert len(set(clustered)) == len(clustered)
    assert all(ratings[:, [film]].nnz >= 5 for film in clustered)


def test_unrated_films_are_grouped_by_the_facts_that_they_share():
    features = sparse.csr_array(np.repeat(np.eye(4), 10, axis=0)[:, :3])
    clusters = clusters_by_facts(features, np.arange(40))
    assert sorted(cluster.tolist() for cluster in clusters) == np.arange(30).reshape(3, 10).tolist()
