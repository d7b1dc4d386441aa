import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from filtering.models import TrainingRun, Trigger
from filtering.queries import recommend
from filtering.services import record_shown, train_now
from filtering.serving.active_runs import active_runs, in_challenge
from filtering.training import runs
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


def show(member, limit=20):
    picks = recommend(member, limit=limit)
    record_shown(member, picks)
    return picks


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
    show(fan, limit=5)
    with CaptureQueriesContext(connection) as queries:
        show(fan, limit=5)
    assert [q["sql"][:6] for q in queries if "experiments_" in q["sql"]] == ["SELECT", "SELECT"]
    show(fan, limit=8)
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
    shown = [item.movie for item in show(fan, limit=11).items]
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
        show(member)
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
    with django_assert_max_num_queries(18):
        assert words in client.get(PAGE).text
    with django_assert_max_num_queries(18):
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
    show(fan, limit=3)
    test = ABTest.objects.get()
    text = client.post(f"{PAGE}{test.pk}/end/", {"promote": ""}, follow=True).text
    assert "B went live" in text
    assert "0 of 3 taken up" in text
    assert (runs.live_run(), active_runs().challenger) == (challenger, None)
    assert not Impression.objects.exists()
    assert "already ended" in client.post(f"{PAGE}{test.pk}/end/", follow=True).text


def test_keeping_the_control_through_the_api(challenger, admin, api_as):
    api, live = api_as(admin), runs.live_run()
    started = api.post(API, {"challenger": challenger.pk})
    assert (started.status_code, started.data["control"]["id"]) == (201, live.pk)
    assert api.post(API, {"challenger": challenger.pk}).status_code == 400
    assert active_runs().challenger.id == challenger.pk
    ended = api.post(f"{API}{started.data['id']}/end/", {}).data
    assert ended["ended_at"] and not ended["promoted"]
    assert (runs.live_run(), active_runs().challenger) == (live, None)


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
    assert active_runs().challenger is None


def test_the_count_of_films_shown_is_what_the_pages_and_the_api_showed(test, fan, pages_as, api_as):
    client, api = pages_as(fan), api_as(fan)
    seen = set()

    def check(ids):
        seen.update(ids)
        assert set(Impression.objects.values_list("movie", flat=True)) == seen
        assert arm_of(fan, test)["shown"] == len(seen)

    recommend(fan)
    client.head("/for-you/")
    check([])
    top = client.get("/").context["shelves"][0]
    check(item.movie.pk for item in top.items)
    rows = api.get("/api/v1/recommendations/?page=2&page_size=3").json()["results"]
    check(row["movie"]["id"] for row in rows)
    for query in ["?genre=Western&year_to=1981", "?page=5"]:
        page = client.get(f"/for-you/{query}")
        check(item.movie.pk for item in page.context["picks"].items)
    assert 0 < len(seen) < 35


def test_retraining_and_rolling_back_wait_for_the_end_of_the_test(test, admin, pages_as, api_as):
    client, api, before = pages_as(admin), api_as(admin), active_runs()
    for url in ["/manage/", f"/manage/runs/{test.challenger_id}/make-live/"]:
        assert "End the test first" in client.post(url, follow=True).text
    assert api.post("/api/v1/training-runs/", {}).status_code == 400
    with pytest.raises(CommandError, match="End the test first"):
        call_command("train")
    assert (active_runs(), runs.unfinished_run()) == (before, None)


def test_a_test_ends_when_its_live_model_has_to_be_replaced(test, fan):
    show(fan, limit=2)
    TrainingRun.objects.filter(pk=test.control_id).update(damaged=True)
    train_now(model_name="popular")
    tasks.sweep()
    test.refresh_from_db()
    assert (test.ended_at is not None, test.final, test.promoted) == (True, True, False)
    assert arm_of(fan, test)["shown"] == 2


def test_a_challenger_asked_for_during_another_run_is_refused_aloud(trained_site, admin, pages_as):
    other = runs.request_training(trigger=Trigger.ADMIN)
    text = pages_as(admin).post(f"{PAGE}train/", {"model": "graph"}, follow=True).text
    assert f"Run {other} is under way" in text
    assert "Training is under way" not in text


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
