import html
import re

import pytest
from django.urls import resolve
from django.utils import translation

from filtering.queries import Reason
from movierec.ratings.models import MarkKind
from movierec.ratings.services import set_mark
from tests.pages.rendering import rendered


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def explanation(reasons):
    return words(rendered("{% explanation reasons %}", reasons=reasons))


def test_a_cards_controls_lead_to_their_views(pages_as, site, alice):
    browser = pages_as(alice)
    pages = browser.get("/films/").text + browser.get("/for-you/").text
    addresses = re.findall(r'hx-(?:get|post)="(/films/\d[^"]*)"', pages)
    assert {resolve(url).url_name for url in addresses} == {"film_actions", "mark", "rate"}


def test_two_liked_films_share_a_sentence_and_their_titles_stay_text():
    given = [Reason("film", 1, "<i>Up</i>"), Reason("director", 2, "Ozu"), Reason("film", 3, "%s")]
    assert explanation(given) == f"Because you liked <i>Up</i> and %s. {given[1].text}"
    assert explanation(given[:2]) == f"{given[0].text} {given[1].text}"
    linked = given[0]._replace(link_kind="director", link_name="Miyazaki")
    assert explanation([linked, *given[1:]]) == f"{linked.text} {given[1].text}"


def test_stars_are_named_in_the_readers_language():
    stars = '{% include "ui/film.html#stars" with stars=3.5 %}'
    assert 'aria-label="3.5 stars"' in rendered(stars)
    with translation.override("vi"):
        assert 'aria-label="3,5 sao"' in rendered(stars)


@pytest.mark.parametrize(("action", "fields"), [("rate/", {"rating": 4}), ("mark/seen/", {})])
def test_undo_puts_a_film_back_on_the_watchlist(pages_as, site, alice, action, fields):
    film, browser = site.films[0], pages_as(alice)
    set_mark(user=alice, movie=film, kind=MarkKind.WATCHLIST, on=True)
    url = film.get_absolute_url() + action
    toast = browser.post(url, fields, headers={"HX-Request": "true"}).text
    assert not alice.marks.filter(kind=MarkKind.WATCHLIST).exists()
    browser.post(url, dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', toast)))
    assert [mark.kind for mark in alice.marks.all()] == [MarkKind.WATCHLIST]
    assert not alice.ratings.exists()


@pytest.mark.parametrize(("value", "ticked"), [("0", False), ("1", True), ("true", True)])
def test_the_watchlist_box_shows_what_the_address_means(pages_as, site, alice, value, ticked):
    page = pages_as(alice).get("/for-you/", {"watchlist": value}).text
    assert ('name="watchlist" value="1" checked' in page) == ticked
