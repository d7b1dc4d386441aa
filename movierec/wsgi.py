import os
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")

site = get_wsgi_application()


def application(environ: dict[str, Any], start_response: Any) -> Any:
    """Take the path of MOVIEREC_URL off the request's. A probe or a webhook may leave it out."""
    prefix, path = settings.SITE_PATH, environ["PATH_INFO"]
    if prefix and f"{path}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
    environ["SCRIPT_NAME"] = prefix
    return site(environ, start_response)
