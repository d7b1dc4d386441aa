"""Signed-in members who use a running site over HTTP."""

import http.client
import json
import time

from tests.processes.sites import Site

# It runs inside the site, which may be of another version.
SIGN_IN = """
import json
from django.test import Client
from movierec.users.models import User
from movierec.users.tokens import create_token
admin = User.objects.filter(is_staff=True).first() or User.objects.create_superuser("ada")
members = list(User.objects.filter(is_staff=False).order_by("pk"))
for user in [admin, *(members[n * len(members) // {count}] for n in range({count}))]:
    browser = Client()
    browser.force_login(user)
    print(json.dumps(dict(token=create_token(user=user), session=browser.session.session_key)))
"""


def sign_in(site: Site, members: int = 0) -> list[dict[str, str]]:
    """The credentials of an admin, and then of members spread evenly over the site."""
    return [json.loads(line) for line in site.shell(SIGN_IN.format(count=members)).splitlines()]


class Browser:
    """One connection. A fuller client would take more processor time than the site does."""

    def __init__(self, site: Site, *, token: str, session: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
        self.for_api = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.for_pages = {"Cookie": f"sessionid={session}"}

    def ask(self, method: str, path: str, body: object = None) -> tuple[int, float]:
        """The status, which is 0 if no answer came, and the seconds taken."""
        headers = self.for_api if path.startswith("/api/") else self.for_pages
        started = time.perf_counter()
        try:
            self.connection.request(method, path, json.dumps(body) if body else None, headers)
            response = self.connection.getresponse()
            response.read()
            status = response.status
        except (OSError, http.client.HTTPException):
            self.connection.close()
            status = 0
        return status, time.perf_counter() - started
