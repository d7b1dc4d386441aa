"""Links from a film to where it can be had. They need no key, and send nothing until pressed."""

from typing import NamedTuple
from urllib.parse import quote, urlencode

from babel.core import get_global
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _

from movierec.media.libraries.queries import playable_copies
from movierec.movies.facts import imdb_const
from movierec.movies.models import Movie
from movierec.users.models import User
from movierec.users.queries import site_settings


class Way(NamedTuple):
    kind: str
    label: str
    url: str


def ways_to_watch(user: User | AnonymousUser, movie: Movie) -> list[Way]:
    site, tmdb_id = site_settings(), None if movie.is_series else movie.tmdb_id
    ways = [
        Way("play", _("Play on %(server)s") % {"server": copy.server.name}, copy.play_url)
        for copy in (playable_copies(user.pk, movie.pk) if user.pk else [])
    ]
    by_title = urlencode({"query": movie.title}, quote_via=quote)
    if user.pk and site.seerr_url and not ways:
        page = f"movie/{tmdb_id}" if tmdb_id else f"search?{by_title}"
        ways.append(Way("request", _("Request"), f"{site.seerr_url.rstrip('/')}/{page}"))
    streams = f"https://www.themoviedb.org/search?{by_title}"
    if tmdb_id:
        country = site.country or country_of_time_zone()
        streams = f"{movie.tmdb_url}/watch" + (f"?locale={country}" if country else "")
    trailer = urlencode({"search_query": f"{movie.title} {movie.year or ''} trailer"})
    ways.append(Way("streaming", _("Where it streams"), streams))
    ways.append(Way("trailer", _("Trailer"), f"https://www.youtube.com/results?{trailer}"))
    if movie.imdb_id or tmdb_id:
        page = f"imdb/{imdb_const(movie.imdb_id)}" if movie.imdb_id else f"tmdb/{tmdb_id}"
        ways.append(Way("letterboxd", "Letterboxd", f"https://letterboxd.com/{page}"))
    if movie.wikipedia_url:
        ways.append(Way("wikipedia", "Wikipedia", movie.wikipedia_url))
    return ways


def country_of_time_zone() -> str:
    zone = get_global("zone_aliases").get(settings.TIME_ZONE, settings.TIME_ZONE)
    code = get_global("zone_territories").get(zone, "")
    return code if code.isalpha() else ""
