"""A site's first minutes, through `movierec serve` with its real workers and broker."""

import re

import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.processes.members import write_dataset
from tests.processes.sites import Site

pytestmark = [pytest.mark.browser, pytest.mark.processes, pytest.mark.timeout(600)]


def sign_up(page, url, username):
    page.goto(url)
    page.fill("[name=username]", username)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your account")).to_be_visible()


def test_sign_up_rate_see_the_list_change_and_retrain(tmp_path, open_browser):
    with Site(tmp_path / "site") as site:
        site.run("import_dataset", write_dataset(tmp_path / "films", raters=150))
        site.run("train")
        admin_link = re.search(r"http\S+/welcome/\S+", site.serve().said())[0]

        member = open_browser(site.url)
        sign_up(member, "/accounts/signup/", "alice")
        member.get_by_role("link", name="For you", exact=True).click()
        expect(member.get_by_role("heading", level=1)).to_have_text("Popular and well liked")

        loved = member.locator(".pick", has_text="Western").first
        title = loved.locator(".pick-title").inner_text()
        loved.get_by_role("radio", name="5 stars", exact=True).click()
        expect(member.get_by_role("heading", level=1)).to_have_text("For you")
        expect(member.locator(".pick").first).to_contain_text("Western")
        expect(member.locator(".picks")).to_contain_text(f"Because you liked {title}.")
        assert title not in member.locator(".pick-title").all_inner_texts()

        admin = open_browser(site.url)
        sign_up(admin, admin_link, "ada")
        admin.goto("/manage/")
        admin.get_by_role("button", name="Retrain").click()
        latest = admin.get_by_role("region", name="Past runs").get_by_role("row").nth(1)
        expect(latest).to_contain_text(re.compile(r"#2.*Live", re.DOTALL), timeout=120_000)

        member.reload()
        expect(member.locator(".pick").first).to_contain_text("Western")
        assert "Traceback" not in site.logs()
        for page in (member, admin):  # The dashboard polls, and the site is about to stop.
            page.close()
