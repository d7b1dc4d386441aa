from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.urls import reverse

from movierec.clubs import services as clubs
from movierec.clubs.models import Club
from movierec.comments.models import Comment
from movierec.comments.services import report_comment, write_comment
from movierec.ratings.services import rate, set_mark
from movierec.users.models import User
from movierec.users.queries import search_members
from tests.factories import PASSWORD, make_member, make_movie


def test_a_profile_exists_only_while_its_member_publishes(pages_as, api_as, alice):
    rate(user=alice, movie=make_movie("Alien"), stars=4.5)
    rate(user=alice, movie=make_movie("Home Video", listed=False), stars=5)
    page, api = reverse("member", args=["alice"]), "/api/v1/members/alice/ratings/"
    assert pages_as(None).get(page).status_code == api_as(None).get(api).status_code == 404

    pages_as(alice).post(reverse("account_settings"), {"ratings_public": "on", "language": "en"})
    profile = pages_as(None).get(page).text
    assert "Alien" in profile
    assert "Home Video" not in profile
    assert [row["rating"] for row in api_as(None).get(api).json()["results"]] == [4.5]

    api_as(alice).patch("/api/v1/me/", {"ratings_public": False})
    assert pages_as(None).get(page).status_code == 404


def test_the_chosen_language_follows_a_member_to_another_browser(pages_as, alice):
    here, there = pages_as(alice), pages_as(None)
    here.post(reverse("account_settings"), {"language": "vi"})
    there.post(reverse("account_login"), {"login": "alice", "password": PASSWORD})
    for browser in (here, there):
        assert browser.get(reverse("account_settings"))["Content-Language"] == "vi"


def test_a_token_is_shown_once_stored_hashed_and_dies_when_revoked(pages_as, client, alice):
    browser = pages_as(alice)
    secret = browser.post(reverse("account_tokens"), {"name": "Phone"}).context["secret"]
    bearer = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/me/", headers=bearer).json()["username"] == "alice"
    assert secret not in browser.get(reverse("account_tokens")).text + str(alice.tokens.values())
    browser.post(reverse("account_token_revoke", args=[alice.tokens.get().pk]))
    assert client.get("/api/v1/me/", headers=bearer).status_code == 401


def test_create_token_serves_members_only(client, alice):
    call_command("create_token", "ALICE", stdout=(printed := StringIO()))
    bearer = {"Authorization": f"Bearer {printed.getvalue().strip()}"}
    assert client.get("/api/v1/me/", headers=bearer).status_code == 200
    make_member("rater", is_member=False)
    with pytest.raises(CommandError, match="No member has the username 'rater'"):
        call_command("create_token", "rater")


def test_leaving_takes_all_of_a_members_data_and_none_of_anyone_elses(pages_as, alice, bob):
    film = make_movie()
    for n in range(5):
        rate(user=make_member(f"fan{n}", ratings_public=True), movie=film, stars=5)
    rate(user=alice, movie=film, stars=1)
    set_mark(user=alice, movie=film, kind="watchlist", on=True)
    answered = write_comment(user=alice, movie=film, text="Overrated")
    reply = write_comment(user=bob, movie=film, text="Never", parent=answered.pk)
    write_comment(user=alice, movie=film, text="Fine", parent=reply.pk)
    write_comment(user=alice, movie=film, text="Unanswered")
    report_comment(user=alice, comment=reply, reason="other")
    clubs.create_club(user=alice, name="Alone")
    clubs.join(user=bob, invitation=clubs.invite(by=clubs.create_club(user=alice, name="Shared")))

    browser = pages_as(alice)
    browser.post(reverse("account_delete"), {"proof": "wrong"})
    assert alice.ratings.exists()
    browser.post(reverse("account_delete"), {"proof": PASSWORD})

    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if field.related_model is User:
                assert not model._base_manager.filter(**{field.attname: alice.pk}).exists()
    film.refresh_from_db()
    assert (film.rating_count, film.rating_mean) == (5, 5)
    assert [comment.text for comment in Comment.objects.order_by("pk")] == ["", "Never"]
    assert Club.objects.get().name == "Shared"
    assert bob.memberships.get().is_host
    assert browser.get(reverse("account_settings")).status_code == 302


def test_a_member_without_a_password_confirms_with_their_username(api_as, db):
    api = api_as(User.objects.create_user("jane"))
    assert api.post("/api/v1/me/deletion/", {"password": "x"}).status_code == 400
    assert api.post("/api/v1/me/deletion/", {"password": "jane"}).status_code == 204
    assert not User.objects.exists()


def test_the_last_admin_can_neither_leave_nor_step_down(api_as, admin, alice):
    make_member("suspended", is_staff=True, is_active=False)
    api, own = api_as(admin), f"/api/v1/accounts/{admin.pk}/"
    attempts = [
        api.post("/api/v1/me/deletion/", {"password": PASSWORD}),
        api.delete(own),
        api.patch(own, {"is_admin": False}),
        api.patch(own, {"is_active": False}),
    ]
    assert [attempt.status_code for attempt in attempts] == [400] * 4
    api.patch(f"/api/v1/accounts/{alice.pk}/", {"is_admin": True})
    assert api.delete(own).status_code == 204


def test_an_admin_suspends_restores_and_deletes_a_member(pages_as, admin, alice):
    browser, page = pages_as(admin), reverse("manage_member", args=[alice.pk])
    assert "Suspended" in browser.post(page, {"change": "suspend"}, follow=True).text
    assert "Suspended" not in browser.post(page, {"change": "restore"}, follow=True).text
    browser.post(f"{page}delete/", {"username": "alic"})
    assert User.objects.count() == 2
    browser.post(f"{page}delete/", {"username": "alice"})
    assert User.objects.get() == admin


def test_members_are_found_by_how_their_name_starts(db):
    for name in ["Anna", "anne", "an_", "bann", "Ấn"]:
        make_member(name)
    make_member("annex", is_member=False)
    for start, found in {"ANN": {"Anna", "anne"}, "an_": {"an_"}, "ấ": {"Ấn"}, "%": set()}.items():
        assert {user.username for user in search_members(start)} == found


@pytest.mark.parametrize("url", ["/manage/members/", "/admin/users/user/", "/api/v1/accounts/"])
def test_lists_of_members_hold_no_rater_and_take_the_same_queries_at_any_size(
    pages_as, admin, url, count_queries
):
    browser = pages_as(admin)
    few = count_queries(browser, url)
    User.objects.bulk_create(User(username=f"member{n}") for n in range(70))
    make_member("a-rater", is_member=False)
    assert count_queries(browser, url) == few
    assert "member69" in browser.get(url).text
    assert "a-rater" not in browser.get(url).text


def test_django_admin_adds_a_member(pages_as, admin):
    form = {"username": "carol", "password1": PASSWORD, "password2": PASSWORD}
    assert pages_as(admin).post("/admin/users/user/add/", form, follow=True).status_code == 200
    assert User.objects.get(username="carol").check_password(PASSWORD)
