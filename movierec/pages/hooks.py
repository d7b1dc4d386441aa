"""What media servers and Radarr call. The secret in the address stands in for signing in."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from filtering.queries import LIST_LENGTH
from movierec.media.libraries.models import ServerKind
from movierec.media.servers import queries
from movierec.media.servers.models import EventResult
from movierec.media.servers.services import hooks
from movierec.movies.facts import imdb_const
from movierec.movies.models import Movie

LARGEST_EVENT = 5 * 2**20  # Plex sends a poster along.
STATUSES = {EventResult.UNREADABLE: 400, EventResult.TOO_LARGE: 413}


class RadarrForm(forms.Form):
    list = forms.ChoiceField(choices=[("watchlist", ""), ("recommendations", "")])
    limit = forms.IntegerField(min_value=1, required=False)


@login_not_required
@require_safe
def check(request: HttpRequest, secret: str) -> HttpResponse:
    """Lets someone who is setting it up see that the address is reached."""
    if not queries.hook_with_secret(secret):
        return _unknown()
    detail = _("This address works. Add jellyfin/, emby/, plex/ or radarr/ to it.")
    return JsonResponse({"detail": detail})


@login_not_required
@csrf_exempt
@require_POST
def receive(request: HttpRequest, secret: str, kind: str) -> HttpResponse:
    if not (hook := queries.hook_with_secret(secret)):
        return _unknown()
    try:
        result = hooks.receive_event(hook=hook, kind=kind, payload=_payload(request))
    except RequestDataTooBig:
        result = hooks.note_event(hook=hook, result=EventResult.TOO_LARGE)
    except (MultiPartParserError, SuspiciousOperation):
        result = hooks.note_event(hook=hook, result=EventResult.UNREADABLE)
    answer = {"result": result.value, "detail": result.label}
    return JsonResponse(answer, status=STATUSES.get(result, 200))


@login_not_required
@require_safe
@never_cache
def radarr(request: HttpRequest, secret: str) -> HttpResponse:
    if not (hook := queries.hook_with_secret(secret)):
        return _unknown()
    if not (form := RadarrForm(request.GET)).is_valid():
        detail = _("Ask for ?list=watchlist or ?list=recommendations. A limit is a whole number.")
        return JsonResponse({"detail": detail}, status=400)
    limit = form.cleaned_data["limit"]
    if form.cleaned_data["list"] == "watchlist":
        movies = queries.watchlist_to_get(hook.user)[:limit]
    else:
        limit = min(limit or queries.RADARR_RECOMMENDATIONS, LIST_LENGTH)
        movies = queries.recommendations_to_get(hook.user, limit)
    return JsonResponse([_for_radarr(movie) for movie in movies], safe=False)


def _payload(request: HttpRequest) -> str | bytes:
    """The JSON: Plex's form field, Emby's form field, or else the body under any content type."""
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > LARGEST_EVENT:
        raise RequestDataTooBig
    if request.content_type != "multipart/form-data" and request.body.lstrip().startswith(b"{"):
        return request.body
    for name in ("payload", "data"):
        if name in request.POST:
            return request.POST.get(name, "")
        if file := request.FILES.get(name):
            return bytes(file.read())
    return b"" if request.content_type == "multipart/form-data" else request.body


def _for_radarr(movie: Movie) -> dict[str, object]:
    """Custom Lists reads `id`, and StevenLu Custom the other two. Neither accepts a null."""
    imdb_id = movie.imdb_id and imdb_const(movie.imdb_id)
    fields = {"id": movie.tmdb_id, "title": movie.title, "imdb_id": imdb_id}
    return {name: value for name, value in fields.items() if value}


def _unknown() -> HttpResponse:
    return JsonResponse({"detail": _("This address is unknown, or has been revoked.")}, status=404)


urlpatterns = [
    path("hooks/<slug:secret>/", check, name="hook"),
    path("hooks/<slug:secret>/radarr/", radarr, name="hook_radarr"),
    *(
        # A redirect to add the last slash would lose the event, so it may be left out.
        path(f"hooks/<slug:secret>/{kind}{end}", receive, {"kind": kind}, name=f"hook_{kind}{name}")
        for kind in ServerKind.values
        for end, name in [("/", ""), ("", "_bare")]
    ),
]
