import re

import pytest
from playwright.sync_api import expect

from movierec.ratings.services import rate

pytestmark = pytest.mark.browser


def stars(user):
    return [rating.stars for rating in user.ratings.all()]


def toast(page):
    return page.locator("#toasts")


@pytest.fixture
def fan(alice, trained_site):
    for film in trained_site.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    return alice


def test_stars_are_set_changed_and_cleared_by_keyboard_without_a_reload(page_as, site, alice):
    page = page_as(alice)
    page.goto(site.films[0].get_absolute_url())
    page.evaluate("window.unreloaded = true")
    page.get_by_role("link", name="Horror Director 0").press("Tab")
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(toast(page)).to_contain_text("You gave Horror 0 3.5 stars.")
    assert stars(alice) == [3.5]

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(toast(page)).to_contain_text("3 stars.")
    page.keyboard.press("Delete")
    expect(toast(page)).to_contain_text("cleared")
    assert stars(alice) == []

    page.keyboard.press("Control+z")
    expect(page.get_by_role("radio", name="3 stars", exact=True)).to_be_checked()
    assert stars(alice) == [3]
    assert page.evaluate("window.unreloaded")


@pytest.mark.parametrize("action", ["Not interested", "Seen"])
def test_a_film_leaves_the_list_and_undo_brings_it_back(page_as, fan, action):
    page = page_as(fan, phone=True)
    page.goto("/for-you/")
    titles = page.locator(".pick-title")
    first = titles.first.inner_text()
    page.get_by_role("button", name=action).first.tap()
    expect(titles.get_by_text(first, exact=True)).to_have_count(0)
    page.get_by_role("button", name="Undo").tap()
    expect(titles.first).to_have_text(first)
    assert not fan.marks.exists()


def test_the_list_waits_for_someone_choosing_stars_by_keyboard(page_as, fan):
    page = page_as(fan)
    page.goto("/for-you/")
    title = page.locator(".pick-title a").first
    first = title.inner_text()
    title.focus()
    page.keyboard.press("Tab")
    page.get_by_role("radio").first.press("ArrowRight")
    expect(toast(page)).to_contain_text("1 star.")
    page.keyboard.press("ArrowRight")
    expect(toast(page)).to_contain_text(f"{first} 1.5 stars.")
    page.keyboard.press("Enter")
    expect(title).not_to_have_text(first)
    expect(title).to_be_focused()


def test_a_film_is_rated_from_its_card(page_as, site, alice):
    page = page_as(alice)
    page.goto("/films/?q=western+11")
    page.get_by_role("button", name="Rate or mark Western 11").click()
    page.get_by_role("radio", name="4.5 stars").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator(".score.own").first).to_have_text("Your rating 4.5")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".score.own").first).to_be_hidden()
    assert stars(alice) == []


def test_filters_live_in_the_url_and_outlast_a_rating(page_as, fan):
    page = page_as(fan)
    page.goto("/for-you/")
    titles = page.locator(".pick-title")
    page.get_by_text("Filters", exact=False).first.click()
    page.get_by_role("group", name="Any of these").get_by_label("Western").check()
    expect(titles).to_have_text([re.compile("Western")] * 12)
    page.get_by_role("slider").press("End")
    expect(page).to_have_url(re.compile(r"\?genre=Western&adventure=1$"))
    page.get_by_role("radio", name="4 stars", exact=True).first.click()
    expect(titles).to_have_text([re.compile("Western")] * 11)


def test_a_rating_that_fails_is_taken_back_and_explained(page_as, site, alice, console_errors):
    page = page_as(alice)
    page.goto(site.films[0].get_absolute_url())
    page.context.set_offline(True)
    page.get_by_role("radio", name="4 stars", exact=True).click()
    expect(toast(page)).to_contain_text("Check your connection")
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    console_errors.clear()


def test_an_ended_session_leads_to_signing_in(page_as, site, alice):
    page = page_as(alice)
    page.goto("/films/")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Rate or mark").first.click()
    expect(page).to_have_url(re.compile(r"/accounts/login/\?next=%2Ffilms%2F$"))


def test_rating_and_commenting_need_no_javascript(page_as, site, alice):
    page = page_as(alice, java_script_enabled=False)
    page.goto(site.films[0].get_absolute_url())
    page.get_by_role("radio", name="2.5 stars").check()
    page.get_by_role("button", name="Save rating").click()
    expect(page.get_by_text("You gave Horror 0 2.5 stars.")).to_be_visible()
    page.get_by_role("button", name="Clear rating").click()
    assert stars(alice) == []
    page.get_by_role("button", name="Undo").click()
    assert stars(alice) == [2.5]

    page.locator("#comments textarea").fill("Slow, then not slow at all.")
    page.get_by_role("button", name="Post comment").click()
    expect(page.get_by_text("Slow, then not slow at all.")).to_be_visible()
    assert alice.comments.count() == 1
