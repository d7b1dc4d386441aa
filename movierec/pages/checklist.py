"""The first-run checklist on an admin's home page."""

from typing import NamedTuple

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from filtering.services import current_crowd
from movierec.catalogue.enrichment.models import Service
from movierec.media.libraries.models import Server
from movierec.movies import sources
from movierec.movies.models import Movie
from movierec.pages.access import MemberRequest, admin_required
from movierec.users.models import Invitation
from movierec.users.queries import members, site_settings
from movierec.users.services import change_site_settings


class Step(NamedTuple):
    title: str
    why: str
    url: str
    done: bool


def checklist() -> list[Step]:
    """Empty once every step is done, or an admin has hidden it."""
    if site_settings().checklist_hidden:
        return []
    on = set(Service.objects.filter(on=True).values_list("name", flat=True))
    loaded = Q(main_source__in=[sources.WIKIDATA, sources.IMDB, sources.FILE])
    invited = Invitation.objects.filter(for_first_admin=False)
    steps = [
        Step(
            _("Fill the catalogue"),
            _("Today’s films, from Wikidata."),
            reverse("manage_catalogue"),
            Movie.objects.filter(loaded).exists(),
        ),
        Step(
            _("Borrow a crowd"),
            _("Better picks for a small site."),
            reverse("manage_catalogue", fragment="crowd"),
            current_crowd() is not None,
        ),
        Step(
            _("Show real posters"),
            _("From Wikipedia, on a private site."),
            reverse("manage_enrichment", fragment="posters"),
            bool(on & {Service.Name.WIKIPEDIA, Service.Name.TMDB}),
        ),
        Step(
            _("Connect a media server"),
            _("Jellyfin, Emby or Plex, if you have one."),
            reverse("manage_servers"),
            Server.objects.exists(),
        ),
        Step(
            _("Invite your household"),
            _("Everyone gets picks of their own."),
            reverse("manage_members"),
            members()[1:].exists() or invited.exists(),
        ),
    ]
    return [] if all(step.done for step in steps) else steps


@admin_required
@require_POST
def hide_checklist(request: MemberRequest) -> HttpResponse:
    change_site_settings(checklist_hidden=True)
    return redirect("home")
