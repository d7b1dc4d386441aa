"""What other pages show of friends. Each tag costs a member who has none a single query."""

from django.template import Context, Library
from django.template.loader import render_to_string

from movierec.movies.models import Movie
from movierec.social.friends import queries
from movierec.social.friends.history import friends_who_saw

register = Library()

SHOWN_AT_FIRST = 8


@register.simple_tag(takes_context=True)
def friends_on_film(context: Context, movie: Movie) -> str:
    """The friends who saw a film, and a button that sends it to one."""
    user = context["request"].user
    if not (user.is_authenticated and movie.listed and queries.has_follows(user.pk)):
        return ""
    saw = friends_who_saw(user, movie)
    shown = {"movie": movie, "first": saw[:SHOWN_AT_FIRST], "rest": saw[SHOWN_AT_FIRST:]}
    return render_to_string("friends/on_film.html", shown)


@register.simple_tag(takes_context=True)
def friend_notices(context: Context) -> str:
    """Links to the requests and the sent films that wait for the member."""
    user = context["request"].user
    if user.is_authenticated and any(waiting := queries.waiting_for(user)):
        return render_to_string("friends/notices.html", {"waiting": waiting})
    return ""
