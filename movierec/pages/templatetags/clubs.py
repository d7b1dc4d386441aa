"""The rows of a club's picks. As template loops they would be most of the page's time."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from html import escape

from django.template import Library
from django.utils.formats import number_format
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from movierec.clubs.picks import Opinion, Pick, Strategy
from movierec.movies.models import Movie
from movierec.pages.templatetags.ui_cards import cards

register = Library()

LUKEWARM = 3


@register.simple_tag
def club_picks(picks: Iterable[Pick], strategy: str, shortlisted: Collection[int]) -> str:
    language, line = get_language(), cards().line
    by_average = strategy == Strategy.AVERAGE
    caption = _("on average") if by_average else _("at worst")
    rows = []
    for pick in picks:
        merit = pick.average if by_average else pick.lowest
        verdict = merit and f'<p class="verdict"><b>{_number(merit, language)}</b>{caption}</p>'
        opinions = "".join(_opinion(*each, language) for each in pick.opinions.items())
        rows.append(
            f'<li class="club-pick">{line(pick.movie)}{verdict or ""}'
            f'<ul class="opinions">{opinions}</ul>'
            f"{shortlist_button(pick.movie, shortlisted, 'pick')}</li>"
        )
    return SafeString("".join(rows))


@register.simple_tag
def shortlist_button(movie: Movie, shortlisted: Collection[int], place: str) -> str:
    state = (
        'class="small icon-check" form="unlist" aria-pressed="true"'
        if movie.pk in shortlisted
        else 'class="small icon-plus" form="enlist" aria-pressed="false"'
    )
    label = _("Shortlist")
    return SafeString(
        f'<button type="submit" {state} id="{place}-{movie.pk}" name="movie" value="{movie.pk}">'
        f'{label}<span class="visually-hidden"> {escape(movie.title)}</span></button>'
    )


def _opinion(name: str, opinion: Opinion, language: str | None) -> str:
    said = ""
    if opinion.stars:
        low = " low" if opinion.stars < LUKEWARM else ""
        said = f' <b class="icon-star{low}">{_number(opinion.stars, language)}</b>'
    if opinion.seen:
        note = _("rated") if opinion.rated else _("seen")
        said += f" <i>{note}</i>"
    return said and f"<li>{escape(name)}{said}</li>"


@lru_cache(maxsize=1024)
def _number(value: float, _language: str | None) -> str:
    return number_format(round(value, 1), 1)
