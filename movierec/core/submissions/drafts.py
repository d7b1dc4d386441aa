"""Keeping what a member typed when the form can't be accepted because their session has ended.

The fields wait in the session, which outlasts signing in. The page that held the form then shows
them, and its script puts them back in the form.
"""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.views import csrf

from movierec.core.submissions.origin import posted_from_this_site, referring_page

SESSION_KEY = "draft"
SECRET_FIELD = re.compile("password|token|secret|key", re.IGNORECASE)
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
    has_cookies = settings.CSRF_COOKIE_NAME in request.COOKIES
    if has_cookies and posted_from_this_site(request) and "HX-Request" not in request.headers:
        _keep_draft(request)
        return HttpResponseRedirect(referring_page(request))
    return csrf.csrf_failure(request, reason)


def pop_draft(request: HttpRequest) -> dict[str, Any] | None:
    """The draft that was typed on this page, if any. It is given out once."""
    draft = request.session.get(SESSION_KEY)
    if draft and draft["page"] == request.get_full_path():
        return dict(request.session.pop(SESSION_KEY))
    return None


def typed_fields(request: HttpRequest) -> dict[str, list[str]]:
    """The fields of a form from one of our pages, without any secret."""
    sent = request.POST.lists() if posted_from_this_site(request) else []
    return {name: values for name, values in sent if not SECRET_FIELD.search(name)}


def _asks_to_sign_in(request: HttpRequest, response: HttpResponseBase) -> bool:
    if "Location" not in response or request.user.is_authenticated:
        return False
    return response["Location"] == redirect_to_login(request.get_full_path())["Location"]


def _keep_draft(request: HttpRequest) -> None:
    fields = typed_fields(request)
    if len(str(fields)) <= MOST_CHARACTERS:
        draft = {"page": referring_page(request), "action": request.path, "fields": fields}
        request.session[SESSION_KEY] = draft
