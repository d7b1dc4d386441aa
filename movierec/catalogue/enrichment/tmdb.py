"""Posters and plots from TMDB. They are only shown, and never reach the model."""

import re
from typing import Any, NamedTuple

from movierec.core.files.text import tidy
from movierec.core.http import Client, ServiceError
from movierec.movies.facts import LONGEST_PLOT, imdb_const
from movierec.movies.models import Movie

ADDRESS = "https://api.themoviedb.org/3"
INTERVAL = 0.05  # seconds between requests: half the pace that TMDB allows


class Artwork(NamedTuple):
    poster: str = ""
    plot: str = ""


def headers(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}", "Accept": "application/json"}


def artwork(client: Client, movie: Movie) -> Artwork:
    """The IMDb id comes first, since MovieLens's TMDB ids are sometimes stale or repeated."""
    try:
        if movie.imdb_id:
            url, params = (
                f"{ADDRESS}/find/{imdb_const(movie.imdb_id)}",
                {"external_source": "imdb_id"},
            )
            return client.request("GET", url, _first_found, INTERVAL, params=params)
        return client.request("GET", f"{ADDRESS}/movie/{movie.tmdb_id}", _artwork, INTERVAL)
    except ServiceError as error:
        if error.status == 404:
            return Artwork()
        raise


def _first_found(reply: Any) -> Artwork:
    return next(map(_artwork, reply["movie_results"]), Artwork())


def _artwork(film: Any) -> Artwork:
    poster = film.get("poster_path") or ""
    return Artwork(
        poster if re.fullmatch(r"/[\w-]{1,80}\.\w{3,4}", poster, re.ASCII) else "",
        tidy((film.get("overview") or "")[:LONGEST_PLOT]),
    )
