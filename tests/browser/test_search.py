import re

import pytest
from playwright.sync_api import expect

from tests.factories import make_movie

pytestmark = pytest.mark.browser


@pytest.fixture
def page(page_as):
    make_movie("Amélie", 2001, genres=["Comedy"], directors=["Jean-Pierre Jeunet"])
    make_movie("Alien", 1979, genres=["Horror"])
    page = page_as(None)
    page.goto("/films/")
    return page


def test_a_misspelt_film_is_reached_by_keyboard_alone(page):
    page.keyboard.press("/")
    page.keyboard.type("ameile")
    box, option = (
        page.get_by_role("combobox", name="Search"),
        page.get_by_role("listbox").get_by_role("option").first,
    )
    expect(page.locator("#suggested-all")).to_have_attribute("href", re.compile("ameile$"))
    expect(option).to_contain_text("Amélie")

    page.keyboard.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    page.keyboard.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", option.get_attribute("id"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Amélie")


def test_enter_shows_all_results_and_a_person_leads_to_their_films(page):
    page.get_by_role("combobox", name="Search").fill("jeunet")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Jean-Pierre Jeunet").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Jean-Pierre Jeunet")
    expect(page.locator(".film-title")).to_have_text(["Amélie"])


def test_the_catalogue_narrows_as_filters_change(page):
    page.locator("summary", has_text="Filters").click()
    page.get_by_role("group", name="Any of these genres").get_by_label("Horror").check()
    expect(page.locator(".film-title")).to_have_text(["Alien"])
    expect(page.locator("#film-count")).to_have_text("1 film")
    expect(page).to_have_url(re.compile(r"/films/\?genre=Horror$"))
