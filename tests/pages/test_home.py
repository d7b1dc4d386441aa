import pytest
from pytest_django.asserts import assertContains, assertNotContains

from movierec.ratings.models import MarkKind
from movierec.ratings.services import rate, set_mark
from tests.discovery.sites import rate_all
from tests.factories import make_movie


def test_a_visitor_can_browse_and_is_invited_to_join(trained_site, client, settings):
    page = client.get("/")
    assertContains(page, "Popular and well liked")
    assertContains(page, "Find my taste")
    assertNotContains(page, "Top picks for you")
    settings.SIGNUP = "closed"
    assertNotContains(client.get("/"), "Find my taste")


def test_a_member_without_ratings_is_sent_to_the_picker(trained_site, alice, pages_as):
    page = pages_as(alice).get("/")
    assertContains(page, "Popular and well liked")
    assertContains(page, 'href="/welcome/"')


def test_ratings_without_a_model_say_what_is_coming(site, alice, pages_as):
    rate(user=alice, movie=site.horror[0], stars=5)
    assertContains(pages_as(alice).get("/"), "Your own picks appear once")


def test_an_empty_site_tells_its_admin_how_to_get_a_catalogue(admin, alice, pages_as):
    assertContains(pages_as(admin).get("/"), "Get a catalogue")
    assertContains(pages_as(alice).get("/"), "bring in the ones")
    assertContains(pages_as(None).get("/"), "sign in to get a catalogue")
    rate(user=admin, movie=make_movie(), stars=3)
    assertContains(pages_as(admin).get("/"), "been through every film")


@pytest.mark.parametrize("count", [1, 8])
def test_a_member_s_shelves_are_shown(count, trained_site, alice, pages_as):
    rate_all(alice, trained_site.horror[:count], 5)
    for film in trained_site.comedy[:count]:
        set_mark(user=alice, movie=film, kind=MarkKind.WATCHLIST, on=True)
    client = pages_as(alice)
    page = client.get("/")
    for words in ["Top picks for you", "Because you liked", "Predicted for you", "From your watch"]:
        assertContains(page, words)
