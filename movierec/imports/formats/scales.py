"""Ratings as people write them, and the scale that a column of them is on."""

import re
import unicodedata
from collections.abc import Iterable
from statistics import median_high
from typing import NamedTuple

# With this many whole ratings and none above 5, the scale is not 10.
CONVINCING = 20
# With this many scores and none above 10, a Criticker member scores out of 10.
CONVINCING_ON_CRITICKER = 5

NUMBER = r"\d{1,9}(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
WRITTEN = re.compile(
    rf"(?P<value>{NUMBER})\s*(?:(?:/|out of|of)\s*(?P<scale>{NUMBER}))?\s*(?P<unit>%|stars?|★)?"
)
DRAWN = re.compile(r"(?P<whole>[★⭐*]*)(?P<half>\s*1⁄2)?(?P<empty>☆*)")
NAMED_SCALE = re.compile(r"(?:of([1-9]\d?)|(?<!\d)[01]?([346])|(100|20|10|5))(?:stars?|points?)?$")


class RawRating(NamedTuple):
    value: float
    scale: float | None  # where the cell itself says, as in 8/10

    def means_unrated(self, column_scale: int) -> bool:
        """Out of 100, zero is a verdict. On the short scales, sites use it for "not rated"."""
        return self.value == 0 and (self.scale or column_scale) < 100

    def half_stars(self, column_scale: int) -> int | None:
        """The nearest half star, or None for a value that is not on the scale."""
        scale = self.scale or column_scale
        if self.value > scale:
            return None
        return max(1, int(10 * self.value / scale + 0.5))


def read_rating(text: str) -> RawRating | None:
    """4.5, 4,5, 9/10, 90% or ★★★★½."""
    text = text[:40].replace("½", " ½").replace("\N{VARIATION SELECTOR-16}", "")
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if text and (drawn := DRAWN.fullmatch(text)):
        places = len(drawn["whole"]) + len(drawn["empty"])
        stars = len(drawn["whole"]) + 0.5 * bool(drawn["half"])
        return RawRating(stars, max(5, places) if drawn["empty"] or stars <= 5 else 10)
    if not (match := WRITTEN.fullmatch(re.sub(r"(?<=\d) +1⁄2", ".5", text))):
        return None
    value, scale = (float((match[name] or "0").replace(",", ".")) for name in ["value", "scale"])
    return RawRating(value, 100 if match["unit"] == "%" else scale or None)


def scale_in_heading(column: str) -> int | None:
    """The 10 of "Rating10", "Score (1-10)" or "Rating /10", as `column_name` gives them."""
    match = NAMED_SCALE.search(column)
    return int(match[1] or match[2] or match[3]) if match else None


def evident_scale(ratings: Iterable[RawRating]) -> int | None:
    """The scale that the values leave no doubt about. One slip of the finger never decides it."""
    values = [r.value for r in ratings if not r.scale and 0 < r.value <= 100]
    if not values:
        return 100

    def many(low: int, high: int) -> bool:
        return sum(low < value <= high for value in values) >= max(2, len(values) / 4)

    middle = median_high(values)
    if middle > 20:
        return 100
    if middle > 10 or many(10, 100):
        return None
    if middle > 5 or many(5, 10):
        return 10
    if any(5 < value <= 10 for value in values):
        return None
    return 5 if len(values) >= CONVINCING or any(value % 1 for value in values) else None


def criticker_scale(ratings: Iterable[RawRating]) -> int | None:
    """Criticker allows scores up to 100, but some members use only 0 to 10."""
    values = [rating.value for rating in ratings if not rating.scale]
    if not values or median_high(values) > 10:
        return 100
    return 10 if max(values) <= 10 and len(values) >= CONVINCING_ON_CRITICKER else None
