"""The manifest that lets a phone put the site on its home screen.

There is no service worker, so the installed site keeps no page.
"""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

BACKGROUND = "#f8f3ea"  # --bg in static/css/base.css


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {"src": static(f"icons/app-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        | {"purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    fields = {
        "name": "movierec",
        "description": _("Find your next film, and know why."),
        **dict.fromkeys(["id", "start_url", "scope"], reverse("home")),
        "display": "standalone",
        **dict.fromkeys(["background_color", "theme_color"], BACKGROUND),
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")


urlpatterns = [path("manifest.webmanifest", manifest, name="manifest")]
