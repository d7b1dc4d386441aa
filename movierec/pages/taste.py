"""My taste: charts of a member's ratings, and the links that they can switch off."""

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from movierec.discovery.profile import (
    LINK_KINDS,
    FilmGroup,
    links_of_kind,
    profile,
    switchable_features,
)
from movierec.movies.models import FeatureKind
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.toasts import confirm
from movierec.ratings.services import set_muted

GENRES_CHARTED = 10
LINKS_A_PAGE = 25


@require_safe
@member_required
def my_taste(request: MemberRequest) -> HttpResponse:
    found = profile(request.user)
    decades = _timeline(found.decades)
    context = {
        "profile": found,
        "histogram": [
            (number_format(f"{half / 2:g}"), count) for half, count in enumerate(found.histogram, 1)
        ],
        "genres": [_bar(group) for group in found.genres[:GENRES_CHARTED]],
        "decades": decades,
        "decade": max(decades, key=lambda column: column[1], default=None),
    }
    return render(request, "taste/taste.html", context)


@require_safe
@member_required
def links(request: MemberRequest, kind: str) -> HttpResponse:
    if kind not in LINK_KINDS:
        raise Http404
    page = Paginator(links_of_kind(request.user, kind), LINKS_A_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "taste/kind.html", {"kind": FeatureKind(kind).label, "page": page})


@require_POST
@member_required
def switch_link(request: MemberRequest, pk: int) -> HttpResponse:
    feature = get_object_or_404(switchable_features(request.user), pk=pk)
    muted = request.POST.get("on") != "1"
    set_muted(user=request.user, feature=feature, muted=muted)
    if request.htmx:
        return render(request, "taste/links.html#switch", {"feature": feature, "muted": muted})
    text = _("%(name)s is switched off.") if muted else _("%(name)s is switched on.")
    return confirm(request, text % {"name": feature.label})


def _timeline(decades: list[FilmGroup]) -> list[tuple[str, int]]:
    """Include the empty decades in between, so that the columns are to scale."""
    films = {int(group.name.removesuffix("s")): group.films for group in decades}
    years = range(min(films), max(films) + 1, 10) if films else []
    return [(_("%(decade)ss") % {"decade": year}, films.get(year, 0)) for year in years]


def _bar(group: FilmGroup) -> tuple[str, int]:
    if group.mean is None:
        return group.label, group.films
    words = {"name": group.label, "stars": number_format(f"{group.mean:.1f}")}
    return _("%(name)s · %(stars)s ★") % words, group.films


urlpatterns = [
    path("taste/", my_taste, name="my_taste"),
    path("taste/links/<int:pk>/", switch_link, name="switch_link"),
    path("taste/<slug:kind>/", links, name="taste_links"),
]
