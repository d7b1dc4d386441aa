"""The Jinja2 macros in templates/ui/macros, which draw what a page repeats many times."""

from typing import Any, NamedTuple, cast

from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.urls import reverse
from django.utils.translation import gettext
from jinja2 import Environment

from movierec.pages import posters, stars
from movierec.ratings.models import MarkKind


class ControlLabels(NamedTuple):
    stars: list[tuple[float, str]]
    marks: list[tuple[str, str]]
    save: str
    clear: str


def control_labels() -> ControlLabels:
    return ControlLabels(
        stars=list(stars.star_labels().items()),
        marks=[(kind.value, str(kind.label)) for kind in MarkKind],
        save=gettext("Save rating"),
        clear=gettext("Clear rating"),
    )


def environment(**options: Any) -> Environment:
    """Django's Jinja2 backend calls this, with escaping turned on in the options."""
    jinja = Environment(**options)
    jinja.globals.update(
        _=gettext,
        url=lambda name, *args: reverse(name, args=args),
        avatar_hue=posters.avatar_hue,
        control_labels=control_labels,
        decimal_point=stars.decimal_point,
        poster_classes=posters.poster_classes,
        star_labels=stars.star_labels,
        stars_label=stars.stars_label,
        stars_number=stars.stars_number,
    )
    return jinja


def macros(file: str) -> Any:
    """A file's macros, as attributes. Each returns escaped markup, for a template tag to return."""
    return cast(Jinja2, engines["jinja2"]).env.get_template(file).module
