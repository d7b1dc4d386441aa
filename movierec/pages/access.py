"""Who may open a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django_htmx.middleware import HtmxDetails

from movierec.users.models import User

View = Callable[..., HttpResponseBase]

member_required = login_required  # Only members can sign in.


class Request(HttpRequest):
    htmx: HtmxDetails


class MemberRequest(Request):
    user: User


def admin_required(view: View) -> View:
    """Send visitors to the sign-in page, and refuse members who aren't admins."""

    @member_required
    @wraps(view)
    def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_staff:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded
