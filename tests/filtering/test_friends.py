"""Friends' likes in the ranking, on planted data."""

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from filtering import queries, services
from filtering.models import StoredList
from filtering.serving.friends import PLACE_OFFSET, promote
from movierec.ratings.services import changing_taste, rate
from movierec.social.friends.likes import FriendLike
from movierec.social.friends.models import Follow
from movierec.users.services import change_preferences


def listed(user):
    return {item.movie: item for item in queries.recommend(user, limit=100).items}


def follow(user, friend, **fields):
    with changing_taste(user):
        Follow.objects.create(follower=user, followed=friend, **fields)


@pytest.fixture
def planted(trained_site, alice, bob):
    """A film far down Alice's list, which Bob loves."""
    for film in trained_site.horror[:3]:
        rate(user=alice, movie=film, stars=5)
    film = list(listed(alice))[25]
    rate(user=bob, movie=film, stars=5)
    return film


def test_a_like_lifts_a_film_by_agreement_and_names_the_friend(planted, alice, bob, pages_as):
    ranks = []
    for correlation in (-0.9, 0.1, 0.9):
        Follow.objects.all().delete()
        follow(alice, bob, approved=True, in_common=100, correlation=correlation)
        ranks.append(listed(alice)[planted].rank)
    assert 26 == ranks[0] > ranks[1] > ranks[2] > 5
    assert listed(alice)[planted].reasons[0].text == "Your friend bob liked it."
    assert ">bob</a> liked it." in pages_as(alice).get(reverse("for_you")).text


def test_only_what_the_member_may_see_counts_and_only_while_they_may(planted, alice, bob, api_as):
    def effect():
        alice.refresh_from_db()
        item = listed(alice)[planted]
        shelves = api_as(alice).get(reverse("api:shelves")).json()["results"]
        return [
            item.rank < 26,
            any(reason.kind == "friend" for reason in item.reasons),
            any(shelf["kind"] == "friends" for shelf in shelves),
        ]

    follow(alice, bob)
    assert not any(effect())
    change_preferences(user=bob, ratings_public=True)
    assert all(effect())
    change_preferences(user=bob, ratings_public=False)
    assert not any(effect())


def test_a_list_made_in_bulk_is_the_one_made_on_a_visit(planted, alice, bob):
    follow(alice, bob, approved=True)
    services.train_now(may_tune=False)
    in_bulk = StoredList.objects.get(user=alice).movie_ids
    StoredList.objects.all().delete()
    assert [film.pk for film in listed(alice)] == in_bulk


def test_a_newcomer_sees_their_friends_likes(site, alice, bob):
    film = list(listed(alice))[20]
    rate(user=bob, movie=film, stars=5)
    before = listed(alice)[film].rank
    follow(alice, bob, approved=True)
    item = listed(alice)[film]
    assert item.rank < before and item.reasons[0].name == "bob"


@given(st.lists(st.tuples(st.integers(0, 120), st.just(1), st.floats(0.01, 1))))
def test_no_number_of_likes_does_more_than_halve_a_place(likes):
    order = promote(range(100), [FriendLike(*like) for like in likes])
    assert sorted(order) == list(range(100))
    assert all(2 * (new + PLACE_OFFSET) >= old + PLACE_OFFSET for new, old in enumerate(order))
