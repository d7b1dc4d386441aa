from functools import lru_cache
from html import escape

from django.template import Library
from django.utils.formats import number_format
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from movierec.clubs.picks import Pick

register = Library()

LUKEWARM = 3


@register.simple_tag
def opinions(pick: Pick) -> str:
    """Each person's stars for a film. A template loop would be most of a large club's page."""
    language, rated, seen = get_language(), _("rated"), _("seen")
    items = []
    for name, opinion in pick.opinions.items():
        stars = _stars(round(opinion.stars, 1), language) if opinion.stars else ""
        note = f" <i>{rated if opinion.rated else seen}</i>" if opinion.seen else ""
        if stars or note:
            items.append(f"<li>{escape(name)} {stars}{note}</li>")
    return SafeString("".join(items))


@lru_cache
def _stars(value: float, _language: str) -> str:
    low = " low" if value < LUKEWARM else ""
    return f'<b class="icon-star{low}">{number_format(value, 1)}</b>'
