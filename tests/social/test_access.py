"""What a follower sees, on every surface, and that it all stops at once."""

import datetime

import pytest
from django.urls import reverse

from movierec.comments.services import write_comment
from movierec.lists.services import create_list
from movierec.ratings.models import MarkKind
from movierec.ratings.services import log_viewing, rate, set_mark
from movierec.social.friends import services
from movierec.social.friends.history import friends_who_saw
from movierec.social.friends.likes import likes_of_friends, loved_by_friends
from movierec.users.services import change_access, change_preferences, delete_account
from tests.factories import make_member, make_movie

DAY = datetime.date(2021, 2, 3)

ENDINGS = {
    "unfollowed": lambda alice, bob: services.end_follow(follower=bob, followed=alice),
    "blocked": lambda alice, bob: services.block(user=alice, member=bob),
    "blocking": lambda alice, bob: services.block(user=bob, member=alice),
    "private": lambda alice, bob: change_preferences(user=alice, ratings_public=False),
    "suspended": lambda alice, bob: change_access(user=alice, is_active=False),
    "deleted": lambda alice, bob: delete_account(user=alice),
}


def live_with(user, film):
    rate(user=user, movie=film, stars=4.5)
    log_viewing(user=user, movie=film, date=DAY)
    write_comment(user=user, movie=film, text="A fine film.")
    set_mark(user=user, movie=film, kind=MarkKind.LIKED, on=True)


def kinds(client):
    return [item["kind"] for item in client.get("/api/v1/feed/").json()["results"]]


def test_public_ratings_do_not_publish_the_diary(alice, bob, film, api_as, pages_as):
    change_preferences(user=alice, ratings_public=True)
    live_with(alice, film)
    unrated = make_movie("Heat")
    log_viewing(user=alice, movie=unrated, date=DAY)
    set_mark(user=alice, movie=unrated, kind=MarkKind.LIKED, on=True)
    services.follow(user=bob, member=alice)
    client, saw = api_as(bob), f"/api/v1/movies/{film.pk}/friends/"

    assert kinds(client) == ["comment", "rating"]
    assert "2021" not in client.get("/api/v1/feed/").text
    assert "Heat" not in pages_as(bob).get(reverse("friend", args=["alice"])).text
    row = {"username": "alice", "rating": 4.5}
    assert client.get(saw).json() == [row | {"liked": False, "date": None}]
    assert friends_who_saw(bob, unrated) == []
    assert loved_by_friends(bob.pk) == [film.pk]

    services.approve(user=alice, username="bob")
    assert kinds(client) == ["viewing", "comment", "viewing", "rating"]
    assert client.get(saw).json() == [row | {"liked": True, "date": "2021-02-03"}]
    assert loved_by_friends(bob.pk) == [film.pk, unrated.pk]


@pytest.mark.parametrize("ending", ENDINGS)
def test_access_stops_at_once(ending, alice, bob, film, api_as, pages_as):
    change_preferences(user=alice, ratings_public=True)
    services.follow(user=bob, member=alice)
    if ending != "private":
        services.approve(user=alice, username="bob")
    live_with(alice, film)
    create_list(user=alice, name="Sundays", visibility="followers")
    client, browser = api_as(bob), pages_as(bob)

    def surfaces():
        return [
            *(["list" in kinds(client)] if ending != "private" else []),
            "rating" in kinds(client),
            "Alien" in browser.get(reverse("friends")).text,
            "Alien" in browser.get(reverse("friend", args=["alice"]), {"sort": "recent"}).text,
            "Alien" in client.get("/api/v1/friends/following/alice/ratings/").text,
            bool(friends_who_saw(bob, film)),
            bool(likes_of_friends([bob.pk])),
        ]

    assert all(surfaces())
    assert ("list" in kinds(client)) == (ending != "private")  # It takes an approved follow.
    bob.refresh_from_db()
    version = bob.taste_version
    ENDINGS[ending](alice, bob)
    assert not any(surfaces())
    bob.refresh_from_db()
    assert bob.taste_version > version


def test_unlisted_films_and_those_past_the_age_limit_never_show(alice, befriend, api_as, admin):
    child = make_member("child", age_limit=7)
    films = {
        "Up": make_movie("Up", minimum_age=0),
        "Saw": make_movie("Saw", minimum_age=18),
        "Unrated": make_movie("Unrated"),
        "Wedding": make_movie("Wedding", minimum_age=0, listed=False),
    }
    for film in films.values():
        live_with(alice, film)
    for viewer, expected in [(child, {"Up"}), (admin, {"Up", "Saw", "Unrated"})]:
        befriend(viewer, alice)
        for path in ["feed/", "friends/following/alice/ratings/"]:
            rows = api_as(viewer).get(f"/api/v1/{path}").json()["results"]
            assert {row["movie"]["title"] for row in rows} == expected
        assert {title for title, film in films.items() if friends_who_saw(viewer, film)} == expected
    assert films["Wedding"].pk not in loved_by_friends(admin.pk)


def test_the_film_page_names_friends_who_saw_it(alice, bob, film, befriend, pages_as):
    carol, dave = make_member("carol"), make_member("dave")
    for friend in (alice, carol, dave):
        befriend(bob, friend)
    for day in (DAY, DAY.replace(year=2020)):
        log_viewing(user=alice, movie=film, date=day)
    set_mark(user=carol, movie=film, kind=MarkKind.SEEN, on=True)
    set_mark(user=dave, movie=film, kind=MarkKind.WATCHLIST, on=True)
    saw = [(each.username, each.date) for each in friends_who_saw(bob, film)]
    assert saw == [("alice", DAY), ("carol", None)]
    assert "carol" in pages_as(bob).get(film.get_absolute_url()).text
    assert "carol" not in pages_as(alice).get(film.get_absolute_url()).text


def test_a_friends_rating_makes_the_followers_list_stale(alice, bob, film, befriend, work):
    befriend(bob, alice)
    bob.refresh_from_db()
    version = bob.taste_version
    rate(user=alice, movie=film, stars=5)
    work()
    bob.refresh_from_db()
    assert bob.taste_version == version + 1


def test_friends_count_by_agreement(bob, befriend):
    films = [make_movie(f"Film {n}") for n in range(10)]
    twin, opposite, unknown = (make_member(name) for name in ("twin", "opposite", "unknown"))
    for n, film in enumerate(films):
        rate(user=bob, movie=film, stars=(n + 1) / 2)
        rate(user=twin, movie=film, stars=(n + 1) / 2)
        rate(user=opposite, movie=film, stars=(10 - n) / 2)
    rate(user=unknown, movie=films[0], stars=5)
    for friend in (twin, opposite, unknown):
        befriend(bob, friend)
    weights = {like.friend_id: like.weight for like in likes_of_friends([bob.pk])[bob.pk]}
    assert weights == pytest.approx({twin.pk: 0.65, unknown.pk: 0.3})
