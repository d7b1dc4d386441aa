"""What other pages show of media servers."""

from django.template import Context, Library
from django.template.loader import render_to_string

from movierec.media.libraries.queries import playable_copies
from movierec.media.servers.queries import films_to_rate
from movierec.movies.models import Movie

register = Library()


@register.simple_tag(takes_context=True)
def play_links(context: Context, movie: Movie) -> str:
    user = context["request"].user
    copies = playable_copies(user.pk, movie.pk) if user.is_authenticated else []
    return render_to_string("mediaservers/play.html", {"copies": copies}) if copies else ""


@register.simple_tag(takes_context=True)
def how_was_it(context: Context) -> str:
    request = context["request"]
    if movies := films_to_rate(request.user) if request.user.is_authenticated else []:
        return render_to_string("mediaservers/how_was_it.html", {"movies": movies}, request)
    return ""
