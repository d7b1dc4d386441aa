import numpy as np
import pytest

from filtering.evaluation import splits
from tests.engine.hybrid.worlds import world

DATA = world()


@pytest.mark.parametrize("protocol", splits.PROTOCOLS.values())
def test_each_rating_is_on_exactly_one_side_and_the_seed_decides_which(protocol):
    split = protocol(DATA, 1)
    whole = split.train.histories.matrix() + split.held_out.matrix()
    assert (whole != DATA.histories.matrix()).nnz == 0
    assert np.array_equal(protocol(DATA, 1).held_out.films, split.held_out.films)
    assert not np.array_equal(protocol(DATA, 2).held_out.films, split.held_out.films)


def test_next_films_hides_each_members_latest_quarter():
    split = splits.next_films(DATA, 1)
    assert np.abs(split.held_out.counts - DATA.histories.counts / 4).max() <= 0.5
    for member in np.flatnonzero(split.held_out.counts):
        known, hidden = split.train.histories.take([member]), split.held_out.take([member])
        assert known.times.max() <= hidden.times.min()


def test_undated_leaves_no_times():
    assert not splits.undated(DATA, 1).train.histories.times.any()


def test_only_newcomers_are_scored_and_they_keep_five_ratings():
    split = splits.newcomer(DATA, 1)
    scored = split.held_out.counts > 0
    assert set(split.train.histories.counts[scored]) == {5}
    assert 0.2 < scored.mean() < 0.4


def test_unrated_films_have_no_ratings_left_and_alone_are_ranked():
    split = splits.unrated_films(DATA, 1)
    assert not split.train.histories.popularity[split.allowed].any()
    assert split.allowed[split.held_out.films].all()
