from datetime import timedelta
from typing import Any

from django.template import Library
from django.utils import timezone

from movierec.comments.models import Comment
from movierec.movies.models import Movie
from movierec.opinions import queries
from movierec.pages.stars import stars_label

register = Library()

# For this long after it is written, an unread comment's page asks again for its offers.
WAIT_FOR_READING = timedelta(minutes=2)


@register.inclusion_tag("opinions/summary.html")
def what_people_say(movie: Movie, threads: int, reader: Any) -> dict[str, Any]:
    """The number of threads saves a query where there are too few for a summary."""
    enough = threads >= queries.FEWEST_VOICES
    return {"movie": movie, "summary": queries.summary_of(movie, reader) if enough else None}


@register.inclusion_tag("opinions/offers.html")
def comment_offers(comment: Comment) -> dict[str, Any]:
    offers = queries.offers_for(comment)
    age = timezone.now() - (comment.edited_at or comment.created_at)
    return {
        "comment": comment,
        "offers": offers,
        "stars": offers.stars and stars_label(offers.stars),
        "waiting": offers.pending and age < WAIT_FOR_READING,
    }
