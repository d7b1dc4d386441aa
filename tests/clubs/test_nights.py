import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from movierec.catalogue.curation.merging import merge_movies
from movierec.clubs import queries, services
from movierec.clubs.picks import pick_films
from movierec.users.services import change_access
from tests.factories import make_movie

HTMX = {"HX-Request": "true"}


@pytest.fixture
def films(host, guest):
    """The host votes for the first film of the shortlist, and the guest for the second."""
    films = [make_movie("Alien"), make_movie("Heat")]
    for member, film in zip((host, guest), films, strict=True):
        services.shortlist(by=member, movie=film)
        services.vote(by=member, movie=film, on=True)
    return films


def leader(member):
    return queries.shortlist_of(member.club, []).leader.movie


def test_members_tick_themselves_without_unticking_one_another(pages_as, host, guest):
    services.set_present(by=host, member_ids=[])
    url = reverse("club_present", args=[host.club_id])
    for member in (host, guest, guest):
        pages_as(member.user).post(url, {"member": member.pk, "present": "1"})
    assert list(queries.present_members(host.club)) == [host, guest]
    pages_as(host.user).post(url, {"member": guest.pk})
    assert list(queries.present_members(host.club)) == [host]


def test_a_tie_has_one_leader_and_absent_members_votes_wait(api_as, films, host, club_api):
    api = api_as(host.user)

    def rows():
        results = api.get(f"{club_api}shortlist/").json()["results"]
        return [(row["voters"], row["absent_voters"], row["leading"]) for row in results]

    assert rows() == [(["alice"], [], True), (["bob"], [], False)]
    api.delete(f"{club_api}present/{host.pk}/")
    assert rows() == [([], ["alice"], False), (["bob"], [], True)]
    api.put(f"{club_api}present/{host.pk}/")
    assert leader(host) == films[0]


def test_a_film_that_is_taken_off_comes_back_with_its_votes_and_place(pages_as, films, host, guest):
    url = reverse("club_shortlist", args=[host.club_id])
    page = pages_as(guest.user).post(url, {"movie": films[0].pk}, headers=HTMX)
    assert "Taken off: Alien" in page.text
    assert leader(host) == films[1]
    pages_as(host.user).post(url, {"movie": films[0].pk, "on": "1"})
    assert leader(host) == films[0]


def test_closing_a_night_ends_the_vote_until_it_is_reopened(api_as, films, host, guest, club_api):
    api = api_as(guest.user)
    for _press in range(2):
        assert api.put(f"{club_api}choice/{films[1].pk}/").json()["current"]
    assert set(host.club.nights.get().attendees.all()) == {host, guest}
    assert api.put(f"{club_api}choice/{films[0].pk}/").status_code == 400
    with pytest.raises(ValidationError, match="is chosen"):
        services.vote(by=host, movie=films[1], on=True)
    api.delete(f"{club_api}choice/")
    assert api.get(f"{club_api}nights/").json()["results"] == []
    assert leader(host) == films[0]


def test_a_past_nights_film_is_remembered_and_not_suggested_again(pages_as, films, host):
    services.close_night(by=host, movie=films[0])
    services.start_new_night(by=host)
    kept = merge_movies(duplicate=films[0], into=make_movie("Alien, again"))
    assert [pick.movie for pick in pick_films(host.club, viewer=host.user).items] == [films[1]]
    assert pick_films(host.club, viewer=host.user, allow_seen=True).total == 2
    page = pages_as(host.user).get(host.club.get_absolute_url())
    assert [night.movie for night in page.context["past_nights"]] == [kept]
    assert page.context["shortlist"].films == []


def test_a_refused_press_says_why_and_brings_the_page_up_to_date(pages_as, films, host, guest):
    services.close_night(by=guest, movie=films[1])
    url = reverse("club_vote", args=[host.club_id])
    page = pages_as(host.user).post(url, {"movie": films[1].pk, "on": "1"}, headers=HTMX)
    assert "The film is chosen." in page.text
    assert "Reopen the vote" in page.text


def test_a_suspended_host_passes_the_club_on_and_has_no_vote(admin, films, host, guest):
    change_access(user=host.user, is_active=False)
    assert host.club.memberships.get(is_host=True) == guest
    assert leader(guest) == films[1]
    assert list(queries.present_members(host.club)) == [guest]
    with pytest.raises(ValidationError, match="suspended"):
        services.hand_over(by=guest, member=host)
    change_access(user=guest.user, is_active=False)
    change_access(user=host.user, is_active=True)
    assert host.club.memberships.get(is_host=True) == host


def test_a_page_is_told_to_reload_its_picks_when_attendance_changes(pages_as, films, host, guest):
    browser, url = pages_as(host.user), reverse("club_tally", args=[host.club_id])
    shown = {"picks": browser.get(url).context["picks_stamp"]}
    services.vote(by=guest, movie=films[0], on=True)
    assert "HX-Trigger" not in browser.get(url, shown)
    services.set_attendance(by=guest, member_id=guest.pk, present=False)
    assert "picks-changed" in browser.get(url, shown)["HX-Trigger"]
