"""Places on Earth, and how far apart they are."""

import math
import re
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

EARTH_RADIUS_KM = 6371.0
_NUMBER = r"([-+]?\d{1,3}(?:\.\d{1,20})?)"
_PAIR = re.compile(rf"\(?{_NUMBER}\s*[,;\s]\s*{_NUMBER}\)?", re.ASCII)


class Position(NamedTuple):
    latitude: float
    longitude: float

    def rounded(self) -> "Position":
        """To about a kilometre."""
        return Position(round(self.latitude, 2), round(self.longitude, 2))

    def km_to(self, other: "Position") -> float:
        """As the crow flies, by the haversine formula."""
        here, there = math.radians(self.latitude), math.radians(other.latitude)
        east = math.radians(other.longitude - self.longitude)
        haversine = math.sin((there - here) / 2) ** 2
        haversine += math.cos(here) * math.cos(there) * math.sin(east / 2) ** 2
        return 2 * EARTH_RADIUS_KM * math.asin(min(1, math.sqrt(haversine)))


def read_position(text: str) -> Position:
    match = _PAIR.fullmatch(text.strip().replace("−", "-"))
    if match and abs(float(match[1])) <= 90 and abs(float(match[2])) <= 180:
        return Position(float(match[1]), float(match[2]))
    raise ValidationError(_("Give a latitude and a longitude, such as 51.545,-0.055."))
