"""One rate limit over every write, to pages and API alike.

Each process counts in memory and adds to the shared total only after a member has made a
twentieth of a minute's allowance, so ordinary writes cost no query. The limit can therefore be
overshot by that twentieth for each process.
"""

import time
from collections import Counter
from collections.abc import Callable
from threading import Lock
from typing import Any

from allauth.core.internal.ratelimit import get_ip
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from movierec.users.tokens import token_holder

MINUTE = 60
BATCHES = 20
READS = {"GET", "HEAD", "OPTIONS"}


class WriteLimit:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.lock = Lock()
        self.minute = 0
        self.counts: Counter[str] = Counter()
        self.spent: set[str] = set()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code == 429:
            # allauth's own refusals don't say when to come back.
            response.setdefault("Retry-After", str(MINUTE))
        return response

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        if request.method in READS or not settings.WRITES_A_MINUTE:
            return None
        to_api = request.resolver_match is not None and request.resolver_match.namespace == "api"
        user = (token_holder(request) if to_api else None) or request.user
        minute, second = divmod(int(time.time()), MINUTE)
        if self.allows(str(user.pk or get_ip(request)), minute):
            return None
        response = (
            JsonResponse({"detail": _("Too many changes at once. Wait a minute.")}, status=429)
            if to_api
            else render(request, "429.html", status=429)
        )
        response["Retry-After"] = MINUTE - second
        return response

    def allows(self, writer: str, minute: int) -> bool:
        batch = max(1, settings.WRITES_A_MINUTE // BATCHES)
        with self.lock:
            if minute > self.minute:
                self.minute, self.counts, self.spent = minute, Counter(), set()
            if writer in self.spent:
                return False
            self.counts[writer] += 1
            if self.counts[writer] % batch:
                return True
        key = f"writes:{writer}"
        counted_minute, total = cache.get(key, (minute, 0))
        total = batch + (total if counted_minute >= minute else 0)
        cache.set(key, (max(minute, counted_minute), total), MINUTE)
        if total >= settings.WRITES_A_MINUTE:
            self.spent.add(writer)
        return total <= settings.WRITES_A_MINUTE
