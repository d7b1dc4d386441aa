"""Which film is the same as which. No other code decides that."""

from movierec.movies.matching.exports import Match, match_films
from movierec.movies.matching.identity import ids_conflict, lookalikes
from movierec.movies.matching.likeness import spelling
from movierec.movies.matching.sources import Place, SourceMatcher

__all__ = [
    "Match",
    "Place",
    "SourceMatcher",
    "ids_conflict",
    "lookalikes",
    "match_films",
    "spelling",
]
