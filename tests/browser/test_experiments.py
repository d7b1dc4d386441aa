import pytest
from playwright.sync_api import expect

from filtering.services import train_now
from filtering.training.runs import live_run

pytestmark = pytest.mark.browser


def test_an_admin_compares_models_offline_and_then_on_members(
    page_as, site, admin, work, violations
):
    train_now(model_name="popular")
    page = page_as(admin)
    page.goto("/manage/")
    page.get_by_role("link", name="Research").click()
    page.get_by_role("link", name="Experiments").click()
    page.get_by_text("Models and sample size").click()
    for model in ("graph", "popular"):
        page.get_by_label(model, exact=True).check()
    assert violations(page) == []
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    work()
    expect(page.get_by_role("heading", name="nDCG@10: higher is better")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert "one-date,,graph,ndcg@10," in download.value.path().read_text()

    page.get_by_role("link", name="A/B tests").click()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    work()
    expect(page.get_by_label("Challenger (B)")).to_be_visible()
    assert violations(page) == []
    page.get_by_role("button", name="Start the test").click()
    expect(page.get_by_role("heading", name="Too little data to tell")).to_be_visible()
    page.get_by_role("button", name="End and make B live").click()
    expect(page.get_by_text("B went live")).to_be_visible()
    assert live_run().model_name == "graph"
