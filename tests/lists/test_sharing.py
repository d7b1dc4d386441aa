import pytest

from movierec.lists import services
from movierec.movies.models import Movie
from movierec.ratings.services import rate
from movierec.social.friends import services as friends
from movierec.users.models import User
from tests.factories import make_member, make_movie


@pytest.mark.parametrize(
    ("visibility", "readers"),
    [
        ("private", {"alice"}),
        ("followers", {"alice", "follower"}),
        ("everyone", {"alice", "follower", "pending", "stranger", "admin", "visitor"}),
    ],
)
def test_who_can_read_a_list_and_that_only_its_owner_can_change_it(
    visibility, readers, top, alice, admin, pages_as, api_as
):
    services.update_list(movie_list=top, visibility=visibility)
    people = {name: make_member(name) for name in ["follower", "pending", "blocked", "stranger"]}
    friends.set_findable(user=alice, findable=True)
    for name in ["follower", "pending", "blocked"]:
        friends.follow(user=people[name], member=alice)
    friends.approve(user=alice, username="follower")
    friends.block(user=alice, member=people["blocked"])
    for name, user in (people | {"alice": alice, "admin": admin, "visitor": None}).items():
        pages, api, status = pages_as(user), api_as(user), 200 if name in readers else 404
        assert pages.get(top.get_absolute_url()).status_code == status, name
        assert api.get(f"/api/v1/lists/{top.pk}/movies/").status_code == status, name
        assert ("Top four" in pages.get(f"/lists/?member={alice.pk}").text) == (name in readers)
        if name != "alice":
            assert api.delete(f"/api/v1/lists/{top.pk}/").status_code in (401, 404)
            assert pages.post(f"/lists/{top.pk}/delete/").status_code in (302, 404)
    assert alice.lists.exists()


def test_a_suspended_members_lists_are_hidden(top, alice, bob, pages_as):
    services.update_list(movie_list=top, visibility="everyone")
    User.objects.filter(pk=alice.pk).update(is_active=False)
    assert pages_as(bob).get(top.get_absolute_url()).status_code == 404


def test_unlisted_films_and_those_past_the_age_limit_leave_no_trace(
    top, films, alice, bob, pages_as, api_as
):
    private = make_movie("Home video", listed=False)
    private.brought_by.add(alice)
    services.add_movie(movie_list=top, movie=private, number=1, note="Grandmother")
    services.update_list(movie_list=top, visibility="everyone")
    Movie.objects.update(minimum_age=0)
    Movie.objects.filter(title="Heat").update(minimum_age=18)
    User.objects.filter(pk=bob.pk).update(age_limit=12)
    api, pages = api_as(bob), pages_as(bob)
    rows = api.get(f"/api/v1/lists/{top.pk}/movies/").json()["results"]
    shown = [(row["position"], row["movie"]["title"]) for row in rows]
    assert shown == [(1, "Ran"), (2, "Duel"), (3, "Big")]
    assert api.get("/api/v1/lists/?shared=1").json()["results"][0]["movie_count"] == 3
    for url in [top.get_absolute_url(), "/lists/?shared=1"]:
        text = pages.get(url).text
        assert "3 films" in text
        assert not any(word in text for word in ["Home video", "Grandmother", "Heat"])
    assert "Grandmother" in pages_as(alice).get(top.get_absolute_url()).text


def test_a_shared_list_is_ranked_for_its_reader(trained_site, alice, bob, api_as, pages_as):
    site = trained_site
    shared = services.create_list(user=alice, name="Mixed", visibility="everyone")
    for film in (site.horror[11], site.western[11], site.comedy[11]):
        services.add_movie(movie_list=shared, movie=film)
    for film in site.comedy[:6]:
        rate(user=bob, movie=film, stars=5)
    for sort in ["for_you", "predicted"]:
        url = f"/lists/{shared.pk}/movies/?sort={sort}"
        best = api_as(bob).get(f"/api/v1{url}").json()["results"][0]
        assert (best["movie"]["title"], best["position"]) == ("Comedy 11", 3)
        assert best["predicted_rating"] > 3
        page = pages_as(bob).get(shared.get_absolute_url(), {"sort": sort})
        assert page.context["page"][0].movie == site.comedy[11]
    unknown = pages_as(alice).get(shared.get_absolute_url(), {"sort": "for_you"})
    assert "can’t predict your stars" in unknown.text
