"""Every page, whoever wrote it: no axe-core violation, no CSP error, and it fits a phone."""

import pytest
from playwright.sync_api import expect

from movierec.users.services import set_site_private
from tests.browser.conftest import DESKTOP, PHONE
from tests.tour import furnish, is_page, page_urls

pytestmark = pytest.mark.browser

MORE = [
    "/search/?q=horror",
    "/films/?q=zzz",
    "/lists/seen/",
    "/api/v1/docs/",
    "/admin/",
    "/admin/movies/movie/",
    "/admin/movies/movie/add/",
]
# These show a visitor something else than a member. The rest are looked at once.
PUBLIC = ["home", "movie", "for_you", "club_join"]
CHANGEABLE = ["color-contrast", "link-in-text-block", "link-name", "scrollable-region-focusable"]
UNFOLD = "document.querySelectorAll('main details:not(.menu)').forEach(part => part.open = true)"


def faults(page, violations):
    """Everything in light on a desktop, then what dark and a phone can change."""
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(DESKTOP)
    found = violations(page)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    found += violations(page, runOnly=CHANGEABLE)
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        found.append(f"{page.url} scrolls sideways on a phone")
    return found


@pytest.mark.timeout(600)
def test_every_page(page_as, pages_as, violations, trained_site, admin, alice, console_errors):
    urls = page_urls(furnish(admin, alice, trained_site.films))
    found, seen = [], set()
    for user in [admin, None]:
        client, page = pages_as(user), page_as(user)
        for name, url in [*urls.items(), *zip(MORE, MORE, strict=True)]:
            response = client.get(url)
            # One page of each error is enough.
            key = name if response.status_code == 200 else response.status_code
            if is_page(response) and (key not in seen or key in PUBLIC):
                seen.add(key)
                assert "default-src 'self'" in response["Content-Security-Policy"]
                assert "unsafe" not in response["Content-Security-Policy"]
                page.goto(url)
                page.locator("h1").first.wait_for()
                page.evaluate(UNFOLD)
                found += faults(page, violations)
                if response.status_code != 200:
                    console_errors.remove(next(e for e in console_errors if page.url in e))
    assert not found, "\n".join(found)
    assert {"home", "club", "import", "manage_experiment", "account_signup", 404} <= seen


def test_what_opens_over_a_page(page_as, violations, trained_site, alice):
    page = page_as(alice)
    page.goto("/films/?genre=Horror&year_to=1981")

    page.get_by_role("button", name="Rate or mark Horror 1").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert faults(page, violations) == []

    page.get_by_role("dialog").get_by_role("button", name="Watchlist").click()
    page.get_by_role("button", name="Undo").hover()
    page.get_by_role("combobox", name="Search").fill("horror")
    expect(page.get_by_role("listbox")).to_be_visible()
    assert faults(page, violations) == []

    page.get_by_label("Your account").click()
    assert faults(page, violations) == []


def test_a_private_sites_door_has_working_scripts(page_as):
    set_site_private(private=True)
    page = page_as(None)
    for url in ["/accounts/signup/", "/accounts/password/reset/", "/"]:
        page.goto(url)
    page.get_by_role("button", name="Light or dark").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
