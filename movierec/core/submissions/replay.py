"""Running each submission once, and answering its repeats with the first response.

Django masks the CSRF token differently each time it renders a page. Two POSTs with the same token,
address and contents are therefore one form sent twice, and templates need no field for it. A live
page can rightly send the same form again, so its script gives each press an Idempotency-Key.
"""

import hashlib
import json
import time
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from movierec.core.submissions.models import Submission
from movierec.core.submissions.origin import posted_from_this_site, referring_page

KEPT_FOR = timedelta(days=1)
LONGEST_RUN = timedelta(seconds=30)
POLL_SECONDS = 0.05
# No view accepts a body this large, so it is left unread for the view to refuse.
LARGEST_BODY = 128 * 2**20


class ReplayMiddleware:
    """This must come before SessionMiddleware, so that it sees the cookies of a sign-in."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        contents = _contents(request)
        if contents is None:
            return self.get_response(request)
        key = salted_hmac("submission key", contents, algorithm="sha256").hexdigest()
        secret = salted_hmac("submission response", contents, algorithm="sha256").digest()
        cipher = Fernet(urlsafe_b64encode(secret))
        row = Submission.objects.filter(key=key)

        while not _claim(key):
            first = row.first()
            if first and first.response:
                return _replay(request, json.loads(zlib.decompress(cipher.decrypt(first.response))))
            if first and timezone.now() - first.created_at > LONGEST_RUN:
                # Nobody knows how far the first got, so the member is shown how things stand.
                return _back(request)
            time.sleep(POLL_SECONDS)

        response = self.get_response(request)
        if isinstance(response, HttpResponse) and response.status_code < 400:
            record = zlib.compress(json.dumps(_record(request, response)).encode())
            row.update(response=cipher.encrypt(record).decode())
        else:
            row.delete()  # The request failed or was refused, so it may be tried again.
        return response


def _contents(request: HttpRequest) -> str | None:
    """What identifies a submission, or None for a request that is not from one of our forms."""
    if not posted_from_this_site(request) or request.path.startswith("/api/"):
        return None
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal() or int(length) > LARGEST_BODY:
        return None
    press = request.headers.get("Idempotency-Key")
    if not press and (_from_htmx(request) or "csrfmiddlewaretoken" not in request.POST):
        return None
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append([name, upload.name, hashlib.file_digest(upload, "sha256").hexdigest()])
            upload.seek(0)
    return json.dumps([request.get_full_path(), press, sorted(request.POST.lists()), files])


def _claim(key: str) -> bool:
    try:
        with transaction.atomic():
            Submission.objects.create(key=key)
            Submission.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    except IntegrityError:
        return False
    return True


def _record(request: HttpRequest, response: HttpResponse) -> dict[str, Any]:
    cookie = settings.SESSION_COOKIE_NAME
    renewed = response.cookies.get(cookie)
    return {
        "sessions": [request.COOKIES.get(cookie), *([renewed.value] if renewed else [])],
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [morsel.OutputString() for morsel in response.cookies.values()],
        "content": response.text,
    }


def _replay(request: HttpRequest, record: dict[str, Any]) -> HttpResponse:
    response = HttpResponse(record["content"], status=record["status"], headers=record["headers"])
    if "Location" in response:
        # The browser may have dropped the first response, and with it the cookie of a sign-in.
        for cookie in record["cookies"]:
            response.cookies.load(cookie)
    elif request.COOKIES.get(settings.SESSION_COOKIE_NAME) not in record["sessions"]:
        # After a sign-out, the next person at this browser must not get the page from its history.
        return _back(request)
    return response


def _back(request: HttpRequest) -> HttpResponse:
    if _from_htmx(request):
        return HttpResponse(headers={"HX-Refresh": "true"})
    return HttpResponseRedirect(referring_page(request))


def _from_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers
