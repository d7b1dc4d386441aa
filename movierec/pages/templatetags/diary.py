"""Template tags for a member's viewings. Their markup is in templates/ui/macros/diary.html."""

from collections.abc import Iterable

from django.template import Context, Library
from django.urls import reverse
from django.utils.translation import gettext as _

from movierec.pages.macros import macros
from movierec.ratings.models import Viewing

register = Library()


@register.simple_tag(takes_context=True)
def diary_rows(context: Context, viewings: Iterable[Viewing]) -> str:
    return macros("diary.html").diary_rows(viewings, context["stances"], *_form_parts(context))


@register.simple_tag(takes_context=True)
def viewing_form(context: Context, viewing: Viewing) -> str:
    return macros("diary.html").viewing_form(viewing, *_form_parts(context))


@register.simple_tag
def viewing_tags(viewing: Viewing) -> str:
    return macros("diary.html").tags(viewing, reverse("diary"))


def _form_parts(context: Context) -> tuple[str, str, dict[str, str]]:
    labels = {
        "change": _("Change the date or tags"),
        "date": _("Watched on"),
        "tags": _("Tags, separated by commas"),
        "liked": _("Liked"),
        "save": _("Save"),
        "remove": _("Remove from the diary"),
        "rewatch": _("Rewatch"),
    }
    return reverse("log_viewing"), str(context["csrf_token"]), labels
