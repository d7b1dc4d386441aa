"""What the pages of the library and of a list share: their search, filters, sort and paging."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError

from filtering.queries import predict
from movierec.discovery.library import (
    MODEL_SORTS,
    RATING_SORTS,
    SORTS,
    LibraryQuery,
    LibraryQuerySerializer,
    browse,
)
from movierec.pages.access import Request


def browser_context(request: Request, rows: QuerySet[Any], per_page: int) -> dict[str, Any]:
    """The context for library/browser.html, with the page of these rows that the URL asks for."""
    try:
        query, understood = LibraryQuerySerializer.read(request.GET), True
    except ValidationError:
        query, understood = LibraryQuery(), False
    page = Paginator(browse(rows, request.user, query), per_page).get_page(request.GET.get("page"))
    unranked = False
    if query.sort in MODEL_SORTS:
        estimates = predict(request.user, [row.movie_id for row in page])
        unranked = page.number == 1 and not estimates
        for row in page:
            row.estimate = estimates.get(row.movie_id)
    hidden_sorts = () if request.user.is_authenticated else (*MODEL_SORTS, *RATING_SORTS)
    return {
        "page": page,
        "query": query,
        "sorts": [(key, label) for key, label in SORTS.items() if key not in hidden_sorts],
        "understood": understood,
        "unranked": unranked,
        "show_filters": query.filters.narrows or query.tag or "filters" in request.GET,
    }
