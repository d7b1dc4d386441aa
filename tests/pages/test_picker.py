import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from movierec.ratings.services import rate
from tests.factories import make_movie

HTMX = {"HX-Request": "true"}


def answer(client, film, stars, **options):
    return client.post(reverse("picker_answer", args=[film.pk]), {"stars": stars}, **options)


def test_a_three_film_site_ends_on_the_list_after_three(alice, pages_as):
    client = pages_as(alice)
    assertContains(client.get("/welcome/"), "No films to ask you about")
    first, second, third = (make_movie(title) for title in "ABC")
    assert answer(client, first, 5).url == "/welcome/"
    assertContains(answer(client, second, "", headers=HTMX), "Film 3 of 10")
    assert answer(client, third, 2, headers=HTMX)["HX-Redirect"] == reverse("for_you")
    assert dict(alice.ratings.values_list("movie", "half_stars")) == {first.pk: 10, third.pk: 4}


@pytest.mark.parametrize("stars", ["0", "6", "nan", "\0"])
def test_a_bad_answer_is_refused(stars, alice, pages_as):
    assert answer(pages_as(alice), make_movie(), stars).status_code == 400
    assert not alice.ratings.exists()


def test_another_member_s_unlisted_film_can_t_be_reached(alice, pages_as):
    film, client = make_movie("Home video", listed=False), pages_as(alice)
    make_movie()
    assert client.get(reverse("picker_card", args=[film.pk])).status_code == 404
    assert answer(client, film, 5).status_code == 404
    assertNotContains(client.get("/welcome/search/?q=home"), "Home video")


def test_the_card_shows_a_rating_that_the_film_already_has(alice, pages_as):
    rate(user=alice, movie=(film := make_movie()), stars=3.5)
    page = pages_as(alice).get(reverse("picker_card", args=[film.pk]))
    assertContains(page, "You gave it 3.5 ★")
    assertNotContains(page, "Haven’t seen it")
