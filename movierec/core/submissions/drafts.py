"""Keeping what a member typed when the form can't be accepted because their session has ended.

The fields wait in the session, which outlasts signing in. The page that held the form then shows
them to the member who typed them, and its script puts them back in the form.
"""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.middleware import csrf as csrf_middleware
from django.shortcuts import render
from django.views import csrf

from movierec.core.submissions.origin import posted_from_this_site, referring_page

SESSION_KEY = "draft"
OPT_IN = "draft"  # A hidden field: the id of the member who typed, and then the names to keep.
MOST_CHARACTERS = 200_000


class DraftMiddleware:
    """Sends a signed-out member to sign in and then back to the form's page, with their draft."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if posted_from_this_site(request) and _asks_to_sign_in(request, response):
            _keep_draft(request)
            return redirect_to_login(referring_page(request))
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponseBase:
    """Signing in again in another tab outdates this tab's forms. Offer the form afresh."""
    if reason.startswith(csrf_middleware.REASON_BAD_ORIGIN.partition("%")[0]):
        return render(request, "403_origin.html", status=403)
    has_cookies = settings.CSRF_COOKIE_NAME in request.COOKIES
    if has_cookies and posted_from_this_site(request) and "HX-Request" not in request.headers:
        _keep_draft(request)
        return HttpResponseRedirect(referring_page(request))
    return csrf.csrf_failure(request, reason)


def pop_draft(request: HttpRequest) -> dict[str, Any] | None:
    """The draft that this member typed on this page, if any. It is given out once."""
    draft = request.session.get(SESSION_KEY)
    if not draft or draft["page"] != request.get_full_path() or not request.user.is_authenticated:
        return None
    del request.session[SESSION_KEY]
    return dict(draft) if draft.get("member") in ("", str(request.user.pk)) else None


def typed_fields(request: HttpRequest) -> dict[str, list[str]]:
    """The fields that a form on one of our pages asked to have kept, by `{% keep_typing %}`."""
    names = request.POST.get(OPT_IN, "").split()[1:] if posted_from_this_site(request) else []
    return {name: request.POST.getlist(name) for name in names if name in request.POST}


def _asks_to_sign_in(request: HttpRequest, response: HttpResponseBase) -> bool:
    if "Location" not in response or request.user.is_authenticated:
        return False
    return response["Location"] == redirect_to_login(request.get_full_path())["Location"]


def _keep_draft(request: HttpRequest) -> None:
    """A form that keeps nothing still leaves a draft, so that the page says it wasn't saved."""
    member = request.POST.get(OPT_IN, "").partition(" ")[0]
    fields = typed_fields(request) if member else {}
    if len(str(fields)) <= MOST_CHARACTERS:
        request.session[SESSION_KEY] = {
            "page": referring_page(request),
            "action": request.path,
            "member": member,
            "fields": fields,
        }
