"""Arranging a list and adding to one, on a slow link, by keyboard, by touch and in two tabs."""

import pytest
from playwright.sync_api import expect

from movierec.lists import services
from tests.browser.test_presses import button, values
from tests.lists.conftest import films, top  # noqa: F401

pytestmark = pytest.mark.browser


def check_order(page, movie_list, expected):
    page.check(
        shown=lambda: page.locator(".list-entries .film-line > :last-child > b").all_inner_texts(),
        stored=lambda: [entry.movie.title for entry in movie_list.entries.all()],
        expected=expected,
    )


def test_quick_moves_by_button_and_keyboard_beside_another_tab(slow_page, top, films, alice):  # noqa: F811
    page = slow_page(alice, f"/lists/{top.pk}/films/")
    services.move_to(movie_list=top, movie_id=films[3].pk, number=1)  # This is the other tab.
    down = button(page, "Move down: Ran")
    page.press_quickly(down, down)
    expect(page.locator(".list-entries li").first).to_contain_text("Big")
    page.slow.set()
    button(page, "Move up: Heat").focus()
    for key in ["ArrowUp", "Enter"]:
        page.keyboard.press(key)
    page.settle()
    expect(button(page, "Move up: Heat")).to_be_focused()
    check_order(page, top, ["Heat", "Big", "Duel", "Ran"])


def test_a_finger_drags_a_film_and_a_note_outlives_a_move(slow_page, top, alice):  # noqa: F811
    page = slow_page(alice, f"/lists/{top.pk}/films/", phone=True)
    page.get_by_label("Note, number or removal: Big").click()
    page.get_by_role("textbox", name="Note").fill("The piano")
    start, end = (page.locator(".list-handle").nth(n).bounding_box() for n in (0, 2))
    screen = page.context.new_cdp_session(page.page)
    for kind, ys in [("Start", [start["y"] + 20]), ("Move", [end["y"] + 50]), ("End", [])]:
        points = [{"x": start["x"] + 20, "y": y} for y in ys]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.locator(".toast")).to_contain_text("Ran is now number 3.")
    page.settle()
    page.press_twice(button(page, "Save the note"))
    expect(page.locator(".film-note")).to_have_text("The piano")
    check_order(page, top, ["Duel", "Heat", "Ran", "Big"])


def test_a_heart_and_two_lists_from_a_films_page(slow_page, top, films, alice):  # noqa: F811
    page = slow_page(alice, films[0].get_absolute_url())
    page.locator("summary", has_text="Add to a list").click()
    page.get_by_label("Name of a new list").fill("Samurai")
    add = button(page.locator(".list-picker"), "Add")
    page.press_quickly(add, add, button(page, "Top four"), button(page, "Liked"))
    expect(button(page, "Samurai")).to_have_attribute("aria-pressed", "true")
    expect(button(page, "Top four")).to_have_attribute("aria-pressed", "false")
    assert [entry.movie_list.name for entry in films[0].list_entries.all()] == ["Samurai"]
    page.check(
        shown=lambda: values(page, ".controls [aria-pressed=true]", "data-mark"),
        stored=lambda: [mark.kind for mark in alice.marks.all()],
        expected=["liked"],
    )
