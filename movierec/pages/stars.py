"""Ratings in the reader's language."""

from django.template.defaultfilters import floatformat
from django.utils.translation import ngettext


def stars_label(stars: float) -> str:
    label = ngettext("%(stars)s star", "%(stars)s stars", 1 if stars == 1 else 2)
    return label % {"stars": floatformat(stars)}


def star_labels() -> dict[float, str]:
    """Each rating that can be given, from half a star to five, with its label."""
    return {half / 2: stars_label(half / 2) for half in range(1, 11)}
