import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from filtering.models import TrainingRun, Trigger
from filtering.serving.assignment import in_challenge, serving
from filtering.serving.recommendations import recommend
from filtering.training import runs
from filtering.training.pipeline import train_now
from movierec.experiments import abtests, tallies, tasks
from movierec.experiments.models import ABTest, Impression
from movierec.ratings.models import Mark, Rating
from movierec.users.models import User

PAGE, API = "/manage/ab-tests/", "/api/v1/ab-tests/"


@pytest.fixture
def challenger(site):
    earlier = train_now(model_name="tfidf")
    train_now(model_name="graph")
    return earlier


@pytest.fixture
def test(challenger):
    return abtests.start_test(challenger=challenger)


@pytest.fixture
def fan(site, alice):
    Rating.objects.create(user=alice, movie=site.horror[0], half_stars=10)
    return alice


def results(test):
    abtests.refresh_latest()
    test.refresh_from_db()
    return test.results


def arm_of(member, test):
    return results(test)["challenger" if in_challenge(member.pk, test.challenger_id) else "control"]


def show_a_crowd(test, films, taken_by_arm):
    """120 members are shown four films, and save about as many as their arm's entry says."""
    crowd = User.objects.bulk_create(User(username=f"member{n}") for n in range(120))
    Impression.objects.bulk_create(
        Impression(test=test, user=member, movie=film) for member in crowd for film in films[:4]
    )
    arms = [[m for m in crowd if in_challenge(m.pk, test.challenger_id) == b] for b in (0, 1)]
    Mark.objects.bulk_create(
        Mark(user=member, movie=film, kind="watchlist")
        for members, taken in zip(arms, taken_by_arm, strict=True)
        for n, member in enumerate(members)
        for film in films[: taken + n % 2]
    )


def test_members_are_split_evenly_and_anew_for_each_challenger():
    first, second = ([in_challenge(pk, run) for pk in range(4000)] for run in (1, 2))
    assert sum(first) == pytest.approx(2000, abs=100)
    assert sum(a == b for a, b in zip(first, second, strict=True)) == pytest.approx(2000, abs=100)


def test_a_film_counts_once_however_often_it_is_shown(test, fan):
    recommend(fan, limit=5)
    with CaptureQueriesContext(connection) as queries:
        recommend(fan, limit=5)
    assert [q["sql"][:6] for q in queries if "experiments_" in q["sql"]] == ["SELECT"]
    recommend(fan, limit=8)
    assert arm_of(fan, test) == {
        "members": 1,
        "shown": 8,
        "taken": 0,
        "share": {"value": 0, "low": None, "high": None},
    }


def test_what_counts_as_taken_up(site, test, fan, api_as):
    api = api_as(fan)
    saved_before = site.horror[1]
    Mark.objects.create(user=fan, movie=saved_before, kind="watchlist")
    shown = [item.movie for item in recommend(fan, limit=11).items]
    shown.remove(saved_before)
    saved, liked, both, middling, imported, hidden = shown[:6]
    not_shown = next(film for film in site.comedy if film not in shown)
    for film, kind in [(saved, "watchlist"), (both, "watchlist"), (hidden, "hidden")]:
        Mark.objects.create(user=fan, movie=film, kind=kind)
    for film, stars in [(liked, 4), (both, 5), (middling, 3.5), (not_shown, 5)]:
        assert api.put(f"/api/v1/movies/{film.pk}/rating/", {"rating": stars}).status_code < 300
    Rating.objects.create(user=fan, movie=imported, half_stars=10, time=1_000_000_000)
    assert arm_of(fan, test)["taken"] == 3


def test_members_of_a_damaged_challenger_do_not_count(site, test):
    crowd = User.objects.bulk_create(User(username=f"member{n}") for n in range(12))
    TrainingRun.objects.filter(pk=test.challenger_id).update(damaged=True)
    for member in crowd:
        Rating.objects.create(user=member, movie=site.horror[0], half_stars=10)
        recommend(member)
    kept = sum(not in_challenge(member.pk, test.challenger_id) for member in crowd)
    assert [results(test)[arm]["members"] for arm in ("control", "challenger")] == [kept, 0]


@pytest.mark.parametrize(
    ("taken", "verdict", "words"),
    [
        ((1, 1), "no_difference", "No clear difference"),
        ((2, 1), "control_wins", "A does better"),
        ((0, 2), "challenger_wins", "B does better"),
    ],
)
def test_verdicts(
    site, test, admin, pages_as, api_as, django_assert_max_num_queries, taken, verdict, words
):
    client, api = pages_as(admin), api_as(admin)
    assert "Too little data to tell" in client.get(PAGE).text
    show_a_crowd(test, site.films, taken)
    with django_assert_max_num_queries(12):
        assert words in client.get(PAGE).text
    with django_assert_max_num_queries(11):
        (row,) = api.get(API).json()["results"]
    assert row["results"]["verdict"] == verdict
    assert row["results"]["control"]["share"]["value"] == pytest.approx(
        (taken[0] + 0.5) / 4, abs=0.01
    )


def test_from_training_a_challenger_to_promoting_it(site, admin, fan, pages_as, work):
    client = pages_as(admin)
    assert "No model is live yet" in client.get(PAGE).text
    live = train_now(model_name="graph")
    assert "Train a challenger first" in client.get(PAGE).text
    client.post(f"{PAGE}train/", {"model": "item-knn"})
    work()
    (challenger,) = abtests.possible_challengers()
    assert (challenger.model_name, runs.live_run()) == ("item-knn", live)

    client.post(f"{PAGE}start/", {"challenger": challenger.pk})
    recommend(fan, limit=3)
    test = ABTest.objects.get()
    text = client.post(f"{PAGE}{test.pk}/end/", {"promote": ""}, follow=True).text
    assert "B went live" in text
    assert "0 of 3 taken up" in text
    assert (runs.live_run(), serving().challenger) == (challenger, None)
    assert not Impression.objects.exists()
    assert "already ended" in client.post(f"{PAGE}{test.pk}/end/", follow=True).text


def test_keeping_the_control_through_the_api(challenger, admin, api_as):
    api, live = api_as(admin), runs.live_run()
    started = api.post(API, {"challenger": challenger.pk})
    assert (started.status_code, started.data["control"]["id"]) == (201, live.pk)
    assert api.post(API, {"challenger": challenger.pk}).status_code == 400
    assert serving().challenger.id == challenger.pk
    ended = api.post(f"{API}{started.data['id']}/end/", {}).data
    assert ended["ended_at"] and not ended["promoted"]
    assert (runs.live_run(), serving().challenger) == (live, None)


@pytest.mark.parametrize("choice", ["live", None, 10**30, "\0", [1], 1.5])
def test_a_bad_challenger_is_refused(challenger, admin, api_as, pages_as, choice):
    choice = runs.live_run().pk if choice == "live" else choice
    assert api_as(admin).post(API, {"challenger": choice}).status_code == 400
    assert pages_as(admin).post(f"{PAGE}start/", {"challenger": str(choice)}).status_code == 302
    assert not ABTest.objects.exists()


def test_no_test_starts_just_before_a_new_model_would_end_it(challenger):
    runs.request_training(trigger=Trigger.ADMIN)
    with pytest.raises(ValidationError, match="being trained"):
        abtests.start_test(challenger=challenger)
    assert serving().challenger is None


def test_a_new_live_model_ends_the_test(test, fan):
    recommend(fan, limit=2)
    train_now(model_name="popular")
    tasks.sweep()
    test.refresh_from_db()
    assert (test.ended_at is not None, test.final, test.promoted) == (True, True, False)
    assert arm_of(fan, test)["shown"] == 2


def test_a_large_test_is_left_to_the_sweep(site, test, monkeypatch):
    monkeypatch.setattr(tallies, "QUICK_IMPRESSIONS", 100)
    show_a_crowd(test, site.films, (0, 2))
    assert results(test)["verdict"] == "too_little_data"
    tasks.sweep()
    assert results(test)["verdict"] == "challenger_wins"


def test_members_are_kept_out(test, alice, pages_as, api_as):
    assert pages_as(alice).post(f"{PAGE}{test.pk}/end/").status_code == 403
    assert api_as(alice).post(f"{API}{test.pk}/end/", {}).status_code == 403
    assert api_as(alice).get(API).status_code == 403
