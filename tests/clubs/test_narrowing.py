"""A night keeps to age limits, and can be drawn from a library or a list."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from filtering.services import train_now
from movierec.clubs import services
from movierec.lists.models import NamedList
from movierec.movies.models import Movie
from movierec.ratings.services import rate
from movierec.social.friends.models import Follow
from movierec.users.services import set_age_limit
from tests.factories import make_movie
from tests.filtering.owning import own


@pytest.fixture
def rows(api_as, host):
    def films(member, name="api:club_picks", **query):
        answer = api_as(member.user).get(reverse(name, args=[host.club_id]), query).json()
        return {row["movie"]["id"] for row in answer["results"]}

    return films


def ids(films):
    return {film.pk for film in films}


@pytest.mark.parametrize("trained", [False, True])
def test_picks_keep_to_a_limit_a_library_and_a_list(site, host, guest, rows, trained):
    rate(user=host.user, movie=site.horror[0], stars=5)
    if trained:
        train_now(may_tune=False)
    own(guest.user, site.western[:3])
    assert rows(host, library=1) == ids(site.western[:3])
    movie_list = NamedList.objects.create(user=host.user, name="Mine")
    for film in [site.horror[0], *site.comedy[:2]]:
        movie_list.entries.create(movie=film, position=0)
    assert rows(host, list=movie_list.pk) == ids(site.comedy[:2])

    Movie.objects.with_ids(ids(site.comedy)).update(minimum_age=6)
    Movie.objects.with_ids(ids(site.horror)).update(minimum_age=18)
    set_age_limit(user=guest.user, age_limit=10)
    assert rows(host) == ids(site.comedy)
    services.set_attendance(by=host, member_id=guest.pk, present=False)
    assert rows(host) > ids(site.comedy) == rows(guest)


def test_a_link_to_a_private_list_shows_the_club_nothing(host, guest, pages_as, api_as):
    movie_list = NamedList.objects.create(user=host.user, name="Guilty pleasures")
    movie_list.entries.create(movie=make_movie(), position=0)
    url, query = host.club.get_absolute_url(), {"list": movie_list.pk}
    assert "Only you see" in pages_as(host.user).get(url, query).text
    theirs = pages_as(guest.user).get(url, query, follow=True).text
    assert "isn’t shared with you" in theirs and "Guilty" not in theirs
    picks = reverse("api:club_picks", args=[host.club_id])
    assert api_as(guest.user).get(picks, query).status_code == 400


def test_the_shortlist_and_the_choice_keep_to_a_limit(host, guest, rows, pages_as):
    adult, mild = make_movie("Alien", minimum_age=17), make_movie("Up", minimum_age=6)
    for film in (adult, mild):
        services.shortlist(by=host, movie=film)
    set_age_limit(user=guest.user, age_limit=10)
    assert rows(host, "api:club_shortlist") == {mild.pk}
    for service in (services.shortlist, services.close_night):
        with pytest.raises(ValidationError, match="age 10 or younger"):
            service(by=host, movie=adult)

    services.set_attendance(by=host, member_id=guest.pk, present=False)
    assert rows(host, "api:club_shortlist") == {adult.pk, mild.pk}
    services.close_night(by=host, movie=adult)
    with pytest.raises(ValidationError, match="Reopen the vote"):
        services.set_attendance(by=host, member_id=guest.pk, present=True)
    assert not host.club.memberships.get(pk=guest.pk).present
    assert "Alien" not in pages_as(guest.user).get(host.club.get_absolute_url()).text
    assert rows(guest, "api:club_nights") == set()


def test_a_list_does_not_reveal_a_members_private_rating(
    trained_site, host, guest, api_as, pages_as
):
    film = trained_site.horror[0]
    rate(user=guest.user, movie=film, stars=0.5)
    rate(user=host.user, movie=trained_site.horror[1], stars=5)
    movie_list = NamedList.objects.create(user=host.user, name="One film")
    movie_list.entries.create(movie=film, position=0)
    query = {"list": movie_list.pk, "allow_seen": 1}

    def pick():
        url = reverse("api:club_picks", args=[host.club_id])
        return api_as(host.user).get(url, query).json()["results"][0]

    hidden = pick()
    assert hidden["opinions"]["bob"] == {"stars": None, "rated": False, "seen": True}
    assert hidden["average"] is hidden["lowest"] is None
    assert pages_as(host.user).get(host.club.get_absolute_url(), query).status_code == 200
    Follow.objects.create(follower=host.user, followed=guest.user, approved=True)
    assert pick()["opinions"]["bob"] == {"stars": 0.5, "rated": True, "seen": True}
