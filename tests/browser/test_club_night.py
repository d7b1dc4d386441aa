import pytest
from playwright.sync_api import expect

from movierec.clubs import queries, services
from movierec.ratings.services import rate
from tests.factories import make_movie

pytestmark = pytest.mark.browser


def test_a_club_night(page_as, trained_site, alice, bob, violations):
    for user, loved in [(alice, trained_site.horror), (bob, trained_site.comedy)]:
        for film in loved[:3]:
            rate(user=user, movie=film, stars=5)

    host = page_as(alice)
    host.goto("/clubs/")
    host.get_by_label("The club’s name").fill("Friday films")
    host.get_by_role("button", name="Create the club").click()
    link = host.get_by_label("Invitation link").input_value()

    guest = page_as(bob, phone=True)
    guest.goto(link)
    expect(guest.get_by_role("heading", name="What the club sees")).to_be_visible()
    guest.get_by_role("button", name="Join the club").click()
    expect(guest.get_by_role("heading", name="Films for all of you")).to_be_visible()

    host.get_by_role("link", name="Tonight").click()
    best = host.locator(".club-pick").first
    expect(best).to_contain_text("bob")
    host.get_by_label("bob").uncheck()
    expect(best).not_to_contain_text("bob")
    host.get_by_label("bob").check()
    expect(best).to_contain_text("bob")

    host.get_by_label("Nobody hates it").check()
    expect(best).to_contain_text("at worst")
    host.locator("summary", has_text="Filters").click()
    host.get_by_role("group", name="Any of these genres").get_by_label("Western").check()
    host.get_by_role("button", name="Show films").click()
    expect(host.locator(".club-pick", has_text="Western")).to_have_count(10)

    title = best.locator(".film-line > span > b").inner_text()
    best.get_by_role("button", name="Shortlist").click()
    host.get_by_role("button", name=f"Vote for {title}").click()
    expect(host.get_by_role("button", name="1 vote")).to_be_focused()
    expect(best).to_contain_text("at worst")

    # Neither reloads: each sees the other's doings arrive.
    guest.get_by_role("button", name="1 vote").click()
    expect(host.locator(".candidate")).to_contain_text("2 votes")
    assert violations(guest) == []


def test_ticks_from_two_phones_and_the_close_of_a_night(slow_page, site, alice, bob):
    host = services.create_club(user=alice, name="Fridays")
    services.join(user=bob, invitation=services.invite(by=host))
    services.set_present(by=host, member_ids=[])
    services.shortlist(by=host, movie=site.horror[0])
    services.vote(by=host, movie=site.horror[0], on=True)
    hers, his = (slow_page(user, host.club.get_absolute_url(), phone=True) for user in (alice, bob))
    hers.press_quickly(hers.get_by_label("alice"))
    his.press_quickly(his.get_by_label("bob"))
    his.check(
        shown=his.locator("#attendance :checked").count,
        stored=queries.present_members(host.club).count,
        expected=2,
    )
    his.press_twice(his.get_by_role("button", name="Take off"))
    his.get_by_role("button", name="Undo").click()
    his.press_twice(his.get_by_role("button", name="Watch Horror 0"))
    expect(his.locator(".chosen")).to_contain_text("Horror 0")
    assert host.club.nights.get().attendees.count() == 2


def test_a_poll_that_a_press_overtakes_is_dropped(page_as, site, alice, console_errors):
    host = services.create_club(user=alice, name="Fridays")
    services.shortlist(by=host, movie=site.horror[0])
    page, polls, held = page_as(alice), "**/tally/*", []
    page.route(polls, lambda route: held.append(route))
    with page.expect_request(polls):
        page.goto(host.club.get_absolute_url())
    page.get_by_role("button", name="Vote for Horror 0").click()
    expect(page.get_by_role("button", name="1 vote")).to_be_visible()
    with page.expect_request(polls), page.expect_request_finished():
        held[0].continue_()
    assert console_errors == []


def test_commenting_needs_no_javascript(page_as, alice):
    film = make_movie()
    page = page_as(alice, java_script_enabled=False)
    page.goto(film.get_absolute_url())
    page.get_by_label("Your comment").fill("The cat survives")
    page.get_by_label("Contains spoilers").check()
    page.get_by_role("button", name="Post comment").click()
    expect(page.get_by_text("The cat survives")).to_be_hidden()
    page.get_by_text("Spoilers ahead").click()
    expect(page.get_by_text("The cat survives")).to_be_visible()

    page.get_by_role("link", name="Reply").click()
    page.get_by_label("Your reply").fill("Good for him")
    page.get_by_role("button", name="Post reply").click()
    expect(page.locator(".replies")).to_contain_text("Good for him")
