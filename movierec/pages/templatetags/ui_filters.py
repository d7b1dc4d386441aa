"""The filters, and the library's search and sort, for a page to put in a GET form."""

from typing import Any

from django.template import Context, Library
from django.utils.translation import gettext as _
from rest_framework.fields import BooleanField

from movierec.discovery.library import MODEL_SORTS, RATING_SORTS, SORTS
from movierec.media.libraries.queries import has_library
from movierec.movies import queries
from movierec.pages.macros import macros
from movierec.ratings.queries import tag_counts

register = Library()

NARROWING = ["genre", "not_genre", "year_from", "year_to", "runtime_min", "runtime_max", "tag"]


@register.inclusion_tag("ui/filters.html", takes_context=True)
def filter_fields(
    context: Context,
    adventure: bool = True,
    watchlist: bool = True,
    library: bool = True,
    tags: bool = False,
) -> dict[str, Any]:
    query, user = context["request"].GET, context["request"].user
    genres = [(genre.name, genre.label) for genre in queries.genres()]
    chips = macros("shell.html").genre_chips
    on_watchlist = query.get("watchlist", "").lower() in BooleanField.TRUE_VALUES
    in_library = library and query.get("library", "").lower() in BooleanField.TRUE_VALUES
    used = [value for name in NARROWING for value in query.getlist(name) if value]
    return {
        "query": query,
        "open": "filters" in query,
        "tags": tag_counts(user) if tags else [],
        "wanted": chips(genres, "genre", query.getlist("genre"), "chip"),
        "unwanted": chips(genres, "not_genre", query.getlist("not_genre"), "chip struck"),
        "active": len(used) + on_watchlist,
        "adventure": adventure,
        "watchlist": watchlist,
        "on_watchlist": on_watchlist,
        "library": library and user.pk and (in_library or has_library([user.pk])),
        "in_library": in_library,
    }


@register.simple_tag(takes_context=True)
def library_tools(context: Context) -> str:
    request = context["request"]
    personal = () if request.user.is_authenticated else (*MODEL_SORTS, *RATING_SORTS)
    sorts = {key: str(label) for key, label in SORTS.items() if key not in personal}
    if "list" in context:
        sorts = {"": _("List order"), **sorts}
    query = request.GET.copy()
    query["filters"] = "1"
    href = "" if context["show_filters"] else f"?{query.urlencode()}"
    return macros("library.html").tools(context["query"], sorts, href)
