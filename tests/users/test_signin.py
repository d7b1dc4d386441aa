import re
import unicodedata

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, transaction
from django.urls import reverse

from movierec.users.models import User
from movierec.users.services import password_reset_path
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


def test_a_new_password_revokes_tokens_however_it_is_set(pages_as, api_as, admin, alice):
    def by_page():
        change = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
        assert "API tokens" in pages_as(alice).get(reverse("account_change_password")).text
        pages_as(alice).post(reverse("account_change_password"), change)

    def by_link():
        set_password_at(pages_as(None), password_reset_path(user=User.objects.get(pk=alice.pk)))

    def by_api():
        api_as(alice).put("/api/v1/me/password/", {"password": NEW, "new_password": NEW})

    def by_an_admin():
        url = reverse("admin:auth_user_password_change", args=[alice.pk])
        pages_as(admin).post(url, {"password1": NEW, "password2": NEW})

    admins_token = api_as(admin)
    for change in [by_page, by_link, by_api, by_an_admin]:
        token = api_as(alice)
        change()
        assert token.post("/api/v1/me/tokens/").status_code == 401, change
    assert admins_token.get("/api/v1/me/").status_code == 200


def test_a_reset_ends_the_wait_after_wrong_passwords(pages_as, alice):
    for _ in range(6):
        sign_in(pages_as(None), "ALICE", "wrong")
    set_password_at(pages_as(None), password_reset_path(user=alice))
    browser = pages_as(None)
    sign_in(browser, password=NEW)
    assert signed_in(browser)


def test_a_name_is_the_same_in_any_case_and_any_alphabet(pages_as, admin):
    make_member("Đức")
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    for name in ["đức", "ĐỨC", unicodedata.normalize("NFD", "đức"), "..", "12", "x" * 41]:
        form = {"username": name, **passwords}
        assert pages_as(None).post(reverse("account_signup"), form).status_code == 200
        assert pages_as(admin).post(reverse("admin:users_user_add"), form).status_code == 200
        with pytest.raises(CommandError):
            call_command("createsuperuser", username=name, email="a@b.example", interactive=False)
    assert User.objects.count() == 2
    with pytest.raises(IntegrityError), transaction.atomic():
        make_member("đức")

    browser = pages_as(None)
    sign_in(browser, "đức")
    assert signed_in(browser)


def test_a_language_chosen_in_the_footer_outlasts_signing_in(pages_as, alice, bob):
    def language(client):
        return client.get(reverse("account_settings")).headers["Content-Language"]

    User.objects.update(language="en")
    browser = pages_as(None)
    browser.post(reverse("set_language"), {"language": "vi"})
    sign_in(browser)
    assert language(browser) == "vi"

    browser.post(reverse("account_logout"))
    sign_in(browser, "bob")
    assert language(browser) == "en"

    browser.post(reverse("set_language"), {"language": "vi"})
    elsewhere = pages_as(None)
    sign_in(elsewhere, "bob")
    assert language(elsewhere) == "vi"


def test_signing_in_or_up_leads_on_to_where_the_visitor_was_going(pages_as, settings):
    browser = pages_as(None)
    assert browser.get("/films/?page=1").context["sign_in_url"] == (
        "/accounts/login/?next=%2Ffilms%2F%3Fpage%3D1"
    )
    sign_up_url = str(browser.get("/accounts/login/?next=/clubs/").context["sign_up_url"])
    form = {"username": "carol", "password1": PASSWORD, "password2": PASSWORD}
    assert browser.post(sign_up_url, form).url == "/clubs/"

    settings.SIGNUP = "invite"
    assert "Create an account" not in pages_as(None).get(reverse("account_login")).text
