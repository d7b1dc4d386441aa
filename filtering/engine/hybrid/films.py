"""Films as numbers, made the same way for those that were trained on and those added later."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Floats, Ints, Mask
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid import collaborative
from filtering.engine.hybrid.algebra import floats

KINDS = ("genre", "keyword", "country", "director", "writer", "cast", "word", "decade")
CATEGORIES = 64  # The commonest genres, keywords and countries get a dense column each.
OLDEST = 98  # in years
ERAS = 11
ERA_WIDTH = 0.46  # in log years, so that recent films are told apart more finely than old ones
# Fame is 0 at this many votes, and acclaim is 0 at this average rating.
TYPICAL_VOTES = 60_000
TYPICAL_AVERAGE = 7.0
# What is assumed of a film that the outside world has not voted on.
OBSCURE_VOTES = 300
OBSCURE_AVERAGE = 6.4
AVERAGE_DAMPING = 1000  # An average from this many votes is half believed.
STARS_PER_POINT = 0.45  # how many stars a point of the outside average is worth

# The columns of a film's vector, by name and width.
WIDTHS = {
    "fame": 1,
    "fame_in_year": 1,
    "acclaim": 1,
    "acclaim_squared": 1,
    "newness": 1,
    "mean_rating": 1,
    "niche": 1,  # the squared length of the audience factors
    "trend": 1,
    "eras": ERAS,
    "audience": collaborative.AUDIENCE_FACTORS,
    "rating_factors": collaborative.RATING_FACTORS,
    "categories": CATEGORIES,  # These come last, so that scoring can skip those that are unused.
}
COLUMNS = {
    name: slice(end - width, end)
    for (name, width), end in zip(WIDTHS.items(), accumulate(WIDTHS.values()), strict=True)
}
WIDTH = sum(WIDTHS.values())


class FilmVectors(NamedTuple):
    vectors: Floats  # films × WIDTH
    links: sparse.csr_array  # films × features: the people, and the rarer keywords and countries
    has_votes: Mask
    has_average: Mask
    raters: Ints  # how many people on the site have rated each film
    well_liked: Mask  # whether several of them have, and most of those liked it

    def column(self, name: str) -> Floats:
        return self.vectors[:, COLUMNS[name].start]

    def take(self, films: Ints) -> FilmVectors:
        return FilmVectors._make(part[films] for part in self)

    def followed_by(self, other: FilmVectors) -> FilmVectors:
        return FilmVectors(
            np.vstack([self.vectors, other.vectors]),
            sparse.vstack([self.links, other.links], format="csr"),
            np.append(self.has_votes, other.has_votes),
            np.append(self.has_average, other.has_average),
            np.append(self.raters, other.raters),
            np.append(self.well_liked, other.well_liked),
        )


def describe(
    content: Content,
    arrays: Arrays,
    implied_votes: Floats | float = 0,
    biases: Floats | None = None,
) -> FilmVectors:
    """Films from their facts. The columns that come from the site's histories are left at 0."""
    votes, years = votes_or_guess(content, implied_votes), content.years
    biases = bias_prior(content) if biases is None else biases
    has_average = ~np.isnan(_known(content.average_ratings, content))
    averages = np.where(has_average, _averages(content), TYPICAL_AVERAGE + biases / STARS_PER_POINT)
    fame, acclaim = np.log(votes / TYPICAL_VOTES), averages - TYPICAL_AVERAGE
    ages = _ages(years, arrays["newest_year"][0])
    eras = np.maximum(1 - np.abs(np.log1p(ages)[:, None] / ERA_WIDTH - np.arange(ERAS)), 0)
    most_votes = arrays["most_votes"][ages.astype(int)]
    features = _normalised(content, arrays["kinds"])
    categories = arrays["categories"]
    values = {
        "fame": fame,
        "fame_in_year": np.log(votes / np.maximum(most_votes, votes)),
        "acclaim": acclaim,
        "acclaim_squared": acclaim**2,
        "newness": np.exp(-1.5 * ages),
        "mean_rating": biases,
        "eras": eras * (years > 0)[:, None],
        "categories": features[:, categories].toarray(),
    }
    vectors = np.zeros((len(years), WIDTH), dtype=np.float32)
    for name, value in values.items():
        block = np.atleast_2d(value.T).T
        vectors[:, COLUMNS[name]][:, : block.shape[1]] = block
    is_link = arrays["kinds"] < KINDS.index("word")
    is_link[categories] = False
    features.data *= is_link[features.indices]
    features.eliminate_zeros()
    has_votes = ~np.isnan(_known(content.votes, content))
    raters = np.zeros(len(years), dtype=np.int32)
    return FilmVectors(vectors, features, has_votes, has_average, raters, raters > 0)


def newest_year(years: Ints) -> float:
    """The latest year that has a fair number of films, less the part of it that is still to come.

    A few announced films or a mistyped year therefore don't make all the others look old.
    """
    counts = np.bincount(years[years > 0], minlength=1)
    for year in np.flatnonzero(counts)[::-1]:
        usual = counts[max(year - 5, 0) : year].max(initial=0)
        if usual and counts[year] >= 0.1 * usual:
            return year - 1 + min(1, 2 * counts[year] / usual)
    return len(counts) - 1


def learn_vocabulary(content: Content, votes: Floats) -> dict[str, np.ndarray]:
    kinds = np.full(len(content.kinds), KINDS.index("keyword"), dtype=np.int8)
    for code, kind in enumerate(KINDS):
        kinds[content.kinds == kind] = code
    reach = np.sqrt(votes) @ content.features * (kinds <= KINDS.index("country"))
    order = np.lexsort((-reach, kinds != KINDS.index("genre")))
    newest = newest_year(content.years)
    most_votes = np.zeros(OLDEST + 1, dtype=np.float32)
    np.maximum.at(most_votes, _ages(content.years, newest).astype(int), votes)
    return {
        "kinds": kinds,
        "categories": order[reach[order] > 0][:CATEGORIES],
        "newest_year": floats([newest]),
        "most_votes": most_votes,
    }


def _normalised(content: Content, kinds: Ints) -> sparse.csr_array:
    """The features, with those of each kind scaled to length 1 so that a long cast can't dominate.

    Countries sum to 1 instead, because a co-production belongs only partly to each.
    """
    features = content.features.astype(np.float32)
    kind_of = kinds[features.indices]
    cells = np.repeat(np.arange(features.shape[0]), np.diff(features.indptr)) * len(KINDS) + kind_of
    counts = floats(np.bincount(cells))[cells]
    features.data = 1 / np.where(kind_of == KINDS.index("country"), counts, np.sqrt(counts))
    return features


def _ages(years: Ints, newest: float) -> Floats:
    """A film of an unknown year counts as very old."""
    return floats(np.where(years > 0, np.clip(newest - years, 0, OLDEST), OLDEST))


def _known(values: Floats | None, content: Content) -> Floats:
    return np.full(len(content.years), np.nan, dtype=np.float32) if values is None else values


def votes_or_guess(content: Content, implied: Floats | float) -> Floats:
    """The outside votes, or else a low guess, which is lowest for a film with only a title."""
    votes = _known(content.votes, content)
    guess = OBSCURE_VOTES * np.where(np.diff(content.features.indptr) > 1, 1, 0.1) + implied
    return floats(np.where(np.isnan(votes), guess, votes + OBSCURE_VOTES / 10))


def _averages(content: Content) -> Floats:
    """The outside averages, drawn towards a modest one where they rest on few votes."""
    votes = np.nan_to_num(_known(content.votes, content), nan=10 * AVERAGE_DAMPING)
    surplus = np.nan_to_num(_known(content.average_ratings, content) - OBSCURE_AVERAGE)
    return OBSCURE_AVERAGE + surplus * (votes + 1) / (votes + AVERAGE_DAMPING)


def bias_prior(content: Content) -> Floats:
    """How many stars above the mean each film should get, to judge by its outside average."""
    return floats(STARS_PER_POINT * (_averages(content) - TYPICAL_AVERAGE))
