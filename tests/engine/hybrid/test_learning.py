"""Tuning and predicted stars, judged on ratings that the model has not seen."""

import json

import numpy as np
import pytest

from filtering.engine.baselines.popular import Popular
from filtering.engine.hybrid import Hybrid, mix, tuning
from filtering.engine.hybrid.ranker import Examples, fit_weights
from filtering.evaluation import protocols, splits
from tests.engine.hybrid.worlds import HORROR, member, model, world
from tests.engine.sites import site


def ndcg(trained, split):
    return protocols.judge(trained, split, [10]).figures["ndcg@10"].value


def test_tuning_beats_the_defaults_within_its_bounds(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_FOLDS", 2)
    split = splits.next_films(world(), 0)
    tuned = json.loads(json.dumps(Hybrid.tune(split.train)))
    default = ndcg(Hybrid.fit(split.train), split)
    assert ndcg(Hybrid.fit(split.train, tuned), split) > default
    assert default > ndcg(Popular.fit(split.train), split)
    for signal, weights in tuned["mix"].items():
        assert np.all(np.array(weights) >= mix.LOWEST.get(signal, -np.inf))
        assert signal not in mix.FIXED or weights == mix.HEAD[signal]
        assert signal not in mix.ORDERED or not any(weights[: len(mix.LENGTHS)])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("values", [[5], [1], [1, 1, 1, 5], [0, 3, 4, 5, 5]])
@pytest.mark.parametrize("films", [11, 40])
def test_a_site_where_everyone_rates_alike_can_be_tuned(monkeypatch, values, films):
    monkeypatch.setattr(tuning, "MOST_FOLDS", 1)
    data = site(np.random.default_rng(0).choice(values, (120, films)))
    trained = Hybrid.fit(data, Hybrid.tune(data))
    assert np.isfinite(trained.score(data.histories)).all()


def test_a_small_site_keeps_the_defaults():
    assert Hybrid.tune(splits.sample_members(world(), 0.1, 0)) == {}


def test_a_large_site_is_tuned_on_a_sample(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_RATINGS", 5000)
    assert len(tuning.make_folds(world())[0].train.histories.films) < 6000


def test_the_ranker_finds_the_weights_that_made_the_hits():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 60, 2)).astype(np.float32)
    odds = values @ [1.0, -0.5] + rng.normal(-2, 0.5, (1500, 1))
    hits = (rng.logistic(size=odds.shape) < odds).astype(np.float32)
    examples = Examples(values, hits, hits >= 0, np.ones((1500, 1), np.float32))
    weights = fit_weights([examples], ["a", "b"], np.zeros((2, 1), np.float32))
    np.testing.assert_allclose(weights[:, 0], [1.0, -0.5], atol=0.08)


def test_stars_beat_the_biases_and_their_spread_is_the_size_of_their_errors():
    split = splits.undated(world(), 0)
    known, asked = split.train.histories, split.held_out
    (stars, spread), (baseline, _) = (
        kind.fit(split.train).predict(known, asked.members, asked.films)
        for kind in (Hybrid, Popular)
    )
    assert np.std(stars - asked.stars) < 0.95 * np.std(baseline - asked.stars)
    assert 0.8 < np.std((stars - asked.stars) / spread) < 1.2


def test_stars_follow_a_members_ratings_and_grow_surer():
    def predicted(stars, count):
        history = member(dict.fromkeys(range(HORROR + 6, 6 * count + 6, 6), stars))
        return model().predict(history, np.array([0]), np.array([HORROR]))

    assert predicted(1, 10).stars < predicted(3, 10).stars < predicted(5, 10).stars
    assert predicted(4, 30).spread < predicted(4, 1).spread
