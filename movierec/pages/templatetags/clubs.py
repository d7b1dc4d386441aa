"""Template tags for a club's picks. Their markup is in templates/ui/macros/clubs.html."""

from collections.abc import Iterable

from django.template import Context, Library

from movierec.clubs.picks import ClubPick, Strategy
from movierec.movies.models import Movie
from movierec.pages.macros import macros

register = Library()


@register.simple_tag(takes_context=True)
def club_picks(context: Context, picks: Iterable[ClubPick], strategy: str) -> str:
    draw = macros("clubs.html").picks
    return draw(picks, strategy == Strategy.AVERAGE, context["shortlisted"], context["closed"])


@register.simple_tag(takes_context=True)
def shortlist_button(context: Context, movie: Movie) -> str:
    return macros("clubs.html").shortlist_button(movie, context["shortlisted"], "found")
