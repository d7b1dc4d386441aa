"""Which film is the same as which. No other code decides that."""

from movierec.movies.matching.datasets import pair_films
from movierec.movies.matching.exports import Match, match_films
from movierec.movies.matching.identity import ids_conflict, lookalikes, same_unlisted, years_agree
from movierec.movies.matching.likeness import spelling
from movierec.movies.matching.sources import SourceMatcher

__all__ = [
    "Match",
    "SourceMatcher",
    "ids_conflict",
    "lookalikes",
    "match_films",
    "pair_films",
    "same_unlisted",
    "spelling",
    "years_agree",
]
