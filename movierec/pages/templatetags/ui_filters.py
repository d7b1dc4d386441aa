"""The filters of a list of films, for a page to put in a GET form."""

from typing import Any

from django.template import Context, Library
from rest_framework.fields import BooleanField

from movierec.media.libraries.queries import has_library
from movierec.movies import queries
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
    on_watchlist = query.get("watchlist", "").lower() in BooleanField.TRUE_VALUES
    in_library = library and query.get("library", "").lower() in BooleanField.TRUE_VALUES
    used = [value for name in NARROWING for value in query.getlist(name) if value]
    return {
        "query": query,
        "open": "filters" in query,
        "tags": tag_counts(user) if tags else [],
        "genres": queries.genres(),
        "wanted": query.getlist("genre"),
        "unwanted": query.getlist("not_genre"),
        "active": len(used) + on_watchlist,
        "adventure": adventure,
        "watchlist": watchlist,
        "on_watchlist": on_watchlist,
        "library": library and user.pk and (in_library or has_library([user.pk])),
        "in_library": in_library,
    }
