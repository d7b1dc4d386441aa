import pytest

from movierec.experiments.kinds import GROUPS, Kind
from movierec.experiments.models import Experiment
from movierec.ratings.models import Rating

PAGE, API = "/manage/experiments/", "/api/v1/experiments/"
PLAN = {"kinds": ["ranking"], "model_names": ["graph", "popular"], "max_raters": 100}


def test_an_admin_runs_experiments_and_reads_each_result(
    site, admin, pages_as, work, django_assert_max_num_queries
):
    client = pages_as(admin)
    url = client.post(PAGE, PLAN | {"kinds": Kind.values}).url
    assert "Waiting for a worker" in client.get(url).text
    assert client.get(f"{url}csv/").status_code == 404
    work()

    for kind in Kind:
        with django_assert_max_num_queries(6):
            text = client.get(url, {"show": kind.value}).text
        assert f"<h2>{kind.label}</h2>" in text
        if kind in GROUPS["diaries"]:
            assert "It needs members who have 20 dated ratings" in text
        else:
            assert '<svg class="chart"' in text
            assert "paired t-test against graph" in text
    download = client.get(f"{url}csv/")
    assert download.text.startswith("experiment,setting,model,metric,value,low,high,against,p_")
    assert "attachment" in download["Content-Disposition"]
    with django_assert_max_num_queries(7):
        assert url in client.get(PAGE).text


def test_the_api_does_the_same(site, admin, api_as, work, django_assert_max_num_queries):
    api = api_as(admin)
    started = api.post(API, {"experiments": ["fusion"]})
    assert started.status_code == 202
    url = f"{API}{started.data['id']}/"
    assert api.get(url).data["report"] is None
    work()

    with django_assert_max_num_queries(3):
        report = api.get(url).json()["report"]
    errors = {f["model"]: f["value"] for f in report["figures"] if f["metric"] == "mae"}
    assert list(errors) == ["rbm-tfidf", "rbm", "tfidf", "popular"]
    assert errors["rbm-tfidf"] < errors["popular"]
    assert len(api.get(f"{url}csv/", HTTP_ACCEPT="text/csv").text.splitlines()) == 9
    with django_assert_max_num_queries(6):
        assert [row["state"] for row in api.get(API).data["results"]] == ["done"]


def test_one_at_a_time_until_it_is_cancelled(site, admin, pages_as, api_as, work):
    client = pages_as(admin)
    url = client.post(PAGE, PLAN).url
    assert "already under way" in client.post(PAGE, PLAN).text
    assert "Cancelled" in client.post(f"{url}cancel/", follow=True).text
    second = api_as(admin).post(API, {"experiments": ["next"]}).data["id"]
    assert api_as(admin).post(f"{API}{second}/cancel/").data["state"] == "cancelled"
    work()
    assert not Experiment.objects.filter(report__isnull=False).exists()


def test_an_empty_site_is_told_what_to_do(admin, pages_as, work):
    client = pages_as(admin)
    url = client.post(PAGE, PLAN).url
    work()
    assert "Import a data set first" in client.get(url).text


def test_an_experiment_with_too_few_ratings_says_so(site, admin, pages_as, work):
    client = pages_as(admin)
    Rating.objects.update(half_stars=2)
    url = client.post(PAGE, PLAN).url
    work()
    assert "too few ratings" in client.get(url).text


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"experiments": []},
        {"experiments": ["svd"]},
        {"experiments": ["next"], "models": [[]]},
        {"experiments": ["next"], "max_raters": 10**30},
    ],
)
def test_bad_plans_are_refused(admin, api_as, body):
    assert api_as(admin).post(API, body).status_code == 400


def test_members_are_kept_out(alice, pages_as, api_as):
    assert pages_as(alice).post(PAGE, PLAN).status_code == 403
    assert api_as(alice).post(API, {"experiments": ["next"]}).status_code == 403
    assert not Experiment.objects.exists()


def test_a_queued_run_says_that_it_waits_for_the_experiment(admin, pages_as):
    client = pages_as(admin)
    experiment = Experiment.objects.create(kinds=["next"], state="running")
    assert "since they share a worker" in client.post("/manage/", follow=True).text
    client.post(f"/manage/experiments/{experiment.pk}/cancel/")
    assert "since they share a worker" not in client.get("/manage/").text
