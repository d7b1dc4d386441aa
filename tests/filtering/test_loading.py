import datetime
import json
import uuid
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from filtering.engine.core.data import Action, Index
from filtering.models import MODEL_FORMAT
from filtering.queries import live_run
from filtering.training import loading, model_files
from movierec.movies.facts import Facts
from movierec.movies.models import Movie, MovieFeature
from movierec.movies.services import add_movie
from movierec.ratings.models import Rating
from movierec.ratings.services import log_viewing, rate, set_mark
from tests.factories import make_movie


@pytest.mark.parametrize("ratings_a_query", [10**6, 50])
def test_the_arrays_hold_just_what_the_database_does(site, monkeypatch, ratings_a_query):
    monkeypatch.setattr(loading, "RATINGS_A_QUERY", ratings_a_query)
    Rating.objects.filter(movie=site.horror[0]).update(time=0)
    Rating.objects.filter(movie=site.horror[1]).update(time=-86_400)
    Rating.objects.create(user=site.raters[0], movie=make_movie(listed=False), half_stars=1)

    loaded = loading.load_site()
    histories = loaded.data.histories
    users, movies = loaded.raters.ids[histories.members], loaded.films.ids[histories.films]
    assert list(zip(users, movies, histories.stars * 2, histories.times, strict=True)) == sorted(
        Rating.objects.filter(movie__listed=True).values_list("user", "movie", "half_stars", "time")
    )
    films, features = loaded.data.content.features.nonzero()
    assert set(zip(loaded.films.ids[films], loaded.features.ids[features], strict=True)) == set(
        MovieFeature.objects.filter(movie__listed=True).values_list("movie", "feature")
    )


def test_plot_words_come_from_plots_for_trained_and_new_films_alike(db):
    make_movie("Alien", None, plot="The crew of a freighter meets a creature.")
    make_movie("Tugboat", None, plot="A freighter, and the freighter's crew.")
    loaded = loading.load_site()
    content = loaded.data.content
    assert set(content.kinds) == {"word"}
    assert (content.features @ content.features.T).toarray().tolist() == [[4, 2], [2, 3]]

    new = Movie.objects.filter(pk=make_movie("New", None, plot="A creature sings.").pk)
    _, described = loading.load_content(new, loaded.features, content.kinds)
    assert (described.features @ content.features.T).toarray().tolist() == [[1, 0]]


DTYPES = st.sampled_from(["float32", "float64", "int8", "int64", "bool", "<U5"])
ARRAYS = arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0))


@given(st.lists(ARRAYS | ARRAYS.map(np.transpose), min_size=1, max_size=4))
def test_any_arrays_come_back_from_the_store(saved):
    key = uuid.uuid4()
    loaded = model_files.load(
        key, model_files.save(key, {str(n): array for n, array in enumerate(saved)})
    )
    for array, back in zip(saved, loaded.values(), strict=True):
        np.testing.assert_array_equal(back, array, strict=True)
        assert back.flags.aligned and not back.flags.writeable


def test_actions_outside_facts_and_private_films_are_loaded(site, alice, bob):
    known = add_movie(facts=Facts("Known", 2020, votes=1234, outside_rating=7.5))
    private = make_movie("Private", 1999, genres=["Horror"], listed=False)
    for day in (1, 2):
        log_viewing(user=alice, movie=known, date=datetime.date(1970, 1, 1 + day))
    for film, kind in zip(site.horror, ["seen", "watchlist", "hidden"], strict=False):
        set_mark(user=alice, movie=film, kind=kind, on=True)
    rate(user=bob, movie=private, stars=4)

    loaded = loading.load_site()
    histories, content = loaded.data.histories, loaded.data.content
    assert loaded.raters.ids[loaded.data.is_member].tolist() == [alice.pk]
    implicit = histories.implicit
    assert sorted(zip(loaded.films.ids[implicit.films], implicit.actions, strict=True)) == [
        (site.horror[0].pk, Action.SEEN),
        (site.horror[1].pk, Action.WATCHLIST),
        *[(known.pk, Action.VIEWING)] * 2,
    ]
    assert sorted(implicit.times[implicit.actions == Action.VIEWING]) == [86_400, 2 * 86_400]
    assert (content.votes[-1], content.average_ratings[-1]) == (1234, 7.5)
    assert np.isnan(content.votes[:-1]).all()

    theirs, others = loading.load_histories(
        Index([alice.pk, bob.pk]), loaded.films, loaded.features, loaded.raters, content.kinds
    )
    assert others.ids.tolist() == [private.pk]
    assert theirs.unlisted.histories.counts.tolist() == [0, 1]
    assert theirs.unlisted.content.years.tolist() == [1999]


def test_the_default_models_layout_is_that_of_its_format(trained_site):
    """If this fails, raise MODEL_FORMAT, so that sites which upgrade train afresh."""
    stored = live_run().manifest["arrays"]
    layout = sorted((name, len(shape)) for name, (_, shape, *_) in stored.items())
    digest = zlib.crc32(json.dumps([layout, stored["model/weights"][1]]).encode())
    assert (MODEL_FORMAT, digest) == (8, 139334820)
