from datetime import timedelta

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from filtering.collections import matrices
from filtering.queries import live_run
from filtering.services import train_now
from movierec.core.jobs.models import JobState
from movierec.discovery import tasks
from movierec.discovery.collections import films_of
from movierec.discovery.models import Collection, CollectionBuild
from movierec.movies.services import delete_movies
from movierec.ratings.models import Rating
from tests.discovery.sites import build_collections, make_unrated_films
from tests.factories import make_movie


def test_the_sweep_builds_named_collections_after_a_training(trained_site, work):
    assert not Collection.objects.exists()
    tasks.sweep()
    work()
    found = {c.name.split()[0]: set(films_of(c, AnonymousUser())) for c in Collection.objects.all()}
    assert found == {
        "Horror": set(trained_site.horror),
        "Comedies": set(trained_site.comedy),
        "Westerns": set(trained_site.western),
    }


def test_each_live_model_gets_one_build(site, work):
    tasks.sweep()
    assert not CollectionBuild.objects.exists()
    for _training in range(2):
        run = train_now(may_tune=False)
        for _sweep in range(2):
            tasks.sweep()
            work()
        assert list(CollectionBuild.objects.values_list("run_id", "state", "attempts")) == [
            (run.pk, JobState.DONE, 1)
        ]
    assert Collection.objects.count() == 3


def test_a_failed_build_is_tried_again_later(trained_site):
    failed = CollectionBuild.objects.filter(state=JobState.FAILED)
    failed.create(run_id=live_run().pk, state=JobState.FAILED, finished_at=timezone.now())
    build_collections()
    assert not Collection.objects.exists()
    failed.update(finished_at=timezone.now() - timedelta(hours=1))
    build_collections()
    assert Collection.objects.exists()


def test_a_large_site_is_sampled(site, monkeypatch):
    monkeypatch.setattr(matrices, "MOST_RATINGS", Rating.objects.count() // 2 + 1)
    sample = matrices.sample_ratings(np.array([film.pk for film in site.films]))
    assert sample.shape == (len(site.raters) // 2, len(site.films))
    assert sample.sum(axis=1).all()


def test_films_deleted_since_the_training_are_left_out(trained_site):
    delete_movies(movie_ids=[film.pk for film in trained_site.horror[:2]])
    build_collections()
    assert sorted(films_of(each, AnonymousUser()).count() for each in Collection.objects.all()) == [
        10,
        12,
        12,
    ]


def test_a_site_of_three_films_has_no_collections(db):
    for title in "ABC":
        make_movie(title)
    train_now(may_tune=False)
    build_collections()
    assert CollectionBuild.objects.get().state == JobState.DONE
    assert not Collection.objects.exists()


def test_a_catalogue_without_ratings_gets_collections_from_its_facts(db):
    films = make_unrated_films()
    train_now(may_tune=False)
    build_collections()
    for genre, name in [("Animation", "Animated films"), ("Thriller", "Thrillers")]:
        collection = films[genre][0].collected.collection
        assert collection.name.startswith(name)
        assert set(films_of(collection, AnonymousUser())) <= set(films[genre])


def test_recent_films_that_nobody_has_rated_join_the_collections(trained_site):
    recent = make_movie("Nope", 2022, genres=["Horror"], votes=300_000)
    build_collections()
    assert films_of(recent.collected.collection, AnonymousUser()).first() == recent
    assert recent.collected.collection.name == "Horror films"
