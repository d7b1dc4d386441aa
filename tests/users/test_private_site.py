import pytest
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.urls import path, reverse

from movierec import urls
from movierec.users.invitations import invite
from movierec.users.queries import site_is_private
from movierec.users.services import password_reset_path, set_site_private
from tests.factories import PASSWORD, make_movie
from tests.guards.rules import named_patterns

urlpatterns = [
    path("hooks/<key>/", login_not_required(lambda request, key: HttpResponse())),
    *urls.urlpatterns,
]


@pytest.fixture(params=["switch", "environment"])
def private(request, db, configure):
    if request.param == "switch":
        set_site_private(private=True)
    else:
        configure(MOVIEREC_PRIVATE="true")


def test_a_visitor_sees_nothing_and_a_member_everything(private, pages_as, api_as, alice):
    film = make_movie()
    for page in ["/", "/films/", film.get_absolute_url(), "/search/?q=alien"]:
        assert pages_as(None).get(page).url.startswith("/accounts/login/?next=")
        assert pages_as(alice).get(page).status_code == 200
    for address in ["/api/v1/movies/", f"/api/v1/movies/{film.pk}/", reverse("api:schema")]:
        refusal = api_as(None).get(address)
        assert (refusal.status_code, refusal["WWW-Authenticate"]) == (401, "Bearer")
        assert api_as(None).get(address, HTTP_AUTHORIZATION="Bearer wrong").status_code == 401
        assert api_as(alice).get(address).status_code == 200
        assert pages_as(alice).get(address).status_code == 200


def test_only_the_ways_in_are_exempt():
    exempt = {
        name
        for name, pattern in named_patterns()
        if not getattr(pattern.callback, "login_required", True) and not name.startswith("api:")
    }
    ways_in = ("account_", "socialaccount_", "openid_connect_", "admin:login", "set_language")
    assert {name for name in exempt if not name.startswith((*ways_in, "hook"))} == {
        "metrics",
        "manifest",
        "note_feed",
        "note_unsubscribe",
    }


def test_newcomers_need_an_invitation_unless_the_operator_says_not(private, pages_as, settings):
    def sign_up(name, at):
        form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        return pages_as(None).post(at, form).status_code == 302

    assert not sign_up("carol", reverse("account_signup"))
    assert sign_up("carol", invite().get_absolute_url())
    settings.SIGNUP = "open"
    assert sign_up("dave", reverse("account_signup"))


@pytest.mark.urls(__name__)
def test_resets_probes_and_marked_views_still_work(private, pages_as, alice):
    for address in [
        reverse("account_login"),
        reverse("account_reset_password"),
        password_reset_path(user=alice),
        "/healthz",
        "/hooks/secret/",
    ]:
        answer = pages_as(None).get(address, follow=True)
        assert answer.status_code == 200
        assert "next=" not in answer.request["QUERY_STRING"]


def test_admins_switch_it_unless_the_environment_has(pages_as, api_as, admin, settings):
    pages_as(admin).post(reverse("manage_privacy"), {"private": "true"})
    now = api_as(admin).get("/api/v1/site/").json()
    assert (now["private"], now["signup"]) == (True, "invite")
    pages_as(admin).post(reverse("manage_privacy"), {"private": "false"})
    assert not site_is_private()
    settings.PRIVATE = True
    assert api_as(admin).put("/api/v1/site/", {"private": False}).status_code == 400
