import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from movierec.comments.services import write_comment
from movierec.ratings.services import rate
from movierec.social.friends import queries, services
from movierec.social.friends.models import Follow
from movierec.users.services import change_preferences
from tests.factories import make_member, make_movie

API = "/api/v1/friends"


def names(client, path):
    return [row["username"] for row in client.get(f"{API}/{path}").json()["results"]]


def test_a_member_is_found_only_by_choice(alice, bob, api_as, pages_as):
    hers, his = api_as(alice), api_as(bob)
    assert names(his, "find/") == []
    hidden, nobody = (his.put(f"{API}/following/{name}/") for name in ("alice", "nobody"))
    assert (hidden.status_code, hidden.content) == (404, nobody.content)

    assert hers.patch("/api/v1/me/", {"findable": True}).json()["findable"] is True
    assert names(his, "find/?search=AL") == ["alice"]
    assert names(his, "find/?search=lice") == names(hers, "find/") == []

    pages_as(alice).post(reverse("account_settings"), {"language": "en"})
    assert names(his, "find/") == []


def test_public_ratings_do_not_list_a_member(bob, api_as):
    make_member("carol", ratings_public=True)
    assert names(api_as(bob), "find/") == []
    followed = api_as(bob).put(f"{API}/following/Carol/").json()
    assert (followed["pending"], followed["approved"]) == (False, False)


def test_a_request_waits_for_approval_and_can_be_returned(alice, bob, pages_as):
    hers, his = pages_as(alice), pages_as(bob)
    hers.post(reverse("friends_find"), {"findable": "on"})
    for _ in range(2):
        his.post(reverse("friend_follow", args=["alice"]))
    assert not queries.followed_ids(bob)
    assert queries.waiting_for(alice) == (1, 0)

    hers.post(reverse("friend_approve", args=["bob"]))
    assert queries.followed_ids(bob).get() == {"followed_id": alice.pk}
    assert queries.waiting_for(alice) == (0, 0)

    hers.post(reverse("friend_follow", args=["bob"]))
    assert alice.following.get().is_pending


def test_nobody_can_be_approved_who_did_not_ask(alice, bob, api_as):
    asked = [api_as(alice).put(f"{API}/followers/{name}/") for name in ("bob", "nobody")]
    assert [(each.status_code, each.content) for each in asked] == [(400, asked[1].content)] * 2
    assert not Follow.objects.exists()


def test_going_private_turns_unapproved_followers_into_requests(alice, bob, befriend, api_as):
    change_preferences(user=alice, ratings_public=True)
    befriend(make_member("carol"), alice)
    services.follow(user=bob, member=alice)
    assert names(api_as(alice), "followers/") == ["bob", "carol"]
    change_preferences(user=alice, ratings_public=False)
    assert names(api_as(alice), "followers/") == ["carol"]
    assert names(api_as(alice), "requests/") == ["bob"]


def test_a_block_ends_both_follows_and_outlasts_public_ratings(alice, bob, befriend, api_as):
    befriend(alice, bob)
    befriend(bob, alice)
    change_preferences(user=alice, ratings_public=True)
    hers, his = api_as(alice), api_as(bob)
    assert [hers.put(f"{API}/blocked/bob/").status_code for _ in range(2)] == [204, 204]
    assert not Follow.objects.exists()
    assert names(his, "find/") == names(hers, "find/") == []
    assert his.put(f"{API}/following/alice/").status_code == 404
    with pytest.raises(ValidationError):
        services.follow(user=bob, member=alice)

    hers.delete(f"{API}/blocked/bob/")
    assert his.put(f"{API}/following/alice/").json()["approved"] is False


def test_a_blocked_member_cannot_reply(alice, bob, film):
    comment = write_comment(user=alice, movie=film, text="Good.")
    services.block(user=alice, member=bob)
    with pytest.raises(ValidationError, match="can’t reply"):
        write_comment(user=bob, movie=film, text="No.", parent=comment.pk)
    assert write_comment(user=bob, movie=film, text="My own view.").pk


def test_following_has_a_limit(alice, bob, befriend, monkeypatch):
    monkeypatch.setattr(services, "MOST_FOLLOWED", 1)
    befriend(bob, alice)
    services.follow(user=bob, member=alice)
    with pytest.raises(ValidationError, match="at most 1"):
        befriend(bob, make_member("carol"))


def test_agreement_is_the_correlation_and_waits_for_approval(alice, bob, api_as, work):
    hers, his = [5, 4, 3, 1, 2, 4.5], [4, 4.5, 2, 2, 1, 5]
    films = [make_movie(f"Film {n}") for n in range(6)]
    unlisted = make_movie("Home video", listed=False)
    for film, her_stars, his_stars in zip([*films, unlisted], [*hers, 1], [*his, 5], strict=True):
        rate(user=alice, movie=film, stars=her_stars)
        rate(user=bob, movie=film, stars=his_stars)

    def shown():
        row = api_as(bob).get(f"{API}/following/alice/").json()
        return row["agreement"], row["films_in_common"]

    services.set_findable(user=alice, findable=True)
    services.follow(user=bob, member=alice)
    assert shown() == (None, None)
    services.approve(user=alice, username="bob")
    assert shown() == (round(50 + 50 * np.corrcoef(hers, his)[0, 1]), 6)

    rate(user=alice, movie=films[0], stars=0.5)
    work()
    assert shown() == (round(50 + 50 * np.corrcoef([0.5, *hers[1:]], his)[0, 1]), 6)
