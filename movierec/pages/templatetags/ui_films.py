"""Template tags and filters that show films.

A list of `films` holds Movies, or anything with a `movie` and perhaps an `estimate`, `reasons`,
a `note` or a `number`. Each tag looks up what the member has said about its films, unless the page
has put `stances` (from `ratings.queries`) in its context to do that once.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.template import Context, Library
from django.utils.translation import gettext as _

from filtering.queries import Estimate, Reason
from movierec.movies.models import Movie
from movierec.pages import posters
from movierec.pages.stars import star_labels, stars_label
from movierec.ratings import queries
from movierec.ratings.models import MarkKind

register = Library()
register.filter(posters.palette)
register.filter(posters.poster_classes)
register.filter(stars_label)

MARK_ICONS = {
    MarkKind.WATCHLIST: "bookmark",
    MarkKind.SEEN: "eye",
    MarkKind.HIDDEN: "ban",
    MarkKind.LIKED: "heart",
}


class Card(NamedTuple):
    movie: Movie
    stance: queries.Stance | None
    estimate: Estimate | None
    reasons: Sequence[Reason]
    note: str
    number: int | None


@register.filter
def facts(movie: Movie) -> str:
    runtime = movie.runtime and _("%(minutes)s min") % {"minutes": movie.runtime}
    known = filter(None, [movie.year, runtime, ", ".join(movie.genre_labels[:3])])
    return " · ".join(map(str, known))


@register.filter
def length_label(minutes: int) -> str:
    """Short enough for a small card: 1h47."""
    return _("%(hours)sh%(minutes)02d") % {"hours": minutes // 60, "minutes": minutes % 60}


@register.inclusion_tag("ui/film.html#reasons")
def explanation(reasons: Sequence[Reason]) -> dict[str, Any]:
    """At most two sentences. Two liked films share one, unless a reason says what links them."""
    liked = [reason for reason in reasons if reason.kind == "film"]
    others = [reason for reason in reasons if reason.kind != "film"]
    if len(liked) < 2:
        return {"sentences": reasons[:2]}
    if linked := [reason for reason in liked if reason.link_name]:
        return {"sentences": linked[:1] + others[:1]}
    return {"pair": liked[:2], "sentences": others[:1]}


@register.inclusion_tag("ui/controls.html", takes_context=True)
def film_controls(context: Context, movie: Movie) -> dict[str, Any]:
    (card,) = _cards(context, [movie])
    return {"movie": movie, "stance": card.stance, "large": True, **_control_choices()}


@register.inclusion_tag("ui/cards.html#grid", takes_context=True)
def film_grid(context: Context, films: Iterable[Any]) -> dict[str, Any]:
    return {"cards": _cards(context, films)}


@register.inclusion_tag("ui/cards.html#shelf", takes_context=True)
def shelf(
    context: Context, title: str, films: Iterable[Any], note: str = "", href: str = ""
) -> dict[str, Any]:
    return {"title": title, "note": note, "href": href, "cards": _cards(context, films)}


@register.inclusion_tag("ui/cards.html#large_cards", takes_context=True)
def recommendations(context: Context, films: Iterable[Any]) -> dict[str, Any]:
    return {"cards": _cards(context, films), **_control_choices()}


def _control_choices() -> dict[str, Any]:
    return {"star_labels": star_labels(), "mark_icons": MARK_ICONS}


def _cards(context: Context, films: Iterable[Any]) -> list[Card]:
    items = [(getattr(item, "movie", item), item) for item in films]
    user = context["request"].user
    stances = context.get("stances") if user.is_authenticated else None
    if user.is_authenticated and stances is None:
        stances = queries.stances(user, [movie.pk for movie, _item in items])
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
