import numpy as np
import pytest
from scipy import sparse

from filtering.engine.core.variety import diversify

RNG = np.random.default_rng(0)
SCORES = np.sort(RNG.exponential(size=100))[::-1].astype(np.float32)
POPULARITY = RNG.integers(1, 1000, 100)
GENRES = np.where(np.arange(100) < 12, 0, RNG.integers(0, 8, 100))
FEATURES = sparse.csr_array(np.eye(8, dtype=np.float32)[GENRES])


def test_familiar_keeps_the_order():
    assert diversify(SCORES, POPULARITY, FEATURES, 0).tolist() == list(range(100))


def test_adventure_brings_up_lesser_known_films_and_other_genres():
    tops = [diversify(SCORES, POPULARITY, FEATURES, amount)[:10] for amount in (0, 0.5, 1)]
    fame = [np.log(POPULARITY[top]).mean() for top in tops]
    assert fame[0] > fame[1] > fame[2]
    assert len(set(GENRES[tops[2]])) > 3


@pytest.mark.parametrize("count", [0, 1, 2, 100])
def test_every_film_keeps_one_place_even_when_all_are_alike(count):
    order = diversify(np.ones(count), np.ones(count), sparse.csr_array((count, 0)), 1)
    assert sorted(order) == list(range(count))
