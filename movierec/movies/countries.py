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


def names_of_country(code: str) -> list[str]:
    """Each name that sources use for it. A place that has no code is given by its name."""
    return [name for name, its_code in _codes().items() if its_code == code] or [code]


def language_label(name: str) -> str:
    codes = {english: code for code, english in Locale("en").languages.items()}
    return Locale((get_language() or "en")[:2]).languages.get(codes.get(name), name)


def country_label(name: str) -> str:
    """Its name in the reader's language."""
    language = (get_language() or "en")[:2]
    if name in _TRANSLATED_HERE or language == "en":
        return gettext(name) if name in _TRANSLATED_HERE else name
    return Locale(language).territories.get(_codes().get(name), name)
