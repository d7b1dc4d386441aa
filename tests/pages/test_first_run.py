from django.contrib.staticfiles import finders
from django.test import Client

from movierec.users.services import set_site_private


def test_the_checklist_is_for_admins_until_they_skip_it(admin, alice, pages_as):
    page = pages_as(admin)
    assert [step.done for step in page.get("/").context["checklist"]] == [False] * 4 + [True]
    assert "Set up for your household" not in pages_as(alice).get("/").text
    assert "Set up for your" not in page.post("/manage/checklist/hide/", follow=True).text


def test_a_private_site_can_be_installed(db, client):
    set_site_private(private=True)
    icons = client.get("/manifest.webmanifest").json()["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    assert all(finders.find(icon["src"].removeprefix("/static/")) for icon in icons)


def test_a_wrong_origin_names_the_setting(db):
    browser = Client(enforce_csrf_checks=True, headers={"Origin": "https://testserver"})
    browser.get("/accounts/login/")
    refusal = browser.post("/accounts/login/")
    assert (refusal.status_code, "MOVIEREC_URL" in refusal.text) == (403, True)
