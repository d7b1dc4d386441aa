"""The fields of `filtering.serving.filters`, for a page to put in a GET form."""

from html import escape
from typing import Any

from django.template import Context, Library
from django.utils.safestring import SafeString

from movierec.movies import queries

register = Library()

NARROWING = [
    "genre",
    "not_genre",
    "year_from",
    "year_to",
    "runtime_min",
    "runtime_max",
    "watchlist",
]


@register.inclusion_tag("ui/filters.html", takes_context=True)
def filter_fields(
    context: Context, adventure: bool = True, watchlist: bool = True
) -> dict[str, Any]:
    query = context["request"].GET
    genres = [(escape(genre.name), escape(genre.label)) for genre in queries.genres()]

    def chips(name: str, classes: str) -> str:
        chosen = set(map(escape, query.getlist(name)))
        return SafeString(
            "".join(
                f'<label class="{classes}"><input type="checkbox" name="{name}" value="{genre}"'
                f"{' checked' * (genre in chosen)}>{label}</label>"
                for genre, label in genres
            )
        )

    return {
        "query": query,
        "wanted": chips("genre", "chip"),
        "unwanted": chips("not_genre", "chip struck"),
        "active": sum(bool(value) for name in NARROWING for value in query.getlist(name)),
        "adventure": adventure,
        "watchlist": watchlist,
    }
