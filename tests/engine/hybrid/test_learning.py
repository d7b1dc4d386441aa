"""Tuning and predicted stars, judged on ratings that the model has not seen."""

import json
from dataclasses import replace

import numpy as np
import pytest

from filtering.engine.baselines.popular import Popular
from filtering.engine.hybrid import Hybrid
from filtering.engine.hybrid.config import Penalty
from filtering.engine.hybrid.ranker import Candidates, fit_weights
from filtering.engine.hybrid.signals import SIGNALS
from filtering.evaluation import protocols, splits
from tests.engine.hybrid.worlds import HORROR, member, model, world
from tests.engine.sites import site


def ndcg(trained, split):
    return protocols.judge(trained, split, [10]).figures["ndcg@10"].value


def test_tuning_beats_the_defaults_within_its_bounds():
    split = splits.undated(world(), 0)
    tuned = json.loads(json.dumps(Hybrid.tune(split.train)))
    default = ndcg(Hybrid.fit(split.train), split)
    assert ndcg(Hybrid.fit(split.train, tuned), split) > default
    assert default > ndcg(Popular.fit(split.train), split)
    config = Hybrid.config.weights
    assert tuned["weights"].keys() == SIGNALS.keys() - config.fixed.keys()
    for name, weights in tuned["weights"].items():
        assert np.all(np.array(weights) >= config.floors.get(name, 0))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("values", [[5], [1], [1, 1, 1, 5], [0, 3, 4, 5, 5]])
@pytest.mark.parametrize("films", [11, 40])
def test_a_site_where_everyone_rates_alike_can_be_tuned(values, films):
    data = site(np.random.default_rng(0).choice(values, (120, films)))
    trained = Hybrid.fit(data, Hybrid.tune(data))
    assert np.isfinite(trained.score(data.histories)).all()


def test_a_small_site_keeps_the_defaults():
    assert Hybrid.tune(world().sample(0.1, 0)) == {}


def test_ratings_from_before_the_catalogues_newest_films_do_not_tune_it():
    data = splits.undated(world(), 0).train
    years = np.where(data.histories.popularity > 0, data.content.years.clip(max=2000), 2019)
    years[-10:] = 2018
    assert Hybrid.tune(data)
    assert Hybrid.tune(replace(data, content=replace(data.content, years=years))) == {}


def test_the_ranker_finds_the_weights_that_made_the_hits():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 60, 2)).astype(np.float32)
    odds = values @ [1.0, -0.5] + rng.gumbel(size=(1500, 60))
    hits = (odds == odds.max(axis=1, keepdims=True)).astype(np.float32)
    examples = Candidates(values, hits, hits >= 0, np.ones((1500, 1), np.float32))
    weights = fit_weights(
        [examples],
        np.zeros((2, 1), np.float32),
        Penalty(1, 0),
        rank_discount=0.2,
        floors=np.full((2, 1), -9),
        free=np.ones(2, bool),
    )
    np.testing.assert_allclose(weights[:, 0], [1.0, -0.5], atol=0.1)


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
