"""Ratings in the reader's language."""

from django.utils.formats import get_format
from django.utils.translation import ngettext


def decimal_point() -> str:
    return str(get_format("DECIMAL_SEPARATOR"))


def stars_number(stars: float) -> str:
    return f"{stars:g}".replace(".", decimal_point())


def stars_label(stars: float) -> str:
    label = ngettext("%(stars)s star", "%(stars)s stars", 1 if stars == 1 else 2)
    return label % {"stars": stars_number(stars)}


def star_labels() -> dict[float, str]:
    """Each rating that can be given, from half a star to five, with its label."""
    return {half / 2: stars_label(half / 2) for half in range(1, 11)}
