from datetime import timedelta

from django.utils import timezone

from filtering.serving.live import live_model
from filtering.training.pipeline import train_now
from movierec.core.jobs.models import JobState
from movierec.discovery import surveying, tasks
from movierec.discovery.collections import films_of
from movierec.discovery.models import Collection, Survey
from movierec.movies.services import delete_movies
from tests.discovery.sites import survey
from tests.factories import make_movie


def test_the_sweep_builds_named_collections_after_a_training(trained_site, work):
    assert not Collection.objects.exists()
    tasks.sweep()
    work()
    found = {c.name.split()[0]: set(films_of(c)) for c in Collection.objects.all()}
    assert found == {
        "Horror": set(trained_site.horror),
        "Comedies": set(trained_site.comedy),
        "Westerns": set(trained_site.western),
    }


def test_each_live_model_is_surveyed_once(site, work):
    tasks.sweep()
    assert not Survey.objects.exists()
    for _training in range(2):
        run = train_now(may_tune=False)
        for _sweep in range(2):
            tasks.sweep()
            work()
        assert list(Survey.objects.values_list("run_id", "state", "attempts")) == [
            (run.pk, JobState.DONE, 1)
        ]
    assert Collection.objects.count() == 3


def test_a_failed_survey_is_tried_again_later(trained_site):
    failed = Survey.objects.filter(state=JobState.FAILED)
    failed.create(run_id=live_model().run_id, state=JobState.FAILED, finished_at=timezone.now())
    survey()
    assert not Collection.objects.exists()
    failed.update(finished_at=timezone.now() - timedelta(hours=1))
    survey()
    assert Collection.objects.exists()


def test_a_large_site_is_sampled(trained_site, monkeypatch):
    live = live_model()
    monkeypatch.setattr(surveying, "MOST_RATINGS", live.popularity.sum() // 2)
    assert len(surveying._sample(live)) == len(trained_site.raters) // 2


def test_films_deleted_since_the_training_are_left_out(trained_site):
    delete_movies(movie_ids=[film.pk for film in trained_site.horror[:2]])
    survey()
    assert sorted(Collection.objects.values_list("size", flat=True)) == [10, 12, 12]


def test_a_site_of_three_films_has_no_collections(db):
    for title in "ABC":
        make_movie(title)
    train_now(may_tune=False)
    survey()
    assert Survey.objects.get().state == JobState.DONE
    assert not Collection.objects.exists()
