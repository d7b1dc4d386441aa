"""Where a request came from."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.urls import get_script_prefix
from django.utils.http import url_has_allowed_host_and_scheme


def origin_of(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"


def posted_from_this_site(request: HttpRequest) -> bool:
    """Whether a browser sent this POST from one of our pages. Browsers always name the origin."""
    if request.method != "POST":
        return False
    origin = request.headers.get("Origin")
    own = [f"{scheme}://{request.get_host()}" for scheme in ("http", "https")]
    return origin in [*own, *settings.CSRF_TRUSTED_ORIGINS]


def referring_page(request: HttpRequest) -> str:
    """The path and query of our page that made the request, or else of the home page."""
    referrer = request.headers.get("Referer", "")
    hosts = {request.get_host(), *(urlsplit(url).netloc for url in settings.CSRF_TRUSTED_ORIGINS)}
    if not url_has_allowed_host_and_scheme(referrer, hosts):
        return get_script_prefix()
    page = urlsplit(referrer)._replace(scheme="", netloc="").geturl()
    return page if page and url_has_allowed_host_and_scheme(page, None) else get_script_prefix()
