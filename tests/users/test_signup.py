from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from movierec.users.invitations import accept_invitation, first_admin_path, invite
from movierec.users.models import Invitation, User
from tests.factories import PASSWORD, make_member

SIGNUP = "/accounts/signup/"


def sign_up(client, username, at=SIGNUP, password=PASSWORD):
    return client.post(at, {"username": username, "password1": password, "password2": password})


def test_a_newcomer_is_signed_in_and_sent_to_the_picker(pages_as):
    browser = pages_as(None)
    assert sign_up(browser, "Thảo").url == reverse("picker")
    assert "Thảo" in browser.get(reverse("account_settings")).text
    assert not User.objects.get(username="Thảo").is_staff


@pytest.mark.parametrize("username", ["ALICE", "a/b", "..", "sample:1", "x" * 41, "a\0", ""])
def test_a_taken_or_unsafe_username_is_refused(pages_as, alice, username):
    assert "username" in sign_up(pages_as(None), username).context["form"].errors
    assert User.objects.count() == 1


@pytest.mark.parametrize("password", ["short", "password123", "83920174652"])
def test_a_weak_password_is_refused(pages_as, password):
    assert "password1" in sign_up(pages_as(None), "carol", password=password).context["form"].errors


def test_the_first_admin_link_works_once(pages_as):
    link = first_admin_path()
    assert first_admin_path() == link
    sign_up(pages_as(None), "carol", at=link)
    assert User.objects.get(username="carol", is_staff=True, is_superuser=True)
    assert first_admin_path() is None

    User.objects.all().delete()
    assert sign_up(pages_as(None), "dave", at=link).status_code == 404
    assert not User.objects.exists()


def test_having_opened_the_admin_link_counts_for_nothing_once_it_is_used(pages_as):
    link, late = first_admin_path(), pages_as(None)
    late.get(link)
    sign_up(pages_as(None), "carol", at=link)
    sign_up(late, "dave")
    assert not User.objects.get(username="dave").is_staff


def test_the_admin_link_dies_when_an_admin_is_made_another_way(pages_as):
    link = first_admin_path()
    make_member("root", is_staff=True)
    assert pages_as(None).get(link).status_code == 404


def test_a_member_who_signed_up_first_can_still_use_the_admin_link(pages_as, alice):
    link, browser = first_admin_path(), pages_as(alice)
    browser.get(link)
    assert not User.objects.get().is_staff
    browser.post(link)
    assert User.objects.get().is_staff


@pytest.mark.parametrize("mode", ["invite", "closed"])
def test_without_open_signup_only_the_first_admin_gets_in(pages_as, settings, mode):
    settings.SIGNUP = mode
    sign_up(pages_as(None), "stranger")
    sign_up(pages_as(None), "carol", at=first_admin_path())
    assert [user.username for user in User.objects.all()] == ["carol"]


def test_an_invitation_admits_one_ordinary_member(pages_as, api_as, admin, settings):
    settings.SIGNUP = "invite"
    link = api_as(admin).post("/api/v1/invitations/", {"note": "Carol"}).json()["url"]
    sign_up(pages_as(None), "carol", at=link, password="short")
    sign_up(pages_as(None), "carol", at=link)
    assert sign_up(pages_as(None), "dave", at=link).status_code == 404
    assert [user.username for user in User.objects.filter(is_staff=False)] == ["carol"]


def test_of_two_who_race_for_an_invitation_one_is_refused(db):
    invitation = invite()
    accept_invitation(invitation=invitation, user=User(username="carol"))
    with pytest.raises(PermissionDenied):
        accept_invitation(invitation=invitation, user=User(username="dave"))


def test_expired_revoked_and_closed_out_invitations_fail(pages_as, admin, settings):
    expired, revoked, closed_out = invite(), invite(), invite()
    Invitation.objects.filter(pk=expired.pk).update(expires_at=timezone.now() - timedelta(1))
    pages_as(admin).post(reverse("manage_invitation_revoke", args=[revoked.pk]))
    for invitation in [expired, revoked]:
        assert pages_as(None).get(invitation.get_absolute_url()).status_code == 404
    assert pages_as(None).get(closed_out.get_absolute_url()).status_code == 200
    settings.SIGNUP = "closed"
    assert pages_as(None).get(closed_out.get_absolute_url()).status_code == 404


def test_a_new_admin_lands_on_the_checklist(pages_as):
    browser = pages_as(None)
    landing = sign_up(browser, "ada", at=first_admin_path()).url
    assert (landing, "Set up for your" in browser.get(landing).text) == ("/", True)
