"""Template tags that show films.

A list of `films` holds Movies, or anything with a `movie` and perhaps an `estimate`, `reasons`
or a `note`. Each tag looks up what the member has said about its films, unless the page has put
`stances` (from `ratings.queries`) in its context to do that once.
"""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from django.template import Context, Library
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from movierec.movies.models import Feature, Movie
from movierec.pages.templatetags import ui_posters
from movierec.pages.templatetags.ui_cards import cards
from movierec.ratings import queries

register = Library()
register.simple_tag(ui_posters.palette)


@register.simple_tag
def poster(movie: Movie) -> str:
    return SafeString(ui_posters.poster(movie))


@register.simple_tag
def film_line(movie: Movie) -> str:
    return SafeString(cards().line(movie))


@register.simple_tag
def film_facts(movie: Movie) -> str:
    return SafeString(cards().facts(movie))


@register.simple_tag
def feature_links(features: Iterable[Feature], chips: bool = False) -> str:
    url, kind = cards().feature_url, ' class="chip"' * chips
    links = [f'<a{kind} href="{url(each.pk)}">{escape(each.label)}</a>' for each in features]
    return SafeString((" " if chips else ", ").join(links))


@register.simple_tag
def histogram(counts: list[int]) -> str:
    return SafeString(cards().histogram(counts))


@register.simple_tag
def stars(value: float) -> str:
    return SafeString(cards().stars(value))


@register.simple_tag
def estimate(value: Any) -> str:
    return SafeString(cards().estimate(value) if value else "")


@register.simple_tag
def reasons(values: list[Any]) -> str:
    return SafeString(cards().reasons(values))


@register.simple_tag(takes_context=True)
def film_controls(context: Context, movie: Movie) -> str:
    _, stance, _, _ = next(_entries(context, [movie]))
    token = str(context["csrf_token"])
    return SafeString(cards().controls(movie, stance, token, large=True) if stance else "")


@register.simple_tag(takes_context=True)
def film_grid(context: Context, films: Iterable[Any]) -> str:
    return SafeString(f'<ul class="film-grid">{_film_cards(context, films)}</ul>')


@register.inclusion_tag("ui/shelf.html", takes_context=True)
def shelf(
    context: Context, title: str, films: Iterable[Any], note: str = "", href: str = ""
) -> dict[str, str]:
    return {"title": title, "note": note, "href": href, "cards": _film_cards(context, films)}


@register.simple_tag(takes_context=True)
def recommendations(context: Context, films: Iterable[Any]) -> str:
    maker = cards()
    token = str(context["csrf_token"])
    picks = "".join(maker.pick(*entry, token) for entry in _entries(context, films, brief=False))
    return SafeString(f'<ol class="picks">{picks}</ol>')


def _film_cards(context: Context, films: Iterable[Any]) -> str:
    maker = cards()
    return SafeString("".join(maker.card(*entry) for entry in _entries(context, films)))


def _entries(
    context: Context, films: Iterable[Any], *, brief: bool = True
) -> Iterator[tuple[Movie, queries.Stance | None, Any, str]]:
    items = [(getattr(item, "movie", item), item) for item in films]
    user = context["request"].user
    stances = context.get("stances") if user.is_authenticated else None
    if user.is_authenticated and stances is None:
        stances = queries.stances(user, [movie.pk for movie, _ in items])
    maker = cards()
    for movie, item in items:
        note = getattr(item, "note", "")
        because = getattr(item, "reasons", None)
        yield (
            movie,
            None if stances is None else stances[movie.pk],
            getattr(item, "estimate", None),
            conditional_escape(note)
            if note or not because
            else maker.reasons(because, brief=brief),
        )
