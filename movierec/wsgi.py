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


# CPython keeps frames in chunks of 16 KiB, and frees a chunk on each return from its first frame.
# A template's loop that straddles two of them makes a page up to five times as slow. A frame this
# large gets a chunk of 512 KiB, and the whole request fits in what is left of it.
application.__code__ = application.__code__.replace(co_stacksize=33_000)
