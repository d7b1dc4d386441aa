import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from movierec.catalogue.curation.merging import merge_movies
from movierec.social.friends import queries, sending, services
from movierec.social.friends.models import SentFilm
from movierec.users.services import change_access, change_preferences, delete_account
from tests.factories import make_member, make_movie


def test_a_sent_film_arrives_is_read_and_is_dismissed(alice, bob, film, befriend, pages_as):
    befriend(bob, alice)
    url, browser = reverse("friends_send", args=[film.pk]), pages_as(bob)
    pages_as(alice).post(url, {"to": "bob", "text": "Lights\noff."})
    assert queries.waiting_for(bob) == (0, 1)
    assert "Lights off." in browser.get(reverse("friends_inbox")).text
    assert queries.waiting_for(bob) == (0, 0)

    browser.post(reverse("friends_dismiss", args=[SentFilm.objects.get().pk]))
    assert "already sent" in pages_as(alice).post(url, {"to": "bob"}).text
    assert not queries.inbox(bob)


def test_following_public_ratings_gives_no_right_to_write(alice, bob, film, api_as):
    change_preferences(user=alice, ratings_public=True)
    services.follow(user=bob, member=alice)
    url = f"/api/v1/movies/{film.pk}/send/"
    refused, nobody = (api_as(bob).post(url, {"to": name}) for name in ("alice", "nobody"))
    assert (refused.status_code, refused.content) == (400, nobody.content)
    services.approve(user=alice, username="bob")
    assert api_as(bob).post(url, {"to": "alice", "text": "x" * 281}).status_code == 400
    assert api_as(bob).post(url, {"to": "alice", "text": "x" * 280}).status_code == 201


def test_a_day_has_a_limit(alice, bob, film, befriend, monkeypatch):
    befriend(bob, alice)
    monkeypatch.setattr(sending, "MOST_A_DAY", 1)
    sending.dismiss(sent=sending.send_film(user=alice, to="bob", movie=film))
    with pytest.raises(ValidationError, match="24 hours"):
        sending.send_film(user=alice, to="bob", movie=make_movie("Heat"))


def test_only_films_that_suit_the_recipient_are_sent_or_shown(alice, befriend):
    child = make_member("child", age_limit=12)
    befriend(child, alice)
    for film in [make_movie(minimum_age=18), make_movie(minimum_age=0, listed=False)]:
        with pytest.raises(ValidationError, match="can’t be sent"):
            sending.send_film(user=alice, to="child", movie=film)
    sending.send_film(user=alice, to="child", movie=make_movie(minimum_age=12))
    assert queries.inbox(child)
    child.age_limit = 7
    assert not queries.inbox(child)


@pytest.mark.parametrize("ending", ["blocked", "suspended", "deleted"])
def test_a_sent_film_goes_with_its_sender(ending, alice, bob, film, befriend):
    befriend(bob, alice)
    sending.send_film(user=alice, to="bob", movie=film)
    if ending == "blocked":
        services.block(user=bob, member=alice)
    elif ending == "suspended":
        change_access(user=alice, is_active=False)
    else:
        delete_account(user=alice)
    assert not queries.inbox(bob)
    assert queries.waiting_for(bob) == (0, 0)


def test_a_merge_leaves_one_sent_film(alice, bob, film, befriend):
    befriend(bob, alice)
    twin = make_movie("Alien (1979)")
    for each in (film, twin):
        sending.send_film(user=alice, to="bob", movie=each)
    merge_movies(duplicate=twin, into=film)
    assert [sent.movie for sent in queries.inbox(bob)] == [film]
