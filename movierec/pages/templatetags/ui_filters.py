"""The fields of `filtering.queries.Filters`, for a page to put in a GET form."""

from typing import Any

from django.template import Context, Library
from rest_framework.fields import BooleanField

from movierec.movies import queries
from movierec.pages.macros import macros

register = Library()

NARROWING = ["genre", "not_genre", "year_from", "year_to", "runtime_min", "runtime_max"]


@register.inclusion_tag("ui/filters.html", takes_context=True)
def filter_fields(
    context: Context, adventure: bool = True, watchlist: bool = True
) -> dict[str, Any]:
    query = context["request"].GET
    genres = [(genre.name, genre.label) for genre in queries.genres()]
    chips = macros("shell.html").genre_chips
    on_watchlist = query.get("watchlist", "").lower() in BooleanField.TRUE_VALUES
    used = [value for name in NARROWING for value in query.getlist(name) if value]
    return {
        "query": query,
        "wanted": chips(genres, "genre", query.getlist("genre"), "chip"),
        "unwanted": chips(genres, "not_genre", query.getlist("not_genre"), "chip struck"),
        "active": len(used) + on_watchlist,
        "adventure": adventure,
        "watchlist": watchlist,
        "on_watchlist": on_watchlist,
    }
