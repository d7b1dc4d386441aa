from filtering.models import TrainingRun
from filtering.training import runs
from filtering.training.pipeline import train_now


def test_an_admin_retrains_and_sees_progress_then_the_result(site, admin, pages_as, work):
    client = pages_as(admin)
    assert "Nothing has been trained yet" in client.get("/manage/").text
    assert 'hx-trigger="every 1s"' in client.post("/manage/", {"model": "graph"}, follow=True).text
    work()
    page = client.get("/manage/").text
    assert 'hx-trigger="every 1s"' not in page
    assert f"{runs.live_run().ndcg:.3f}" in page
    assert runs.live_run().model_name == "graph"


def test_other_models_are_offered_only_under_research(trained_site, admin, pages_as):
    client = pages_as(admin)
    training = client.get("/manage/").text
    assert "Retrain" in training
    assert not any(word in training for word in ["item-knn", "Experiments", "A/B"])
    assert "<option>item-knn</option>" in client.get("/manage/research/").text
    for url in ["/manage/research/", "/manage/experiments/", "/manage/ab-tests/"]:
        assert '<a aria-current="page" href="/manage/research/">Research' in client.get(url).text


def test_a_run_kept_aside_goes_live_only_when_asked(trained_site, admin, pages_as, work):
    client, before = pages_as(admin), runs.live_run()
    client.post("/manage/", {"model": "popular", "aside": "on"})
    work()
    assert runs.live_run() == before
    aside = TrainingRun.objects.latest("pk")
    assert "now live" in client.post(f"/manage/runs/{aside.pk}/make-live/", follow=True).text
    assert runs.live_run() == aside


def test_a_cancelled_run_never_trains(site, admin, pages_as, work):
    client = pages_as(admin)
    client.post("/manage/", {"model": "popular"})
    run = runs.unfinished_run()
    client.post(f"/manage/runs/{run.pk}/cancel/")
    work()
    assert runs.live_run() is None
    assert "no longer kept" in client.post(f"/manage/runs/{run.pk}/make-live/", follow=True).text


def test_queries_do_not_grow_with_the_runs(site, admin, pages_as, count_queries):
    client = pages_as(admin)
    train_now(model_name="popular")
    few = count_queries(client, "/manage/")
    for _ in range(3):
        train_now(model_name="popular")
    assert count_queries(client, "/manage/") == few
