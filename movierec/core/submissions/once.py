"""Running a form's view once, however often the browser sends the form.

Django masks the CSRF token differently each time it renders a page, so that token is the form's
key: two POSTs with the same token, address and contents are one form sent twice.
"""

import hashlib
import json
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from movierec.core.submissions.models import Submission
from movierec.core.submissions.origin import referring_page

View = Callable[..., HttpResponseBase]

KEPT_FOR = timedelta(days=1)
LONGEST_RUN = timedelta(seconds=30)
POLL_SECONDS = 0.05


def once(view: View, on_repeat: Callable[[HttpRequest], None] | None = None) -> View:
    """Send a repeat to where the first submission led, without calling the view again.

    A view has accepted a form if it redirects or answers 201. Any other form may be sent again.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, **kwargs)
        key = _key(request)
        if first := _claim_or_wait(key):
            if on_repeat:
                on_repeat(request)
            return _answer_repeat(request, first)
        submission = Submission.objects.filter(key=key)
        try:
            response = view(request, **kwargs)
        except Exception:
            submission.delete()
            raise
        if response.status_code in (HTTPStatus.FOUND, HTTPStatus.CREATED):
            submission.update(location=response.get("Location", ""))
        else:
            submission.delete()
        return response

    return wrapper


def _key(request: HttpRequest) -> str:
    files = []
    for upload in [upload for _name, some in request.FILES.lists() for upload in some]:
        files.append([upload.name, hashlib.file_digest(upload, "sha256").hexdigest()])
        upload.seek(0)
    contents = json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])
    return salted_hmac("submission", contents, algorithm="sha256").hexdigest()


def _claim_or_wait(key: str) -> Submission | None:
    """None if this request is the first with the key, or else the first once it has finished."""
    while True:
        first, claimed = Submission.objects.get_or_create(key=key)
        if claimed:
            Submission.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
            return None
        if first.location is not None or timezone.now() - first.created_at > LONGEST_RUN:
            return first
        time.sleep(POLL_SECONDS)


def _answer_repeat(request: HttpRequest, first: Submission) -> HttpResponseBase:
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    if first.location == "":
        messages.info(
            request, _("That secret is shown only once. If you didn’t copy it, make a new one.")
        )
    return HttpResponseRedirect(first.location or referring_page(request))
