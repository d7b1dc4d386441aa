import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains

from filtering.services import train_now
from tests.discovery.sites import rate_all
from tests.factories import make_movie


def test_no_ratings_leads_to_the_picker(alice, pages_as):
    assertContains(pages_as(alice).get("/taste/"), "Find my taste")


@pytest.mark.parametrize("count", [2, 12])
def test_it_charts_ratings_genres_and_decades(count, trained_site, alice, pages_as):
    rate_all(alice, trained_site.horror[:count], 4.5)
    client = pages_as(alice)
    page = client.get("/taste/")
    for reading in [f"4.5: {count};", f"Horror · 4.5 ★: {count}", f"1980s: {min(count, 10)}"]:
        assertContains(page, reading)


def test_a_link_is_switched_off_and_on_again(trained_site, alice, pages_as):
    rate_all(alice, trained_site.horror[:2], 5)
    horror, client = trained_site.horror[0].features.get(name="Horror"), pages_as(alice)
    url = reverse("switch_link", args=[horror.pk])
    assertContains(
        client.post(url, {"on": "0"}, follow=True, headers={"Referer": "/taste/"}),
        'aria-checked="false"',
        count=1,
    )
    assert alice.muted.get().feature == horror
    switch = client.post(url, {"on": "1"}, headers={"HX-Request": "true"})
    assertContains(switch, 'aria-checked="true"')
    assert not alice.muted.exists()


def test_a_feature_of_an_unlisted_film_can_t_be_reached(alice, pages_as):
    actor = make_movie(cast=["Aunt May"], listed=False).features.get(kind="cast")
    assert pages_as(alice).post(reverse("switch_link", args=[actor.pk])).status_code == 404


def test_links_beyond_the_first_few_have_a_page(site, alice, pages_as):
    rate_all(alice, [make_movie(cast=[f"Actor {n}" for n in range(9)])], 5)
    train_now(may_tune=False)
    client = pages_as(alice)
    page = client.get("/taste/")
    assertContains(page, 'aria-label="Actor', count=6)
    assertContains(page, 'href="/taste/cast/"')
    assertContains(client.get("/taste/cast/"), 'aria-label="Actor', count=9)
    assert client.get("/taste/word/").status_code == 404
