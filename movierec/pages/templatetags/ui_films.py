"""Template tags that show films. Their markup is in templates/ui/macros.

A list of `films` holds Movies, or anything with a `movie` and perhaps an `estimate`, `reasons`,
a `note` or a `number`. Each tag looks up what the member has said about its films, unless the page
has put `stances` (from `ratings.queries`) in its context to do that once.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.template import Context, Library

from filtering.queries import Estimate, Reason
from movierec.movies.models import Feature, Movie
from movierec.pages import posters
from movierec.pages.macros import control_labels, macros
from movierec.ratings import queries

register = Library()
register.simple_tag(posters.palette)


class Card(NamedTuple):
    movie: Movie
    stance: queries.Stance | None
    estimate: Estimate | None
    reasons: Sequence[Reason]
    note: str
    number: int | None


@register.simple_tag
def poster(movie: Movie) -> str:
    return macros("films.html").poster(movie)


@register.simple_tag
def film_line(movie: Movie) -> str:
    return macros("films.html").line(movie)


@register.simple_tag
def film_facts(movie: Movie) -> str:
    return macros("films.html").facts(movie)


@register.simple_tag
def feature_links(features: Iterable[Feature], chips: bool = False) -> str:
    return macros("films.html").feature_links(features, chips)


@register.simple_tag
def histogram(counts: list[int]) -> str:
    return macros("films.html").histogram(counts)


@register.simple_tag
def stars(value: float) -> str:
    return macros("films.html").stars(value)


@register.simple_tag
def estimate(value: Estimate | None) -> str:
    return macros("films.html").estimate(value) if value else ""


@register.simple_tag
def reasons(values: Sequence[Reason]) -> str:
    return macros("films.html").reasons(values)


@register.simple_tag(takes_context=True)
def film_controls(context: Context, movie: Movie) -> str:
    (card,) = _cards(context, [movie])
    if not card.stance:
        return ""
    href, token = movie.get_absolute_url(), str(context["csrf_token"])
    draw = macros("controls.html").controls
    return draw(movie, href, card.stance, token, control_labels(), large=True)


@register.simple_tag(takes_context=True)
def film_grid(context: Context, films: Iterable[Any]) -> str:
    return macros("cards.html").grid(_cards(context, films))


@register.inclusion_tag("ui/shelf.html", takes_context=True)
def shelf(
    context: Context, title: str, films: Iterable[Any], note: str = "", href: str = ""
) -> dict[str, str]:
    cards = macros("cards.html").small_cards(_cards(context, films))
    return {"title": title, "note": note, "href": href, "cards": cards}


@register.simple_tag(takes_context=True)
def recommendations(context: Context, films: Iterable[Any]) -> str:
    return macros("cards.html").recommendations(_cards(context, films), str(context["csrf_token"]))


def _cards(context: Context, films: Iterable[Any]) -> list[Card]:
    items = [(getattr(item, "movie", item), item) for item in films]
    user = context["request"].user
    stances = context.get("stances") if user.is_authenticated else None
    if user.is_authenticated and stances is None:
        stances = queries.stances(user, [movie.pk for movie, _ in items])
    return [
        Card(
            movie,
            None if stances is None else stances[movie.pk],
            getattr(item, "estimate", None),
            getattr(item, "reasons", None) or [],
            getattr(item, "note", ""),
            getattr(item, "number", None),
        )
        for movie, item in items
    ]
