import numpy as np

from filtering.engine.baselines.tfidf import Tfidf
from tests.engine.sites import content_of, every_pair, site, tasteful_tables

STARS, FEATURES = tasteful_tables()
DATA = site(STARS, FEATURES)


def unit(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


VECTORS = unit(FEATURES * np.log(len(FEATURES) / FEATURES.sum(axis=0)))


def test_scores_are_cosines_with_the_mean_liked_film():
    profiles = np.array([VECTORS[row > 3].mean(axis=0) for row in STARS])
    scores = Tfidf.fit(DATA).score(DATA.histories)
    np.testing.assert_allclose(scores, unit(profiles) @ VECTORS.T, atol=2e-4)


def test_stars_are_the_members_ratings_weighted_by_cosine():
    stars = Tfidf.fit(DATA).predict(DATA.histories, *every_pair(DATA.histories)).stars
    for row, predicted in zip(STARS, stars.reshape(STARS.shape), strict=True):
        cosines, given = VECTORS @ VECTORS[row > 0].T, row[row > 0]
        expected = (cosines @ given + given.mean()) / (cosines.sum(axis=1) + 1)
        np.testing.assert_allclose(predicted, expected, atol=1e-4)


def test_reasons_and_new_films_agree_with_the_scores():
    model, member = Tfidf.fit(DATA), DATA.histories.take([2])
    scores = model.affinity(member)[0]
    explained = model.explain(member, np.arange(len(scores)))
    totals = [sum(reason.contribution for reason in reasons) for reasons in explained]
    np.testing.assert_allclose(totals, scores, atol=1e-5)
    new_scores, _ = model.judge_new(member, content_of(FEATURES[:4]))
    np.testing.assert_allclose(new_scores, scores[:4], atol=1e-5)
