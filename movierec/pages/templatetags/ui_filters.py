"""The filters of a list of films, for a page to put in a GET form."""

from typing import Any

from django.template import Context, Library
from rest_framework.fields import BooleanField

from filtering.queries import Fame
from movierec.cinemas.queries import has_cinemas
from movierec.media.libraries.queries import has_library
from movierec.movies import queries
from movierec.movies.genres import genre_name
from movierec.movies.models import FeatureKind
from movierec.ratings.queries import tag_counts

register = Library()

NARROWING = [
    *("genre", "not_genre", "year_from", "year_to", "runtime_min", "runtime_max", "tag"),
    *("country", "language", "keyword", "age", "fame"),
]
SWITCHES = ["watchlist", "library", "in_cinemas", "unseen"]


@register.inclusion_tag("ui/filters.html", takes_context=True)
def filter_fields(
    context: Context,
    adventure: bool = True,
    watchlist: bool = True,
    library: bool = True,
    unseen: bool = False,
    tags: bool = False,
) -> dict[str, Any]:
    query, user = context["request"].GET, context["request"].user
    on = {name: query.get(name, "").lower() in BooleanField.TRUE_VALUES for name in SWITCHES}
    used = [value for name in NARROWING for value in query.getlist(name) if value]
    offered = queries.filter_features()
    return {
        "query": query,
        "open": "filters" in query,
        "tags": tag_counts(user) if tags else [],
        "genres": offered[FeatureKind.GENRE],
        "keywords": offered[FeatureKind.KEYWORD],
        "menus": [
            (kind, query.get(kind), sorted((each.label, each.name) for each in offered[kind]))
            for kind in (FeatureKind.COUNTRY, FeatureKind.LANGUAGE)
            if offered[kind]
        ],
        "fames": Fame.choices,
        "wanted": [genre_name(name) for name in query.getlist("genre")],
        "unwanted": query.getlist("not_genre"),
        "active": len(used) + on["watchlist"] + on["unseen"],
        "on": on,
        "adventure": adventure,
        "watchlist": watchlist and user.pk,
        "unseen": unseen and user.pk,
        "cinemas": user.pk and (on["in_cinemas"] or has_cinemas()),
        "library": library and user.pk and (on["library"] or has_library([user.pk])),
    }
