"""Members as numbers: sums over their histories, in the terms that describe films."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, UNKNOWN_TIME, Floats, Histories, Ints
from filtering.engine.hybrid import feedback
from filtering.engine.hybrid.algebra import floats, unit
from filtering.engine.hybrid.collaborative import member_biases
from filtering.engine.hybrid.config import CATEGORIES
from filtering.engine.hybrid.ease import head_matrix
from filtering.engine.hybrid.feedback import DAY, YEAR, totals
from filtering.engine.hybrid.films import COLUMNS, FilmVectors
from filtering.engine.hybrid.graph import TrainedGraph

# Units, which bring two signals to about the size of the others. Their weights absorb any change.
EASE_SCALE = 30.0
SEQUENCE_SCALE = 4.0

Weighting = Literal["likes", "recent", "latest", "dislikes"]


class Profiles:
    """A block of members. Each method returns a row for each of them."""

    def __init__(self, graph: TrainedGraph, histories: Histories) -> None:
        self.graph, self.ratings = graph, histories
        self.config = config = graph.config.profile
        pivot = graph.config.feedback.pivot_stars
        # The films of these histories alone, in the order of the columns of `history`.
        history, self.films, self._head_places = _own_films(graph, histories)
        # A dislike takes no part in any count or order, so all that it can do is push films down.
        self.liked = liked = history.where(history.stars > pivot)
        disliked = history.where(history.stars <= pivot)
        self._latest_times = feedback.latest_times(liked)
        years_ago = floats(np.repeat(self._latest_times, liked.counts) - liked.times) / YEAR
        floor = config.memory_floor
        memory = floor + (1 - floor) * np.exp(-np.minimum(years_ago, 30))
        preference, order = feedback.preference(liked.stars, pivot), feedback.later_ratings(liked)
        self.weights: dict[Weighting, tuple[Histories, Floats]] = {
            "likes": (liked, preference * memory),
            "recent": (liked, preference * feedback.rank_decay(*order, config.recent_films)),
            "latest": (liked, feedback.rank_decay(*order, config.latest_films)),
            "dislikes": (disliked, feedback.dislike(disliked.stars, pivot)),
        }
        self._matrices = {name: part.matrix(w) for name, (part, w) in self.weights.items()}

    def __len__(self) -> int:
        return len(self.ratings)

    def ones(self) -> Floats:
        """The profile of a signal that is the same for everyone."""
        return np.ones((len(self), 1), dtype=np.float32)

    def activity(self, days: float) -> Floats:
        """1 for a member who is active or has no dates, and ½ for one last active `days` ago."""
        lapse = np.maximum(self.graph.arrays["now"] - self._latest_times, 0) / DAY
        lapse[self._latest_times == UNKNOWN_TIME] = 0
        return floats(1 / (1 + (lapse / days) ** 2))[:, None]

    def closeness(self, column: str) -> Floats:
        """Weights on x and x² which give −(x − the member's recent mean)², less a constant."""
        films, damping = self.films, self.config.acclaim_damping
        known = floats(films.has_votes | films.has_average | (films.raters > 0))
        sums = self._matrices["recent"] @ np.column_stack([known * films.column(column), known])
        means = (sums[:, :1] + damping * self.graph.typical(column)) / (sums[:, 1:] + damping)
        return np.hstack([2 * means, -self.ones()])

    def era_lift(self) -> Floats:
        observed = (self._sums("eras", "likes") + self._sums("eras", "recent")) / 2
        return self._lift(observed, self.graph.typical("eras"))

    def category_lift(self, *kinds: str) -> Floats:
        mask = self.category_mask(*kinds)
        lift = self._lift(self._liked_categories * mask, self.graph.typical("categories") * mask)
        return np.where(self.muted_categories() > 0, np.minimum(lift, 0), lift)

    def link_lift(self, *kinds: str) -> sparse.csr_array:
        """members × features: the lift of the people or keywords of each member's own films."""
        links = self._links.copy()
        links.data *= self.graph.is_kind(links.indices, *kinds)
        links.eliminate_zeros()
        return links

    def firm_categories(self) -> Floats:
        """Above 0 for what nearly all of the likes have, and below for what is turned down."""
        shares = self._shares @ floats(self.films.vectors[:, COLUMNS["categories"]] > 0)
        devotion = self._devotion(shares, self.graph.typical("categories"))
        muted = self.muted_categories()
        return devotion * (muted == 0) - muted - self.config.aversion_scale * self.aversion()

    def firm_links(self) -> sparse.csr_array:
        links, muted = self._shares @ self.films.links.sign(), self.muted_links()
        links.data = self._devotion(links.data, self.graph.arrays["typical_links"][links.indices])
        links.data *= ~self.graph.is_kind(links.indices, "decade")
        links.eliminate_zeros()
        return links - links.multiply(muted) - muted

    def aversion(self) -> Floats:
        """A power of the share of each member's films in each genre that they disliked.

        One bad film in a genre counts for little, and several with no good one count for much.
        """
        disliked = self._sums("categories", "dislikes")
        liked = self.config.aversion_like_weight * self._liked_categories
        share = disliked / (disliked + liked + self.config.aversion_damping)
        return floats(share**self.config.aversion_power) * self.category_mask("genre", "keyword")

    def audience(self) -> Floats:
        """The direction of the audience of each member's recent films, and most of the latest."""
        return unit(unit(self._sums("audience", "recent")) + unit(self._sums("audience", "latest")))

    def rating_factors(self) -> Floats:
        """Each member's place on the axes on which people disagree about how good a film is."""
        return self._residual_sums("rating_factors")

    def crowd_stars(self) -> Floats:
        return self._residual_sums("crowd_stars") + unit(self._sums("crowd_stars", "recent"))

    def crowd_tastes(self) -> Floats:
        return unit(self._sums("crowd_tastes", "recent"))

    def _residual_sums(self, columns: str) -> Floats:
        ratings, rated = self.ratings, np.flatnonzero(self.ratings.popularity)
        sums = self._residuals[:, rated] @ self.graph.films.vectors[rated, COLUMNS[columns]]
        return sums / np.sqrt(floats(ratings.counts[:, None] + self.config.factor_damping))

    @cached_property
    def _residuals(self) -> sparse.csr_array:
        ratings, films = self.ratings, self.graph.films
        biases = films.column("mean_rating")[ratings.films]
        surplus = ratings.stars - self.graph.arrays["mean"] - biases
        own_biases = member_biases(ratings, surplus, self.graph.config.collaborative)
        return ratings.matrix(surplus - np.repeat(own_biases, ratings.counts))

    def head_likes(self) -> sparse.csr_array:
        """members × head: each member's likes at a set length, less a little for their dislikes."""
        liked, likes = self.weights["likes"]
        scales = floats(EASE_SCALE / np.sqrt(totals(liked, np.square(likes)) + 1))
        dislikes = self._in_head("dislikes", self.config.disliked_neighbours * scales)
        return self._in_head("likes", scales) - dislikes

    def head_latest(self) -> sparse.csr_array:
        """members × head: each member's last few films."""
        return self._in_head("latest", SEQUENCE_SCALE * self.ones()[:, 0], self.config.latest_floor)

    def muted_links(self) -> sparse.csr_array:
        shape = (len(self), self.films.links.shape[1])
        muted = self.ratings.muted
        return sparse.csr_array(shape, dtype=np.float32) if muted is None else muted

    def muted_categories(self) -> Floats:
        categories = self.graph.arrays["categories"]
        result = np.zeros((len(self), CATEGORIES), dtype=np.float32)
        if self.ratings.muted is not None:
            result[:, : len(categories)] = self.ratings.muted[:, categories].toarray()
        return result

    def _devotion(self, shares: Floats, typical: Floats) -> Floats:
        """Ten noirs in ten ask for noir, however much better known other films are."""
        config = self.config
        rarity = np.log(config.commonest / np.clip(typical, config.rarest, config.commonest))
        excess = (shares - config.least_share).clip(0) / (1 - config.least_share)
        return floats(config.devotion * rarity * excess)

    @cached_property
    def _shares(self) -> sparse.csr_array:
        """members × films: each like's share of a short history. A long one needs no devotion."""
        liked, likes = self.weights["likes"]
        fade = np.interp(liked.counts, self.config.devoted_lengths, (1, 0))
        scales = np.repeat(fade / (self._masses + self.config.devotion_damping), liked.counts)
        return liked.where(scales > 0).matrix((likes * scales)[scales > 0])

    @cached_property
    def _masses(self) -> Floats:
        return totals(*self.weights["likes"])

    @cached_property
    def _liked_categories(self) -> Floats:
        return self._sums("categories", "likes")

    @cached_property
    def _links(self) -> sparse.csr_array:
        links = self._matrices["likes"] @ self.films.links
        masses = np.repeat(self._masses, np.diff(links.indptr))
        expected = masses * self.graph.arrays["typical_links"][links.indices]
        smoothing = self.config.link_smoothing
        links.data = np.log((links.data + smoothing) / (expected + smoothing))
        if self.ratings.muted is not None:
            links -= links.multiply(self.ratings.muted)
        dislikes = self._matrices["dislikes"] @ self.films.links
        return links - self.config.disliked_links * dislikes.log1p()

    def _in_head(self, weighting: Weighting, scales: Floats, floor: float = 0) -> sparse.csr_array:
        history, weights = self.weights[weighting]
        values = weights * (weights > floor) * np.repeat(scales, history.counts)
        return head_matrix(history, values, self._head_places, len(self.graph.arrays["head"]))

    def _sums(self, columns: str, weighting: Weighting) -> Floats:
        return self._matrices[weighting] @ self.films.vectors[:, COLUMNS[columns]]

    def category_mask(self, *kinds: str) -> Floats:
        mask = np.zeros(CATEGORIES, dtype=np.float32)
        categories = self.graph.arrays["categories"]
        mask[: len(categories)] = self.graph.is_kind(categories, *kinds)
        return mask

    def _lift(self, observed: Floats, typical: Floats) -> Floats:
        """The log of how much more each member has liked each column than fame would predict."""
        expected = observed.sum(axis=1, keepdims=True) * typical / (typical.sum() + 1e-9)
        smoothing = self.config.category_smoothing
        return np.log((observed + smoothing) / (expected + smoothing))


def _own_films(graph: TrainedGraph, histories: Histories) -> tuple[Histories, FilmVectors, Ints]:
    """The histories over just their own films, those films, and their places in the head.

    Actions count as implied stars, and unlisted films follow the listed ones.
    """
    listed = feedback.with_implicit(histories, graph.config.feedback)
    used = listed.popularity > 0
    positions, columns = np.flatnonzero(used), np.cumsum(used, dtype=np.int32) - 1
    history = replace(listed, films=columns[listed.films], n_films=len(positions))
    films, places = graph.films.take(positions), graph.arrays["head_places"][positions]
    if histories.unlisted is None:
        return history, films, places
    unlisted = feedback.with_implicit(histories.unlisted.histories, graph.config.feedback)
    history = Histories.from_ratings(
        np.append(history.members, unlisted.members),
        np.append(history.films, unlisted.films + history.n_films),
        np.append(history.stars, unlisted.stars),
        np.append(history.times, unlisted.times),
        shape=(len(history), history.n_films + unlisted.n_films),
    )
    films = films.followed_by(graph.describe(histories.unlisted.content))
    return history, films, np.append(places, np.full(unlisted.n_films, ABSENT))
