"""The trained graph of films, features and ratings: learning its arrays, and reading them back."""

from __future__ import annotations

from functools import partial

import numpy as np

from filtering.engine.core.arrays import pack, unpack
from filtering.engine.core.data import Content, Floats, Ints, Mask, TrainingData
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid import collaborative, crowd
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import HybridConfig
from filtering.engine.hybrid.ease import choose_head, learn_ease
from filtering.engine.hybrid.feedback import with_implicit
from filtering.engine.hybrid.films import (
    COLUMNS,
    KINDS,
    FilmVectors,
    bias_prior,
    describe,
    learn_vocabulary,
    votes_or_guess,
)
from filtering.engine.hybrid.guessing import Guesser, inputs_of
from filtering.engine.hybrid.threads import in_parallel
from filtering.engine.hybrid.transitions import learn_transitions
from movierec.ratings.likes import NEUTRAL_STARS

LINKS, TRANSITIONS = "films_by_link", "transitions"


class TrainedGraph:
    """A trained model's arrays, with the sparse matrices among them put back together."""

    def __init__(self, arrays: Arrays, config: HybridConfig) -> None:
        self.config = config
        # These are plain views, because each operation on a memory map costs a Python call.
        self.arrays = arrays = {name: np.asarray(array) for name, array in arrays.items()}
        self.films = FilmVectors(
            arrays["vectors"],
            unpack(arrays, "links"),
            arrays["has_votes"],
            arrays["has_average"],
            arrays["raters"],
            arrays["well_liked"],
        )
        # Each of these has a column for every film.
        self.matrices = {name: unpack(arrays, name) for name in (LINKS, TRANSITIONS)}

    def describe(self, content: Content) -> FilmVectors:
        """Films that were not trained on, from their facts alone."""
        if not self.has_crowd:
            return describe(content, self.arrays, self.config.facts)
        rows = crowd.guess_rows(content, self.arrays, self.matrices[LINKS], self.config)
        films = describe(content, self.arrays, self.config.facts, 0, rows[:, crowd.BIAS])
        return crowd.with_rows(films, rows)

    @property
    def has_crowd(self) -> bool:
        return "crowd_coefficients" in self.arrays

    def typical(self, columns: str) -> Floats:
        """The mean of these columns over films, each counted as often as its fame suggests."""
        return self.arrays["typical_vector"][COLUMNS[columns]]

    def is_kind(self, features: Ints, *kinds: str) -> Mask:
        wanted = np.array([kind in kinds for kind in KINDS])
        return wanted[self.arrays["kinds"][features]]


def learn_graph(data: TrainingData, config: HybridConfig) -> Arrays:
    ratings, content = data.histories, data.content
    facts, latent, pivot = config.facts, config.collaborative, config.feedback.pivot_stars
    feedback = with_implicit(ratings, config.feedback)
    # Where the votes are unknown, the share of the site that has seen a film stands in for them.
    implied_votes = (
        facts.implied_votes * feedback.popularity / (len(feedback) + facts.implied_damping)
    )
    votes = votes_or_guess(content, implied_votes, facts)
    arrays = learn_vocabulary(content, votes)
    rows, prior = None, bias_prior(content, arrays["newest_year"][0], facts)
    if crowd.uses_crowd(content, config):
        rows, guesser = crowd.learn_rows(content, arrays, config)
        prior = rows[:, crowd.BIAS]
        arrays |= guesser
    biases = collaborative.learn_biases(ratings, prior, latent)
    head, places = choose_head(feedback.popularity, config.neighbours)
    ease = learn_ease(feedback, head, places, config.neighbours)  # It uses every core itself.
    transitions, audience, rating_factors = in_parallel(
        lambda learn: learn(),
        [
            partial(learn_transitions, feedback, head, places, config.neighbours),
            partial(collaborative.audience_factors, feedback, pivot, latent),
            partial(collaborative.rating_factors, ratings, biases.residuals, latent),
        ],
    )
    films = describe(content, arrays, facts, implied_votes, biases.films)
    films = films if rows is None else crowd.with_rows(films, rows)
    likes = ratings.where(ratings.stars > NEUTRAL_STARS).popularity
    fewest_likes, least_share = config.reasons.well_liked
    now = collaborative.latest_time(feedback, float(arrays["newest_year"][0]))
    learned = {
        "audience": audience,
        "niche": np.square(audience).sum(axis=1, keepdims=True),
        "rating_factors": rating_factors,
        "trend": np.log1p(collaborative.recent_likes(feedback, now, latent.trend_days))[:, None],
    }
    for name, values in learned.items():
        films.vectors[:, COLUMNS[name]] = values
    _guess_for_unrated(films, content, arrays, feedback.popularity > 0, config)
    # How often each film would be watched if only its fame mattered.
    exposure = votes**facts.exposure_power
    exposure = floats(exposure / max(exposure.sum(), 1))
    return {
        **arrays,
        "head": head,
        "head_places": places,
        "ease": ease,
        **pack(TRANSITIONS, transitions),
        **pack("links", films.links),
        **pack(LINKS, films.links.T),
        "vectors": films.vectors,
        "has_votes": films.has_votes,
        "has_average": films.has_average,
        "now": np.array([now]),
        "typical_vector": exposure @ films.vectors,
        "typical_links": exposure @ films.links,
        "raters": ratings.popularity.astype(np.int32),
        "well_liked": (likes >= fewest_likes) & (likes >= least_share * ratings.popularity),
        "mean": floats([biases.mean]),
    }


def _guess_for_unrated(
    films: FilmVectors, content: Content, arrays: Arrays, seen: Mask, config: HybridConfig
) -> None:
    """Where most films have been seen, one that nobody knows of is new, and need not be obscure."""
    unknown = np.flatnonzero(~seen & ~films.has_votes)
    if not len(unknown) or seen.mean() < config.weights.rated_range[1]:
        return
    columns = np.r_[tuple(COLUMNS[name] for name in ("fame", "mean_rating", "audience", "niche"))]
    plain = describe(content, arrays, config.facts)
    inputs = inputs_of(plain, content, arrays["newest_year"][0], config.guess)
    guesser = Guesser.learn(inputs, films.vectors[:, columns], floats(seen), config.guess)
    guesses = guesser.guess(
        inputs[unknown], films.links[unknown], films.links.T.tocsr(), config.guess
    )
    films.vectors[np.ix_(unknown, columns)] = guesses
    films.vectors[unknown, COLUMNS["newness"]] = 0  # It would outweigh all that was guessed.
