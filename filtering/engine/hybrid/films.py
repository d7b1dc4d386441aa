"""Films as numbers, made the same way for those that were trained on and those added later."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Floats, Ints, Mask
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import (
    AUDIENCE_FACTORS,
    CATEGORIES,
    CROWD_STARS,
    CROWD_TASTES,
    RATING_FACTORS,
    FactsConfig,
)
from movierec.movies.years import newest_year

# Any other kind counts as a keyword.
KINDS = (
    *("genre", "keyword", "country", "director", "writer", "cast", "studio", "series"),
    *("language", "decade", "word", "phrase"),
)
OLDEST = 98  # in years
ERAS = 11
TYPICAL_VOTES = 60_000  # Fame is 0 here. Any other origin would give the same order.

# The columns of a film's vector, by name and width.
WIDTHS = {
    "fame": 1,
    "acclaim": 1,
    "acclaim_squared": 1,
    "newness": 1,
    "mean_rating": 1,
    "niche": 1,  # the squared length of the audience factors
    "trend": 1,
    "crowd_fame": 1,
    "eras": ERAS,
    "audience": AUDIENCE_FACTORS,
    "rating_factors": RATING_FACTORS,
    "categories": CATEGORIES,  # These come late, so that scoring can skip those that are unused.
    # Without a crowd, vectors end here, and the slices below give no columns.
    "crowd_stars": CROWD_STARS,
    "crowd_tastes": CROWD_TASTES,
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
    config: FactsConfig,
    implied_votes: Floats | float = 0,
    biases: Floats | None = None,
) -> FilmVectors:
    """Films from their facts. The columns that come from the site's histories are left at 0."""
    votes, years = votes_or_guess(content, implied_votes, config), content.years
    newest = arrays["newest_year"][0]
    biases = bias_prior(content, newest, config) if biases is None else biases
    has_average = ~np.isnan(_known(content.average_ratings, content))
    guessed = config.typical_average + biases / config.stars_per_point
    averages = np.where(has_average, _averages(content, newest, config), guessed)
    fame, acclaim = np.log(votes / TYPICAL_VOTES), averages - config.typical_average
    ages = _ages(years, newest)
    eras = np.log1p(ages)[:, None] / config.era_width
    eras = np.maximum(1 - np.abs(eras - np.arange(ERAS)), 0)
    features = _normalised(content, arrays["kinds"])
    categories = arrays["categories"]
    values = {
        "fame": fame,
        "acclaim": acclaim,
        "acclaim_squared": acclaim**2,
        "newness": np.exp(-config.newness_decay * ages),
        "mean_rating": biases,
        "eras": eras * (years > 0)[:, None],
        "categories": features[:, categories].toarray(),
    }
    vectors = np.zeros((len(years), COLUMNS["categories"].stop), dtype=np.float32)
    for name, value in values.items():
        block = np.atleast_2d(value.T).T
        vectors[:, COLUMNS[name]][:, : block.shape[1]] = block
    features.data *= is_link(arrays, features.indices)
    features.eliminate_zeros()
    has_votes = ~np.isnan(_known(content.votes, content))
    raters = np.zeros(len(years), dtype=np.int32)
    return FilmVectors(vectors, features, has_votes, has_average, raters, raters > 0)


def is_link(arrays: Arrays, features: Ints) -> Mask:
    """Which of these features are scored as links: people, decades and the rarer categories."""
    scored = arrays["kinds"][features] < KINDS.index("word")
    return scored & ~np.isin(features, arrays["categories"])


def newest_among(years: Ints) -> float:
    return newest_year(Counter(years.tolist()))


def learn_vocabulary(content: Content, votes: Floats) -> dict[str, np.ndarray]:
    kinds = np.full(len(content.kinds), KINDS.index("keyword"), dtype=np.int8)
    for code, kind in enumerate(KINDS):
        kinds[content.kinds == kind] = code
    reach = np.sqrt(votes) @ content.features * (kinds <= KINDS.index("country"))
    order = np.lexsort((-reach, kinds != KINDS.index("genre")))
    newest = newest_among(content.years)
    return {
        "kinds": kinds,
        "categories": order[reach[order] > 0][:CATEGORIES],
        "newest_year": floats([newest]),
    }


def _normalised(content: Content, kinds: Ints) -> sparse.csr_array:
    """The features, with those of each kind scaled to length 1 so that a long cast can't dominate.

    Countries sum to 1 instead, because a co-production belongs only partly to each.
    """
    features = content.features.astype(np.float32)
    counts = kind_totals(features, kinds, features.data)
    is_country = kinds[features.indices] == KINDS.index("country")
    features.data = 1 / np.where(is_country, counts, np.sqrt(counts))
    return features


def kind_totals(features: sparse.csr_array, kinds: Ints, values: Floats) -> Floats:
    """For each entry of `features`, the sum of `values` over that film's features of that kind."""
    films = np.repeat(np.arange(features.shape[0]), np.diff(features.indptr))
    cells = films * len(KINDS) + kinds[features.indices]
    return floats(np.bincount(cells, values))[cells]


def _ages(years: Ints, newest: float) -> Floats:
    """A film of an unknown year counts as very old."""
    return floats(np.where(years > 0, np.clip(newest - years, 0, OLDEST), OLDEST))


def _known(values: Floats | None, content: Content) -> Floats:
    return np.full(len(content.years), np.nan, dtype=np.float32) if values is None else values


def votes_or_guess(content: Content, implied: Floats | float, config: FactsConfig) -> Floats:
    """The outside votes, or else a low guess, which is lowest for a film with only a title."""
    votes = _known(content.votes, content)
    guess = config.obscure_votes * np.where(np.diff(content.features.indptr) > 1, 1, 0.1) + implied
    return floats(np.where(np.isnan(votes), guess, votes + config.obscure_votes / 10))


def _averages(content: Content, newest: float, config: FactsConfig) -> Floats:
    """The outside averages, drawn towards a modest one where they rest on few votes."""
    votes = np.nan_to_num(_known(content.votes, content), nan=10 * config.average_damping)
    surplus = np.nan_to_num(_known(content.average_ratings, content) - config.obscure_average)
    early = np.exp(-_ages(content.years, newest)) * ~np.isnan(_known(content.votes, content))
    damping = config.average_damping + config.early_damping * early
    return config.obscure_average + surplus * (votes + 1) / (votes + damping)


def bias_prior(content: Content, newest: float, config: FactsConfig) -> Floats:
    """How many stars above the mean each film should get, to judge by its outside average."""
    return floats(
        config.stars_per_point * (_averages(content, newest, config) - config.typical_average)
    )
