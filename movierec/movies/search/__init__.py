"""Search over titles and people."""

from movierec.movies.search.ranking import LONGEST_QUERY, Found, find_films, search

__all__ = ["LONGEST_QUERY", "Found", "find_films", "search"]
