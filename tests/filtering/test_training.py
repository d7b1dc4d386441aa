import random
import uuid
import weakref
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils import timezone

from filtering import tasks
from filtering.models import StoredList, TrainingRun, Trigger
from filtering.queries import recommend
from filtering.services import train_now
from filtering.serving import stored_lists
from filtering.serving.active_runs import active_runs
from filtering.serving.model_cache import live_model
from filtering.training import model_files, quality_check, runs, schedule
from filtering.training.schedule import training_due
from movierec.catalogue.datasets.signals import dataset_changed, dataset_removed
from movierec.core.jobs import services as jobs
from movierec.ratings.models import Rating
from movierec.ratings.services import rate
from movierec.ratings.tallies import recount
from movierec.users.models import User
from tests.factories import make_member, make_movie, make_site


def an_hour_passes():
    TrainingRun.objects.update(finished_at=F("finished_at") - timedelta(minutes=61))


def all_lists():
    return {row.user_id: row.movie_ids for row in StoredList.objects.all()}


def test_only_members_get_a_list(site, alice):
    rate(user=alice, movie=site.horror[0], stars=5)
    run = train_now(may_tune=False)
    assert (run.state, run.role) == ("done", "live")
    assert all_lists().keys() == {alice.pk}


def test_workers_store_the_same_lists_as_the_command(site, work, monkeypatch):
    monkeypatch.setattr(stored_lists, "CHUNK", 7)
    User.objects.update(is_member=True)
    train_now()
    by_command = all_lists()
    run = runs.request_training(trigger=Trigger.ADMIN)
    work()
    assert set(StoredList.objects.values_list("run_id", flat=True)) == {run.pk}
    assert all_lists() == by_command
    assert len(by_command) == len(site.raters)


def test_asking_twice_gives_one_run_and_delivering_twice_trains_once(site, work):
    first = runs.request_training(trigger=Trigger.ADMIN)
    assert runs.request_training(trigger=Trigger.ADMIN) == first
    jobs.start(first)
    work()
    assert list(TrainingRun.objects.values_list("state", "attempts")) == [("done", 1)]


def test_the_command_replaces_a_run_that_no_worker_will_finish(site):
    waiting = runs.request_training(trigger=Trigger.ADMIN)
    assert train_now(may_tune=False).role == "live"
    waiting.refresh_from_db()
    assert waiting.state == "cancelled"


def test_tuning_runs_at_first_and_when_the_data_has_changed_much(site):
    def tuned():
        return "Tuning" in dict(train_now().seconds)

    assert [tuned(), tuned()] == [True, False]
    for n in range(20):
        make_movie(f"Extra {n}")
    assert tuned()


def test_the_schedule_trains_only_when_data_has_changed(site, alice, work):
    tasks.sweep()
    work()
    assert runs.live_run().trigger == "schedule"
    an_hour_passes()
    assert not training_due()
    rate(user=alice, movie=site.horror[0], stars=5)
    assert training_due()
    tasks.sweep()
    work()
    rate(user=alice, movie=site.horror[0], stars=1)
    assert not training_due()
    an_hour_passes()
    assert training_due()


def test_an_empty_site_is_not_trained_and_an_untuned_model_is_followed_up(db):
    assert not training_due()
    make_site()
    train_now(may_tune=False)
    assert training_due()


def test_the_sweep_measures_a_commands_run_and_remakes_lists_whose_message_was_lost(site, work):
    train_now()
    User.objects.update(is_member=True)
    tasks.sweep()
    work()
    assert not stored_lists.members_due(active_runs()).exists()
    assert runs.live_run().ndcg > 0.5
    assert 0 < runs.live_run().coverage <= 1


def test_a_clearly_worse_model_is_held_back_only_on_the_schedule(db, work):
    site = make_site(films_a_genre=30)
    good = runs.request_training(trigger=Trigger.ADMIN)
    work()
    draw = random.Random(1)
    Rating.objects.all().delete()
    Rating.objects.bulk_create(
        Rating(user=rater, movie=film, half_stars=10)
        for rater in site.raters
        for film in draw.sample(site.films, 26)
    )
    recount(film.pk for film in site.films)

    worse = runs.request_training(trigger=Trigger.SCHEDULE)
    work()
    worse.refresh_from_db()
    assert (worse.state, worse.held_back, runs.live_run()) == ("done", True, good)
    an_hour_passes()
    assert not training_due()

    insisted = runs.request_training(trigger=Trigger.ADMIN)
    work()
    assert runs.live_run() == insisted


def test_rolling_back_and_pruning(site, alice, settings):
    settings.MODELS_KEPT = 2
    rate(user=alice, movie=site.horror[0], stars=5)
    first, second, third = (train_now(model_name=name) for name in ["graph", "graph", "popular"])
    assert set(model_files.stored_names()) == {str(second.key), str(third.key)}
    with pytest.raises(ValidationError, match="no longer kept"):
        runs.make_live(first)
    assert runs.live_run() == third
    runs.make_live(second)
    assert recommend(alice).items[0].movie in site.horror
    assert StoredList.objects.get().run_id == second.pk


def test_challengers_do_not_push_out_the_model_that_was_live(site, work):
    was_live = train_now(model_name="graph")
    for name in ["popular", "tfidf"]:
        runs.request_training(trigger=Trigger.ADMIN, model_name=name, goes_live=False)
        work()
    train_now(model_name="item-knn")
    runs.make_live(was_live)
    assert live_model().run_id == was_live.pk


def test_the_models_of_a_removed_data_set_go(site, work, settings):
    settings.MODELS_KEPT = 3
    before = train_now(model_name="graph")
    loaded_at = timezone.now()
    tainted = [train_now(model_name="graph") for _ in range(2)]
    dataset_removed.send(None, loaded_at=loaded_at)
    with pytest.raises(ValidationError, match="no longer kept"):
        runs.make_live(tainted[0])
    assert live_model().run_id == tainted[1].pk
    work()
    assert set(model_files.stored_names()) == {str(runs.live_run().key), str(before.key)}


def test_a_measurement_that_crashes_is_tried_again(site, work, monkeypatch):
    run = train_now()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(quality_check, "hold_out", lambda data: 1 / 0)
        tasks.measure(run.pk)
    tasks.sweep()
    work()
    assert runs.live_run().ndcg_by_rater


def test_a_worse_model_is_held_back_even_if_the_live_one_was_never_measured(db, work):
    make_site(films_a_genre=30)
    live = train_now(model_name="graph")
    worse = runs.request_training(trigger=Trigger.SCHEDULE, model_name="popular")
    work()
    worse.refresh_from_db()
    assert (worse.held_back, runs.live_run()) == (True, live)


def test_a_catalogue_with_no_ratings_is_trained_on_and_a_load_is_followed_up(
    alice, work, monkeypatch
):
    monkeypatch.setattr(schedule, "FILMS_IN_A_LOAD", 3)
    films = [make_movie(f"Film {n}", genres=[["Horror", "Comedy"][n % 2]]) for n in range(20)]
    tasks.sweep()
    work()
    rate(user=alice, movie=films[1], stars=5)
    picks = recommend(alice)
    assert picks.personal and picks.items[0].movie.genres == ["Comedy"]

    train_now()
    for n in range(3):
        make_movie(f"Loaded {n}")
    assert not training_due()
    monkeypatch.setattr(schedule, "LOAD_SETTLES", timedelta(0))
    assert training_due()


def test_a_run_that_has_read_the_old_data_starts_again_after_a_load(site):
    early = runs.request_training(trigger=Trigger.SCHEDULE)
    TrainingRun.objects.update(state="running", data_at=timezone.now())
    dataset_changed.send(None)
    assert runs.unfinished_run().pk > early.pk


def test_a_replaced_model_is_let_go(site):
    train_now(model_name="popular")
    replaced = weakref.ref(live_model())
    train_now(model_name="popular")
    assert live_model() and replaced() is None


def test_a_deleted_member_leaves_the_next_model(site, alice):
    rate(user=alice, movie=site.horror[0], stars=5)
    train_now(may_tune=False)
    alice_id = alice.pk
    assert alice_id in live_model().raters.ids
    alice.delete()
    train_now(may_tune=False)
    assert alice_id not in live_model().raters.ids


@pytest.mark.parametrize("damage", ["flip", "truncate", "delete"])
def test_a_damaged_model_keeps_the_last_list_and_is_replaced(site, alice, work, damage):
    rate(user=alice, movie=site.horror[0], stars=5)
    run = train_now()
    first, *rest = (item.movie for item in recommend(alice, limit=100).items)
    path = model_files.local_path(run.key)
    data = path.read_bytes()
    path.unlink()
    if damage != "delete":
        path.write_bytes(data[:100] if damage == "truncate" else bytes([data[0] ^ 1]) + data[1:])

    rate(user=alice, movie=first, stars=5)
    assert [item.movie for item in recommend(alice, limit=100).items] == rest
    tasks.sweep()
    work()
    assert live_model().run_id > run.pk


def test_members_keep_a_list_while_a_model_of_an_older_format_is_replaced(site, alice, work):
    rate(user=alice, movie=site.horror[0], stars=5)
    old = train_now()
    before = [item.movie for item in recommend(alice).items]
    # A new key stands for the restart, after which no process holds the model.
    TrainingRun.objects.update(manifest=old.manifest | {"format": 1}, key=uuid.uuid4())
    StoredList.objects.update(catalogue_version=None, details={}, history_use=None)
    meanwhile = recommend(alice)
    assert meanwhile.personal and [item.movie for item in meanwhile.items] == before
    assert all(item.reasons for item in meanwhile.items)
    tasks.sweep()
    work()
    assert runs.live_run().usable and runs.live_run() != old
    assert "Tuning" in runs.live_run().stage_seconds


def test_a_store_that_cannot_be_written_leaves_the_live_model(site, monkeypatch, caplog):
    good = train_now(may_tune=False)

    def full(*args):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("django.core.files.storage.FileSystemStorage._save", full)
    failed = train_now(may_tune=False)
    assert (failed.state, runs.live_run()) == ("failed", good)
    assert "Is the store full?" in failed.error
    assert "No space left" in caplog.text


def test_a_challenger_serves_a_stable_half(site):
    live, other = train_now(model_name="graph"), train_now(model_name="popular")
    runs.make_live(live)
    runs.start_challenge(other)
    members = [make_member(f"member{n}") for n in range(40)]
    stored_lists.refresh_lists(first=members[0].pk, last=members[-1].pk)
    served = dict(StoredList.objects.values_list("user_id", "run_id"))
    assert served == {member.pk: active_runs().run_for(member.pk).id for member in members}
    assert set(served.values()) == {live.pk, other.pk}
