from typing import Any

from django.template import Context, Library

from movierec.comments import queries
from movierec.movies.models import Movie

register = Library()

NEWEST = 5


@register.inclusion_tag("comments/section.html", takes_context=True)
def comments_section(context: Context, movie: Movie) -> dict[str, Any]:
    """A film's newest threads, and the form that starts another."""
    request = context["request"]
    heads = list(queries.threads_on(movie, request.user)[: NEWEST + 1])
    return {
        "request": request,
        "user": request.user,
        "sign_in_url": context["sign_in_url"],
        "movie": movie,
        "threads": heads and queries.with_last_replies(heads[:NEWEST], request.user, most=1),
        "more": len(heads) > NEWEST,
    }
