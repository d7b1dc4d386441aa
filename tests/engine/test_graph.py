from dataclasses import replace

import numpy as np
import pytest

from filtering.engine.core.links import feature_links
from filtering.engine.thesis.graph import CollaborativeGraph, ContentGraph, Graph, SimpleGraph
from tests.engine.sites import (
    THESIS_X,
    THESIS_Y,
    content_of,
    histories_of,
    site,
    strangers,
    tasteful_tables,
    thesis_site,
)

PPP = np.array([[5, 1, 1, 3, 3], [2, 3, 3, 0, 0], [4, 3, 2, 1, 1], [4, 2, 3, 1, 1]])
NNN = np.array([[0, 2, 0, 0, 0], [0, 0, 0, 1, 0], [0, 0, 2, 0, 2], [0, 2, 0, 0, 0]])
RATING_PATHS = 0.5 * THESIS_X + 0.125 * (PPP - NNN)
V = np.array([[2, 1], [0, 0], [0, 0], [2, 0]]) / 20


def scaled(paths):
    return paths / np.maximum(np.abs(paths).max(axis=1, keepdims=True), 1e-9)


def test_paths_of_the_worked_example():
    data = thesis_site()
    np.testing.assert_allclose(Graph.fit(data).rating_paths(data.histories), RATING_PATHS)


@pytest.mark.parametrize(
    ("method", "share", "links"),
    [
        (Graph, 0.8, V),
        (CollaborativeGraph, 1, V),
        (ContentGraph, 0, V),
        (SimpleGraph, 0.8, (THESIS_X > 0) @ THESIS_Y),
    ],
)
def test_scores_of_the_worked_example(method, share, links):
    data = thesis_site()
    expected = share * scaled(RATING_PATHS) + (1 - share) * scaled(links @ THESIS_Y.T)
    np.testing.assert_allclose(method.fit(data).score(data.histories), expected, atol=2e-4)


def test_new_ratings_and_members_score_as_they_would_after_retraining():
    stars, features = tasteful_tables()
    model = Graph.fit(site(stars[:-1], features))
    retrained = Graph.fit(site(stars, features))
    np.testing.assert_allclose(
        model.affinity(strangers(stars[-1:])), retrained.affinity(histories_of(stars))[-1:]
    )
    stars[0] = stars[0, ::-1]
    changed = histories_of(stars[:1])
    np.testing.assert_allclose(
        retrained.affinity(changed), Graph.fit(site(stars, features)).affinity(changed)
    )


def test_reasons_add_up_to_the_score_when_nothing_counts_against_a_film():
    data = thesis_site()
    model, member = Graph.fit(data), data.histories.take([3])
    (reasons,) = model.explain(member, np.array([3]))
    assert [(reason.kind, reason.position) for reason in reasons] == [("feature", 0), ("film", 0)]
    total = sum(reason.contribution for reason in reasons)
    assert total == pytest.approx(model.affinity(member)[0, 3])


def test_a_muted_feature_stops_counting():
    data = thesis_site()
    member = data.histories.take([3])
    muted = replace(member, muted=feature_links(member, data.content.features))
    assert ContentGraph.fit(data).affinity(member).any()
    assert not ContentGraph.fit(data).affinity(muted).any()


def test_a_new_film_scores_like_an_unrated_one_with_its_features():
    stars, features = tasteful_tables()
    stars[:, :10] = 0
    data = site(stars, features)
    model, member = Graph.fit(data), data.histories.take([1])
    scores, _ = model.judge_new(member, content_of(features[:10]))
    assert scores.any()
    np.testing.assert_allclose(scores, model.affinity(member)[0, :10], rtol=1e-5)
