"""Age certificates as the youngest age that they suit. Knows no Django."""

import re

AGES = range(22)

# Certificates that don't spell out an age. Parental guidance counts as 10.
_LETTERED = {
    **dict.fromkeys(["G", "U", "UC", "AL", "ALL", "TP", "L", "T", "P", "TV-G", "TV-Y"], 0),
    **dict.fromkeys(["PG", "GP", "TV-PG"], 10),
    **{"M": 15, "R": 17, "TV-MA": 17, "NC-17": 18, "X": 18},
}
# Letters that mean something else in one country. Elsewhere "A" is for all or for adults.
_BY_COUNTRY = {
    ("GB", "PG"): 8,
    ("US", "M"): 10,
    ("IN", "A"): 18,
    ("IN", "UA"): 12,
    ("ES", "A"): 0,
    ("CA", "R"): 18,
    ("AU", "R"): 18,
}
_PREFIX = re.compile(r"(?!TV|PG|NC|MA)([A-Z]{2})[-/:]\s*(.+)")


def minimum_age(certificate: str, country: str = "US") -> int | None:
    """13 for "PG-13", 15 for "GB-15" and 12 for "de/FSK 12". None for "Not rated"."""
    text = certificate.strip().upper().removeprefix("RATED ")
    if prefixed := _PREFIX.fullmatch(text):
        country, text = prefixed.groups()
    age = _BY_COUNTRY.get((country.upper(), text), _LETTERED.get(text))
    if age is None and (number := re.search("[0-9]{1,4}", text)) and int(number[0]) in AGES:
        return int(number[0])
    return age
