"""Countries and languages, which sources name in English and in more ways than one."""

from functools import cache

from babel import Locale
from django.utils.translation import get_language, gettext, gettext_noop

# Names that sources use and Unicode's list doesn't.
_OTHER_NAMES = {
    "United States of America": "US",
    "USA": "US",
    "UK": "GB",
    "People's Republic of China": "CN",
    "Kingdom of the Netherlands": "NL",
    "Kingdom of Denmark": "DK",
    "Republic of Ireland": "IE",
    "Korea": "KR",
    "Turkey": "TR",
    "Czech Republic": "CZ",
    "Bosnia and Herzegovina": "BA",
    "Myanmar": "MM",
}
# Places that the list has under no name, or under an official one that nobody says.
_TRANSLATED_HERE = {
    gettext_noop("Hong Kong"),
    gettext_noop("West Germany"),
    gettext_noop("East Germany"),
    gettext_noop("Soviet Union"),
    gettext_noop("Yugoslavia"),
    gettext_noop("Czechoslovakia"),
}


@cache
def _codes() -> dict[str, str]:
    return {name: code for code, name in Locale("en").territories.items()} | _OTHER_NAMES


@cache
def _language_codes() -> dict[str, str]:
    return {name: code for code, name in Locale("en").languages.items()}


def names_of_country(code: str) -> list[str]:
    """Each name that sources use for it. A place that has no code is given by its name."""
    return [name for name, its_code in _codes().items() if its_code == code] or [code]


def reader_locale() -> Locale:
    return Locale((get_language() or "en")[:2])


def language_label(name: str) -> str:
    return reader_locale().languages.get(_language_codes().get(name), name)


def country_label(name: str) -> str:
    """Its name in the reader's language."""
    if name in _TRANSLATED_HERE:
        return gettext(name)
    locale = reader_locale()
    return name if locale.language == "en" else locale.territories.get(_codes().get(name), name)
