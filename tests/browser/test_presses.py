"""Each kind of control, pressed twice and pressed in quick succession. See presses.py."""

import pytest
from playwright.sync_api import expect

from movierec.clubs import services as clubs
from movierec.comments import services as comments
from movierec.comments.models import Comment
from movierec.users.models import User
from tests.factories import PASSWORD

pytestmark = pytest.mark.browser


def button(within, name):
    return within.get_by_role("button", name=name)


def star(within, stars):
    return within.get_by_role("radio", name=f"{stars} stars", exact=True)


def values(page, selector, attribute):
    script = "(all, name) => all.map(each => each.getAttribute(name))"
    return page.locator(selector).evaluate_all(script, attribute)


def test_stars_and_marks(slow_page, site, alice):
    page = slow_page(alice, site.films[0].get_absolute_url())
    controls = page.locator(".controls")
    hide = button(controls, "Not interested")
    page.press_quickly(hide, hide, star(controls, 3.5), star(controls, 4))
    expect(page.locator(".toast")).to_have_text("You gave Horror 0 4 stars. Undo")
    page.press_twice(button(page, "Undo"))
    page.check(
        shown=lambda: (
            values(page, ".rater :checked", "value"),
            values(page, ".controls [aria-pressed=true]", "data-mark"),
        ),
        stored=lambda: (
            [str(rating.stars) for rating in alice.ratings.all()],
            [mark.kind for mark in alice.marks.all()],
        ),
        expected=(["3.5"], ["hidden"]),
    )


def test_two_films_of_a_list_and_the_undo_of_the_second(slow_page, site, alice):
    page = slow_page(alice, "/for-you/")
    picks = page.locator(".pick")
    first, second, third = map(int, values(page, ".pick", "data-film")[:3])
    page.press_quickly(*(star(picks.nth(n), 4) for n in range(2)), button(picks.nth(2), "Seen"))
    expect(page.locator(f".pick[data-film='{third}']")).to_have_count(0)
    page.press_quickly(button(page, "Undo"))
    page.check(
        shown=lambda: {first, second, third} - {*map(int, values(page, ".pick", "data-film"))},
        stored=lambda: {row.movie_id for row in [*alice.ratings.all(), *alice.marks.all()]},
        expected={first, second},
    )


def test_a_picker_answer_on_a_slow_link_and_a_double_click_on_a_fast_one(slow_page, site, alice):
    page = slow_page(alice, "/welcome/")
    page.press_twice(button(page, "Good"))
    page.mouse.move(*(corner + 5 for corner in [*button(page, "Fine").bounding_box().values()][:2]))
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.settle()
    page.check(
        shown=lambda: int(values(page, "progress", "value")[0]),
        stored=alice.ratings.count,
        expected=2,
    )


def test_a_clubs_shortlist_and_votes(slow_page, site, alice):
    club = clubs.create_club(user=alice, name="Fridays").club
    page = slow_page(alice, club.get_absolute_url())
    add = button(page.locator("#for-all"), "Shortlist")
    page.press_quickly(add.nth(0), add.nth(0), add.nth(1))
    vote = button(page, "Vote for")
    expect(vote).to_have_count(2)
    page.press_quickly(vote.nth(0), vote.nth(1), vote.nth(1))
    page.check(
        shown=lambda: page.locator(".candidate [aria-pressed=true]").count(),
        stored=lambda: club.shortlist.filter(voters__isnull=False).count(),
        expected=2,
    )


def test_a_comment_and_a_rating_before_its_page_has_loaded(slow_page, site, alice):
    page = slow_page(alice, site.films[0].get_absolute_url())
    page.locator("#comment-text").fill("Two\nlines")
    post = button(page, "Post comment")
    page.press_quickly(post, post, star(page, 2.5))
    page.check(
        shown=lambda: (page.locator(".comment").count(), values(page, ".rater :checked", "value")),
        stored=lambda: (alice.comments.count(), [str(row.stars) for row in alice.ratings.all()]),
        expected=(1, ["2.5"]),
    )


def test_two_plain_forms_of_one_page(slow_page, site, alice, admin):
    for text in ["One", "Two", "Three"]:
        comment = comments.write_comment(user=alice, movie=site.films[0], text=text)
        comments.report_comment(user=admin, comment=comment, reason="spam")
    page = slow_page(admin, "/manage/moderation/")
    remove = button(page, "Remove it")
    page.press_quickly(remove.nth(0), remove.nth(2))
    page.check(
        shown=page.locator(".comment-text").all_inner_texts,
        stored=lambda: [comment.text for comment in Comment.objects.all()],
        expected=["Two"],
    )


def test_signing_up_then_making_a_token(slow_page, site):
    page = slow_page(None, "/accounts/signup/")
    page.locator("[name=username]").fill("carol")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.press_twice(page.locator("main form button.primary"))
    expect(page.get_by_label("Your account")).to_be_visible()

    page.goto("/accounts/tokens/")
    page.locator("[name=name]").fill("phone")
    page.press_twice(button(page, "Create a token"))
    secret = page.locator("#copy-token").input_value()
    page.reload()
    expect(page.get_by_text("shown only once")).to_be_visible()
    assert secret not in page.content()
    assert User.objects.get(username="carol").tokens.count() == 1


def test_a_reply_is_put_back_after_signing_in_again(page_as, site, alice, bob):
    comment = comments.write_comment(user=bob, movie=site.films[0], text="Well?")
    page = page_as(alice)
    page.goto(comment.get_absolute_url())
    page.get_by_label("Your reply").fill("Yes")
    page.get_by_label("Contains spoilers").check()
    page.context.clear_cookies(name="sessionid")
    button(page, "Post reply").click()
    page.locator("[name=login]").fill("alice")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your reply")).to_have_value("Yes")
    button(page, "Post reply").click()
    assert list(comment.replies.values_list("text", "spoiler")) == [("Yes", True)]


def test_a_short_year_filters_and_an_error_comes_into_view(page_as, site, alice):
    page = page_as(alice, phone=True)
    page.goto("/for-you/")
    page.locator(".filters summary").click()
    page.get_by_label("From the year").fill("90")
    button(page, "Show films").click()
    page.wait_for_url("**year_from=1990*")

    page.set_viewport_size({"width": 390, "height": 300})
    page.goto(f"{site.films[0].get_absolute_url()}comments/new/")
    page.get_by_label("Your comment").fill(" ")
    button(page, "Post comment").click()
    expect(page.locator(".errorlist")).to_be_in_viewport()
