from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from movierec.discovery.collections import collection_at
from movierec.movies.services import delete_movies, set_listed
from tests.discovery.sites import build_collections, rate_all


def test_none_yet_says_how_they_form(db, client):
    assertContains(client.get("/collections/"), "No collections yet")


def test_those_closest_to_a_member_come_first(trained_site, alice, bob, pages_as):
    build_collections()
    for user, films, name in [
        (alice, trained_site.western, "Westerns"),
        (bob, trained_site.horror, "Horror"),
    ]:
        rate_all(user, films[:2], 5)
        client = pages_as(user)
        page = client.get("/collections/")
        assert page.context["overviews"][0].collection.name.startswith(name)
        assertContains(page, "you liked 2", count=1)


def test_a_collection_shows_its_listed_films(trained_site, client):
    build_collections()
    set_listed(movie_ids=[trained_site.western[5].pk], listed=False)
    url = collection_at(trained_site.western[0].pk).get_absolute_url()
    page = client.get(url)
    assertContains(page, 'class="film-title">Western', count=11)
    assertNotContains(page, "Western 5<")


def test_an_old_link_leads_to_the_collection_that_now_holds_its_film(trained_site, client):
    build_collections()
    westerns = collection_at(trained_site.western[0].pk)
    other = next(film for film in trained_site.western if film.pk != westerns.pk)
    assertRedirects(client.get(f"/collections/{other.pk}/"), westerns.get_absolute_url())
    assertContains(client.get(f"/collections/{10**30}/", follow=True), "has been regrouped")
    delete_movies(movie_ids=[westerns.pk])
    assertContains(client.get(westerns.get_absolute_url()), westerns.name)
