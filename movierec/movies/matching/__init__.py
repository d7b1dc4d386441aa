"""Which film is the same as which. No other code decides that."""

from movierec.movies.matching.datasets import pair_films
from movierec.movies.matching.exports import Match, match_films
from movierec.movies.matching.identity import (
    Place,
    lookalikes,
    same_unlisted,
    were_removed,
    years_agree,
)
from movierec.movies.matching.likeness import spelling
from movierec.movies.matching.sources import SourceMatcher

__all__ = [
    "Match",
    "Place",
    "SourceMatcher",
    "lookalikes",
    "match_films",
    "pair_films",
    "same_unlisted",
    "spelling",
    "were_removed",
    "years_agree",
]
