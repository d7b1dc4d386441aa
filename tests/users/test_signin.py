import re
import socket

import pytest
from django.core import mail
from django.urls import reverse

from movierec.users.models import User
from tests.factories import PASSWORD, make_member

NEW = "another good password"


def sign_in(client, username="alice", password=PASSWORD, **extra):
    return client.post("/accounts/login/", {"login": username, "password": password}, **extra)


def signed_in(client):
    return client.get(reverse("account_settings")).status_code == 200


def set_password_at(client, link):
    form = client.get(link, follow=True)
    client.post(form.request["PATH_INFO"], {"password1": NEW, "password2": NEW})
    return signed_in(client)


def test_in_with_any_letter_case_and_out_only_by_post(pages_as, alice):
    browser = pages_as(None)
    sign_in(browser, "Alice")
    browser.get(reverse("account_logout"))
    assert signed_in(browser)
    browser.post(reverse("account_logout"))
    assert not signed_in(browser)


@pytest.mark.parametrize("standing", [{"is_member": False}, {"is_active": False}])
def test_raters_and_suspended_members_get_in_by_no_door(pages_as, api_as, standing):
    user = make_member("carol", ratings_public=True)
    old_session, old_token = pages_as(user), api_as(user)
    User.objects.update(**standing)
    browser = pages_as(None)
    sign_in(browser, "carol")
    assert not signed_in(browser)
    assert not signed_in(old_session)
    assert old_token.get("/api/v1/me/").status_code == 401
    assert browser.get(reverse("member", args=["carol"])).status_code == 404


def test_guessing_one_password_is_stopped_from_every_address(pages_as, alice):
    for attempt in range(5):
        sign_in(pages_as(None), password="wrong", REMOTE_ADDR=f"192.0.2.{attempt}")
    browser = pages_as(None)
    assert "Too many" in sign_in(browser, REMOTE_ADDR="192.0.2.99").text
    assert not signed_in(browser)


@pytest.mark.parametrize(("proxies", "neighbour_gets_in"), [(0, False), (1, True)])
def test_only_the_operators_proxy_can_name_the_address(
    pages_as, alice, settings, proxies, neighbour_gets_in
):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    guesser, neighbour = pages_as(None), pages_as(None)
    for n in range(10):
        sign_in(guesser, f"guess{n}", HTTP_X_FORWARDED_FOR=f"198.51.100.{n}, 192.0.2.1")
    sign_in(guesser, HTTP_X_FORWARDED_FOR="198.51.100.77, 192.0.2.1")
    sign_in(neighbour, HTTP_X_FORWARDED_FOR="192.0.2.2")
    assert not signed_in(guesser)
    assert signed_in(neighbour) == neighbour_gets_in


def test_django_admin_has_no_sign_in_form_of_its_own(pages_as, admin):
    browser = pages_as(None)
    answer = browser.post("/admin/login/", {"username": "admin", "password": PASSWORD})
    assert answer.url.startswith("/accounts/login/")
    assert not signed_in(browser)


def test_changing_the_password_signs_other_browsers_out(pages_as, alice):
    here, there = pages_as(alice), pages_as(alice)
    change = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    here.post(reverse("account_change_password"), change)
    assert signed_in(here)
    assert not signed_in(there)
    sign_in(there, password=NEW)
    assert signed_in(there)


def test_a_token_changes_the_password_only_with_the_old_one(api_as, alice):
    def change(old, new):
        body = {"password": old, "new_password": new}
        return api_as(alice).put("/api/v1/me/password/", body).status_code

    assert [change("wrong", NEW), change(PASSWORD, "123"), change(PASSWORD, NEW)] == [400, 400, 204]
    assert User.objects.get().check_password(NEW)


def test_without_email_an_admin_hands_out_a_link_that_works_once(pages_as, admin, alice):
    assert "admin" in pages_as(None).get(reverse("account_reset_password")).text
    page = pages_as(admin).post(reverse("manage_member_reset", args=[alice.pk]))
    link = re.search(r"http://testserver/accounts/password/reset/[-\w]+/", page.text)[0]
    assert set_password_at(pages_as(None), link)
    assert not set_password_at(pages_as(None), link)
    assert User.objects.get(pk=alice.pk).check_password(NEW)


def test_with_email_members_confirm_their_address_and_reset_by_it(pages_as, configure):
    configure(MOVIEREC_EMAIL_URL="memorymail://", MOVIEREC_EMAIL_FROM="films@example.org")
    browser = pages_as(None)
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    browser.post("/accounts/signup/", {"username": "carol", "email": "c@example.org", **passwords})
    confirmation = re.search(r"http://\S+", mail.outbox.pop().body)[0]
    assert browser.get(confirmation).status_code == 200
    browser.post(confirmation)
    assert User.objects.get().emailaddress_set.get().verified
    assert "c@example.org" in browser.get(reverse("account_email")).text

    known, unknown = (
        pages_as(None).post(reverse("account_reset_password"), {"email": email}, follow=True)
        for email in ["c@example.org", "nobody@example.org"]
    )
    assert known.redirect_chain == unknown.redirect_chain
    [message] = mail.outbox
    assert message.from_email == "films@example.org"
    assert set_password_at(pages_as(None), re.search(r"http://\S+", message.body)[0])


def test_a_mail_server_that_is_down_breaks_no_page(pages_as, configure, caplog):
    make_member("carol", email="c@example.org")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        configure(MOVIEREC_EMAIL_URL=f"smtp://127.0.0.1:{refusing.getsockname()[1]}")
        answer = pages_as(None).post(reverse("account_reset_password"), {"email": "c@example.org"})
    assert answer.status_code == 302
    assert "mail server" in caplog.text
