import re

import pytest
from playwright.sync_api import expect

from tests.discovery.sites import build_collections
from tests.factories import PASSWORD

pytestmark = pytest.mark.browser

DOUBLE_TAP_MS = 400  # A second tap within this time is dropped.


def button(page, name):
    return page.get_by_role("button", name=name)


def card(page):
    return page.locator(".picker-card h2")


def test_a_newcomer_on_a_phone_goes_from_sign_up_to_their_own_list(
    page_as, trained_site, violations
):
    build_collections()
    page = page_as(None, phone=True)
    page.goto("/")
    page.get_by_role("link", name="Find my taste").click()
    page.fill("[name=username]", "carol")
    for name in ("password1", "password2"):
        page.fill(f"[name={name}]", PASSWORD)
    page.keyboard.press("Enter")

    first = card(page).inner_text()
    button(page, "Awful").tap()
    expect(page.get_by_text("Film 2 of 10")).to_be_visible()
    assert violations(page) == []
    button(page, "Undo").tap()
    expect(card(page)).to_have_text(first)

    for number in range(1, 11):
        expect(page.get_by_text(f"Film {number} of 10")).to_be_visible()
        expect(button(page, "Haven’t seen it")).to_be_in_viewport()
        page.wait_for_timeout(DOUBLE_TAP_MS)
        is_western = card(page).inner_text().startswith("Western")
        button(page, "Loved it" if is_western else "Haven’t seen it").tap()
    expect(page.get_by_text("Here is your list")).to_be_visible()
    expect(page.locator(".pick-title").first).to_have_text(re.compile("Western"))


@pytest.mark.parametrize("scripts", [True, False])
def test_a_favourite_is_found_and_rated_by_keyboard(scripts, page_as, site, alice):
    page = page_as(alice, java_script_enabled=scripts)
    page.goto("/welcome/")
    page.get_by_label("Or search for a favourite").fill("comedy 11")
    page.keyboard.press("Enter")
    page.locator("#picker-matches a").first.press("Enter")
    expect(card(page)).to_have_text("Comedy 11")
    button(page, "Good").press("Enter")
    expect(page.get_by_text("Film 2 of 10")).to_be_visible()
    if scripts:
        expect(button(page, "Good")).to_be_focused()
    button(page, "See my list").press("Enter")
    expect(page.get_by_text("Here is your list")).to_be_visible()
    assert list(alice.ratings.values_list("movie", "half_stars")) == [(site.comedy[11].pk, 8)]
