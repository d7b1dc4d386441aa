"""Signing in through the operator's OpenID Connect provider, when there is one."""

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.utils.module_loading import import_string

from movierec.pages.access import Request, View

logger = logging.getLogger(__name__)


def if_configured(name: str) -> View:
    """The named view, imported on first use, because most sites never need its libraries."""

    @login_not_required
    def view(request: Request, **kwargs: Any) -> HttpResponseBase:
        if not settings.OIDC_URL or kwargs.get("provider_id", "sso") != "sso":
            raise Http404
        try:
            return import_string(name)(request, **kwargs)
        except OSError as error:
            logger.warning("Could not reach the OIDC provider: %s", error)
            return render(request, "socialaccount/authentication_error.html", status=502)

    return view


urlpatterns = [
    path(
        "accounts/oidc/<slug:provider_id>/login/",
        if_configured("allauth.socialaccount.providers.openid_connect.views.login"),
        name="openid_connect_login",
    ),
    path(
        "accounts/oidc/<slug:provider_id>/login/callback/",
        if_configured("movierec.users.oidc.callback"),
        name="openid_connect_callback",
    ),
    path(
        "accounts/oidc/signup/",
        if_configured("allauth.socialaccount.views.signup"),
        name="socialaccount_signup",
    ),
    path(
        "accounts/oidc/cancelled/",
        if_configured("allauth.socialaccount.views.login_cancelled"),
        name="socialaccount_login_cancelled",
    ),
    path(
        "accounts/oidc/",
        if_configured("allauth.socialaccount.views.connections"),
        name="socialaccount_connections",
    ),
]
