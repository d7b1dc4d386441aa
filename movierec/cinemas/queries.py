"""What is on, and where."""

from typing import Any

from django.db.models import Count, Q, QuerySet

from movierec.cinemas.models import Cinema, Screening, ScreeningQuerySet
from movierec.core.jobs.models import JobState
from movierec.movies.models import CARD_FIELDS
from movierec.users.models import User

SHOWN_FIELDS = ["title", "starts_at", "has_time", "url"]
SHOWN_FIELDS += ["cinema__name", "cinema__latitude", "cinema__longitude"]


def has_cinemas() -> bool:
    return Cinema.objects.exists()


def showing_ids() -> QuerySet[Any, Any]:
    """The ids of the films that have a coming screening, for use as a subquery."""
    return Screening.objects.coming().exclude(movie=None).values("movie")


def screenings_for(user: User) -> ScreeningQuerySet:
    """The coming ones, soonest first. Under an age limit, only those of films known to suit it."""
    found = Screening.objects.coming().exclude(movie__listed=False)
    if user.age_limit is not None:
        found = found.filter(movie__minimum_age__lte=user.age_limit)
    fields = [*SHOWN_FIELDS, *(f"movie__{name}" for name in CARD_FIELDS)]
    return found.select_related("cinema", "movie").only(*fields).order_by("starts_at", "pk")


def cinemas_with_counts() -> QuerySet[Cinema]:
    coming = Q(screenings__in=Screening.objects.coming())
    return (
        Cinema.objects.defer("calendar")
        .annotate(
            screening_count=Count("screenings", filter=coming),
            matched_count=Count("screenings__movie", filter=coming),
        )
        .order_by("name")
    )


def failing_cinemas() -> list[str]:
    return list(Cinema.objects.filter(state=JobState.FAILED).values_list("name", flat=True))
