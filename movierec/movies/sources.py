"""Where facts come from, which source outranks which, and their figures on one scale.

Fame is counted in IMDb votes, and ratings run from 0 to 10 as IMDb's do. The conversions are
rough curves set by hand: they keep a source's order and put it in about the right range.
"""

import re
from collections.abc import Iterable
from statistics import fmean

FILE = "file"  # The operator's own CSV.
IMDB = "imdb"
WIKIDATA = "wikidata"
WIKIPEDIA = "wikipedia"
MEDIA_SERVER = "media-server"
MEMBERS = "members"  # A film that was listed as a member's import described it.
DATASET = ""  # A data set only fills blanks, and a film's page doesn't credit it.

# From the least trusted to the most. Any other source ranks below them all.
RANKS = (MEDIA_SERVER, WIKIDATA, IMDB, FILE)
# These count real votes. The others' are estimates, which are never shown.
COUNTING_VOTES = (IMDB, FILE)

_SCORE = re.compile(r"(\d+(?:[.,]\d+)?)\s*(?:%|/\s*(\d+))")


def may_replace(source: str, other: str) -> bool:
    """Whether what this source says takes the place of what the other said."""
    return _rank(source) >= _rank(other)


def votes_from_editions(editions: int) -> int | None:
    """About how many votes a film has when this many Wikipedias cover it."""
    return round(12 * editions**2.65) if editions > 0 else None


def rating_from_reviews(scores: Iterable[str]) -> float | None:
    """One rating from review scores such as "93%", "74/100" and "7.9/10".

    Critics use their whole scale, while audiences' averages stay between about 4 and 8.5.
    """
    ratings = []
    for score in scores:
        if match := _SCORE.fullmatch(score.strip()):
            given, best = float(match[1].replace(",", ".")), int(match[2] or 100)
            if 0 < best >= given:
                lowest, highest = (3.0, 9.0) if best <= 10 else (4.4, 8.2)
                ratings.append(lowest + (highest - lowest) * given / best)
    return round(fmean(ratings), 1) if ratings else None


def rating_from_media_server(audience: float | None, critics: float | None = None) -> float | None:
    """From an audience's rating out of 10, or else from the critics' score out of 100."""
    if audience and 0 < audience <= 10:
        return round(audience, 1)
    return rating_from_reviews([f"{critics:g}%"]) if critics else None


def _rank(source: str) -> int:
    return RANKS.index(source) if source in RANKS else -1
