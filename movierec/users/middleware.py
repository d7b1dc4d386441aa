"""Rules that hold for every view: a private site, the limit on writes, and closed accounts."""

from typing import Any

from allauth.core.internal.ratelimit import get_ip
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_ratelimit import UNSAFE
from django_ratelimit.core import get_usage

from movierec.users.queries import members, site_is_private
from movierec.users.tokens import token_holder


class PrivateSiteMiddleware(MiddlewareMixin):
    """On a private site, visitors reach only the pages marked with `login_not_required`."""

    def process_view(self, request: HttpRequest, view: Any, *_args: Any) -> HttpResponse | None:
        # REST framework puts that mark on all of its views, so there it means nothing.
        exempt = not getattr(view, "login_required", True) and not _is_for_api(request)
        if exempt or _member_id(request) or not site_is_private(request):
            return None
        return _ask_to_sign_in(request, _("This site is private. Sign in, or send a token."))


class WriteLimitMiddleware(MiddlewareMixin):
    """One rate limit over all of a member's or an address's writes, to pages and API alike."""

    def process_view(self, request: HttpRequest, *_args: Any) -> HttpResponse | None:
        usage = settings.WRITES_A_MINUTE and get_usage(
            request,
            group="writes",
            key=lambda _group, request: str(_member_id(request) or get_ip(request)),
            rate=(settings.WRITES_A_MINUTE, 60),
            method=UNSAFE,
            increment=True,
        )
        if not usage or not usage["should_limit"]:
            return None
        response = (
            JsonResponse({"detail": _("Too many changes at once. Wait a minute.")}, status=429)
            if _is_for_api(request)
            else render(request, "429.html", status=429)
        )
        response["Retry-After"] = usage["time_left"] + 1
        return response

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 429:
            # allauth's own refusals don't say when to come back.
            response.setdefault("Retry-After", "60")
        return response


class ClosedAccountMiddleware(MiddlewareMixin):
    """Refuses a request that failed because its member's account was deleted while it ran."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, IntegrityError | ObjectDoesNotExist):
            member_id = _member_id(request)
            if member_id and not members().filter(pk=member_id).exists():
                return _ask_to_sign_in(request, _("The account is deleted."))
        return None


def _is_for_api(request: HttpRequest) -> bool:
    return request.resolver_match is not None and "api" in request.resolver_match.namespaces


def _member_id(request: HttpRequest) -> int | None:
    return ((token_holder(request) if _is_for_api(request) else None) or request.user).pk


def _ask_to_sign_in(request: HttpRequest, reason: str) -> HttpResponse:
    if (
        _is_for_api(request)
        and request.get_preferred_type(["application/json", "text/html"]) != "text/html"
    ):
        return JsonResponse({"detail": reason}, status=401, headers={"WWW-Authenticate": "Bearer"})
    return redirect_to_login(request.get_full_path())
