from filtering.engine.baselines.popular import Popular
from tests.engine.sites import site, strangers


def test_films_must_be_both_popular_and_liked():
    loathed, unrated, niche, divisive, loved = range(5)
    model = Popular.fit(site([[1, 0, 5, 5, 4], [1, 0, 0, 5, 4], [2, 0, 0, 2, 4], [1, 0, 0, 2, 0]]))
    ranking = model.top(strangers([[0] * 5]), 5)
    assert ranking.films.tolist() == [[loved, divisive, niche, unrated, loathed]]
