"""What every template may need to know about signing in."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from movierec.users.queries import signup_mode, site_is_private


def accounts(request: HttpRequest) -> dict[str, Any]:
    """The values are lazy, since most pages are shown to members and use none of them."""

    def sign_in_url() -> str:
        on_a_page = request.method == "GET" and request.path_info != "/"
        on_a_page = on_a_page and not request.path.startswith(reverse("account_settings"))
        return _url("account_login", request.get_full_path() if on_a_page else onward)

    def sign_up_url() -> str:
        # A newcomer goes to the picker, unless they were on their way to a certain page.
        return _url("account_signup", onward) if signup_mode(request) == "open" else ""

    def may_browse() -> bool:
        return request.user.is_authenticated or not site_is_private(request)

    onward = request.GET.get("next", "")
    return {
        "sign_in_url": SimpleLazyObject(sign_in_url),
        "sign_up_url": SimpleLazyObject(sign_up_url),
        "may_browse": SimpleLazyObject(may_browse),
    }


def _url(name: str, next_url: str) -> str:
    return reverse(name, query={"next": next_url} if next_url else None)
