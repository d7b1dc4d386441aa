from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone

from movierec.clubs import services
from movierec.clubs.models import Club, ClubInvitation
from tests.factories import PASSWORD, make_member, make_movie


def test_joining_says_what_the_club_will_see_and_takes_a_post(pages_as, api_as, host, bob):
    link, browser = services.invite(by=host), pages_as(bob)
    promise = "The stars that we predict"
    assert promise in browser.get(link.get_absolute_url()).text
    assert promise in api_as(bob).get(f"/api/v1/clubs/join/{link.key}/").text
    assert not bob.memberships.exists()
    browser.post(link.get_absolute_url())
    api_as(bob).post(f"/api/v1/clubs/join/{link.key}/")
    assert bob.memberships.get().club == host.club


def test_an_invited_visitor_comes_back_to_the_link_after_signing_up(pages_as, host):
    link, browser = services.invite(by=host).get_absolute_url(), pages_as(None)
    page, signup = browser.get(link), f"{reverse('account_signup')}?next={link}"
    assert host.club.name in page.text
    assert f'href="{signup}"' in page.text
    form = {"username": "carol", "password1": PASSWORD, "password2": PASSWORD}
    assert browser.post(signup, form).url == link


def test_an_expired_or_revoked_link_shows_nothing(pages_as, api_as, alice, bob, host, club_api):
    expired, revoked = services.invite(by=host), services.invite(by=host)
    past = timezone.now() - timedelta(seconds=1)
    ClubInvitation.objects.filter(pk=expired.pk).update(expires_at=past)
    api_as(alice).delete(f"{club_api}invitations/{revoked.pk}/")
    for link in (expired, revoked):
        page = pages_as(bob).post(link.get_absolute_url())
        assert page.status_code == 404
        assert host.club.name not in page.text
    assert not bob.memberships.exists()


def test_a_removed_member_loses_their_votes_and_their_way_back(api_as, alice, bob, guest, club_api):
    link, film = ClubInvitation.objects.get(), make_movie()
    services.shortlist(by=guest, movie=film)
    services.vote(by=guest, movie=film, on=True)
    api_as(alice).delete(f"{club_api}members/{guest.pk}/")
    assert api_as(bob).get(club_api).status_code == 404
    assert api_as(bob).post(f"/api/v1/clubs/join/{link.key}/").status_code == 404
    assert api_as(alice).get(f"{club_api}shortlist/").json()["results"][0]["voters"] == []


def test_only_the_host_runs_the_club(pages_as, api_as, bob, host, guest, club_api):
    api, link = api_as(bob), ClubInvitation.objects.get()
    attempts = [
        api.put(club_api, {"name": "Mine"}),
        api.delete(club_api),
        api.post(f"{club_api}invitations/"),
        api.delete(f"{club_api}invitations/{link.pk}/"),
        api.delete(f"{club_api}members/{host.pk}/"),
        api.put(f"{club_api}host/{guest.pk}/"),
    ]
    assert [attempt.status_code for attempt in attempts] == [403] * 6
    assert link.key not in api.get(f"{club_api}invitations/").text
    assert link.key not in pages_as(bob).get(reverse("club_members", args=[host.club_id])).text


def test_the_host_hands_over(api_as, alice, bob, guest, club_api):
    api_as(alice).put(f"{club_api}host/{guest.pk}/")
    assert api_as(alice).put(club_api, {"name": "Mine"}).status_code == 403
    assert api_as(bob).put(club_api, {"name": "Ours"}).json()["name"] == "Ours"


def test_a_club_passes_to_its_oldest_member_and_closes_with_its_last(host, guest):
    newest = services.join(user=make_member("carol"), invitation=ClubInvitation.objects.get())
    services.leave(by=host)
    assert host.club.memberships.get(is_host=True) == guest
    services.leave(by=newest)
    services.leave(by=guest)
    assert not Club.objects.exists()


def test_a_host_cannot_reach_into_another_club(api_as, alice, bob, club_api):
    other = services.create_club(user=bob, name="Other")
    link, api = services.invite(by=other), api_as(alice)
    assert api.delete(f"{club_api}members/{other.pk}/").status_code == 404
    assert api.put(f"{club_api}present/", {"members": [other.pk]}).status_code == 400
    api.delete(f"{club_api}invitations/{link.pk}/")
    assert ClubInvitation.objects.get() == link


def test_a_full_club_refuses_another_member(monkeypatch, host, guest):
    monkeypatch.setattr(services, "MOST_MEMBERS", 2)
    with pytest.raises(ValidationError, match="can have 2 members"):
        services.join(user=make_member("carol"), invitation=services.invite(by=host))


def test_each_member_has_one_vote_for_each_shortlisted_film(api_as, alice, bob, guest, club_api):
    alien, heat, other = (f"{club_api}shortlist/{make_movie(name).pk}/" for name in "AHO")
    as_alice, as_bob = api_as(alice), api_as(bob)
    for film in (alien, heat, heat):
        as_alice.put(film)
        as_alice.put(f"{film}vote/")
        as_bob.put(f"{film}vote/")
    as_bob.delete(f"{alien}vote/")
    rows = as_bob.get(f"{club_api}shortlist/").json()["results"]
    assert [row["voters"] for row in rows] == [["alice"], ["alice", "bob"]]
    assert as_bob.put(f"{other}vote/").status_code == 400
    as_bob.delete(f"{club_api}shortlist/")
    assert as_bob.get(f"{club_api}shortlist/").json()["results"] == []


def test_the_tally_is_sent_again_only_when_it_has_changed(pages_as, alice, host, guest):
    services.shortlist(by=host, movie=(film := make_movie()))
    browser, url = pages_as(alice), reverse("club_tally", args=[host.club_id])
    known = {"X-Tally": browser.get(url).context["tally"]}
    assert browser.get(url, headers=known).status_code == 204
    services.vote(by=guest, movie=film, on=True)
    assert "bob" in browser.get(url, headers=known).text
