"""A remembered list follows every change to the member's taste and to the catalogue."""

import datetime
import subprocess
import sys
from dataclasses import replace

import pytest
from django.utils import timezone

from filtering import queries
from filtering.services import train_now
from movierec.catalogue.curation.merging import merge_movies
from movierec.movies.queries import facts_of
from movierec.movies.services import delete_movies, edit_movie, set_listed
from movierec.ratings.models import MarkKind
from movierec.ratings.services import log_viewing, rate, set_mark
from tests.factories import make_movie


@pytest.fixture
def fan(trained_site, alice):
    for film in trained_site.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    return alice


def picks(user, **filters):
    user.refresh_from_db()
    return queries.recommend(user, queries.Filters(**filters)).items


def edit(movie, **changes):
    edit_movie(movie=movie, facts=replace(facts_of([movie.pk])[movie.pk], **changes))


def test_a_watched_duplicate_merged_into_the_top_pick_takes_it_off(fan):
    duplicate = make_movie("The same film again")
    log_viewing(user=fan, movie=duplicate, date=datetime.date(2020, 1, 1))
    top = picks(fan)[0].movie
    merge_movies(duplicate=duplicate, into=top)
    assert top not in [item.movie for item in picks(fan)]


def test_reasons_follow_a_renaming(site, fan):
    train_now(model_name="graph")

    def cited():
        return {r.name for item in picks(fan) for r in item.reasons if r.kind == "film"}

    assert "Horror 0" in cited()
    edit(site.horror[0], title="Renamed")
    assert "Renamed" in cited() and "Horror 0" not in cited()


@pytest.mark.parametrize(
    "remove",
    [
        lambda film: set_listed(movie_ids=[film.pk], listed=False),
        lambda film: edit(film, is_series=True),
        lambda film: edit(film, release_date=timezone.localdate() + datetime.timedelta(30)),
    ],
    ids=["unlisted", "series", "unreleased"],
)
def test_a_film_that_may_no_longer_be_recommended_leaves_a_whole_page(fan, bob, remove):
    top, key = picks(fan)[0].movie, queries.freshness_key(fan)
    remove(top)
    assert queries.freshness_key(fan) != key
    for items in [picks(fan), picks(fan, adventure=0.5), picks(fan, year_from=1900), picks(bob)]:
        assert [item.rank for item in items] == list(range(1, 21))
        assert top not in [item.movie for item in items]
    assert top.pk not in queries.rank_for_group([fan, bob], 50).ids


def test_the_list_is_full_after_most_of_its_films_have_gone(fan, monkeypatch):
    monkeypatch.setattr("filtering.serving.ranking.LIST_LENGTH", 5)
    monkeypatch.setattr("filtering.serving.ranking.FEW_SPARE", 1)
    delete_movies(movie_ids=[item.movie.pk for item in picks(fan)])
    assert len(picks(fan)) == 5


def test_a_fresh_list_is_read_without_the_model(fan, django_assert_max_num_queries):
    first = picks(fan)
    with django_assert_max_num_queries(6):
        assert queries.recommend(fan).items == first


def test_a_group_never_gets_what_one_hid_and_gets_a_seen_film_only_if_allowed(site, fan, bob):
    hidden, seen_by_both, seen_by_one = site.horror[3], *site.horror[:2]
    set_mark(user=bob, movie=hidden, kind=MarkKind.HIDDEN, on=True)
    set_mark(user=bob, movie=seen_by_both, kind=MarkKind.SEEN, on=True)
    strict = queries.rank_for_group([fan, bob], 50).ids
    assert set(strict) == {film.pk for film in site.films[4:]}
    lenient = queries.rank_for_group([fan, bob], 50, allow_seen=True).ids
    assert set(lenient) - set(strict) == {seen_by_one.pk, site.horror[2].pk}


def test_the_front_door_does_not_import_numpy():
    code = (
        "import sys, django; django.setup();"
        "import filtering.queries, filtering.services, filtering.tasks;"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
