import json
import uuid
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from filtering.training import loading, store
from filtering.training.runs import live_run
from movierec.movies.models import MovieFeature
from movierec.ratings.models import Rating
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


DTYPES = st.sampled_from(["float32", "float64", "int8", "int64", "bool", "<U5"])
ARRAYS = arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0))


@given(st.lists(ARRAYS | ARRAYS.map(np.transpose), min_size=1, max_size=4))
def test_any_arrays_come_back_from_the_store(saved):
    key = uuid.uuid4()
    loaded = store.load(key, store.save(key, {str(n): array for n, array in enumerate(saved)}))
    for array, back in zip(saved, loaded.values(), strict=True):
        np.testing.assert_array_equal(back, array, strict=True)
        assert back.flags.aligned and not back.flags.writeable


def test_the_default_models_layout_is_that_of_its_format(trained_site):
    """If this fails, raise `store.FORMAT`, so that sites which upgrade train afresh."""
    arrays = live_run().manifest["arrays"]
    layout = sorted((name, len(shape)) for name, (_, shape, _, _) in arrays.items())
    digest = zlib.crc32(json.dumps([layout, arrays["model/mix"][1]]).encode())
    assert (store.FORMAT, digest) == (1, 2246711372)
