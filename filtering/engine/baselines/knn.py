"""Nearest neighbours among members (Resnick et al., 1994) or films (Sarwar et al., 2001)."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import block_rows, blocks, pack, ratio, unpack
from filtering.engine.core.data import ABSENT, Floats, Histories, Ints, TrainingData
from filtering.engine.core.method import StarMethod, member_means, strongest, widest
from filtering.engine.core.model import Arrays, Explanation, Tuning

NEIGHBOURS = 40  # k
MID_SCALE = 3


class UserKnn(StarMethod):
    name = "user-knn"
    pearson: ClassVar[bool] = True

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        histories = data.histories
        return {
            **pack("by_film", histories.matrix().T),
            "member_means": member_means(histories, histories.stars),
        }

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        return super().memory_needed(data) + 44 * cls.block_size(data) * widest(data)

    @cached_property
    def by_film(self) -> sparse.csr_array:
        return unpack(self.arrays, "by_film")

    @cached_property
    def deviations(self) -> Floats:
        """Each entry of `by_film`, less its member's mean."""
        return self.by_film.data - self.arrays["member_means"][self.by_film.indices]

    def neighbours(self, histories: Histories) -> Floats:
        """members × training members."""
        alike = similarity(histories.matrix(), self.by_film.T, self.pearson)
        known = np.flatnonzero(histories.rows != ABSENT)
        alike[known, histories.rows[known]] = 0
        return alike

    def stars(self, histories: Histories) -> Floats:
        alike, by_film = self.neighbours(histories), self.by_film
        # Most films have at most k raters, who are then all neighbours: no selection needed.
        votes = (with_values(by_film, self.deviations) @ alike.T).T
        shifts = ratio(votes, (with_values(by_film, np.ones_like(by_film.data)) @ alike.T).T)
        for film in np.flatnonzero(self.arrays["raters"] > NEIGHBOURS):
            entries = slice(*by_film.indptr[film : film + 2])
            raters = alike.take(by_film.indices[entries], axis=1)
            shifts[:, film] = vote(raters, self.deviations[entries])
        return self.mean_stars(histories)[:, None] + shifts

    def stars_at(self, histories: Histories, members: Ints, films: Ints) -> Floats:
        alike, by_film = self.neighbours(histories), self.by_film
        stars = self.mean_stars(histories)[members]
        for film, pairs in groups(films):
            entries = slice(*by_film.indptr[film : film + 2])
            raters = alike[members[pairs, None], by_film.indices[entries]]
            stars[pairs] += vote(raters, self.deviations[entries])
        return stars


class ItemKnn(StarMethod):
    name = "item-knn"
    pearson: ClassVar[bool] = True

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        histories = data.histories
        by_film = histories.matrix().T.tocsr()
        alike = np.empty((histories.n_films, histories.n_films), dtype=np.float32)
        for films in blocks(histories.n_films, max(by_film.shape)):
            alike[films] = similarity(by_film[films], by_film, cls.pearson)
        np.fill_diagonal(alike, 0)
        return {"alike": alike, "film_means": ratio(by_film.sum(axis=1), histories.popularity)}

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        films = data.histories.n_films
        width = max(films, len(data.histories))
        block = min(films, block_rows(width)) * width
        return super().memory_needed(data) + 4 * films**2 + 36 * block

    def stars(self, histories: Histories) -> Floats:
        films = np.arange(histories.n_films)
        return np.stack([self.stars_of(histories, row, films) for row in range(len(histories))])

    def stars_at(self, histories: Histories, members: Ints, films: Ints) -> Floats:
        stars = np.empty(len(members), dtype=np.float32)
        for member, pairs in groups(members):
            stars[pairs] = self.stars_of(histories, member, films[pairs])
        return stars

    def stars_of(self, histories: Histories, member: int, films: Ints) -> Floats:
        rated, deviations = self.deviations(histories, member)
        means = self.arrays["film_means"][films]
        stars = np.where(means > 0, means, self.arrays["mean"][0])
        for part in blocks(len(films), len(rated)):
            stars[part] += vote(self.alike(films[part], rated), deviations)
        return stars

    def deviations(self, histories: Histories, member: int) -> tuple[Ints, Floats]:
        entries = slice(*histories.indptr[member : member + 2])
        rated = histories.films[entries]
        return rated, histories.stars[entries] - self.arrays["film_means"][rated]

    def alike(self, films: Ints, rated: Ints) -> Floats:
        """films × rated. The matrix is symmetric, so copy whole rows of the shorter list."""
        matrix = self.arrays["alike"]
        if len(films) < len(rated):
            return matrix[films].take(rated, axis=1)
        return matrix[rated].T[films]

    def explain(self, history: Histories, films: Ints) -> list[list[Explanation]]:
        rated, deviations = self.deviations(history, 0)
        weights = nearest(self.alike(films, rated))
        parts = ratio(weights * deviations, weights.sum(axis=1, keepdims=True))
        return [strongest("film", rated, row) for row in parts * self.trust[films, None]]


class CosineUserKnn(UserKnn):
    name = "user-knn-cosine"
    pearson = False


class CosineItemKnn(ItemKnn):
    name = "item-knn-cosine"
    pearson = False


def similarity(some: sparse.sparray, others: sparse.sparray, pearson: bool) -> Floats:
    """some × others: Pearson or cosine over co-rated entries, and 0 where that is negative."""
    # Sums of half stars are exact in float32. Pearson ignores a shift, which keeps them small.
    shift = MID_SCALE if pearson else 0
    mine = np.ascontiguousarray(some.T.toarray())
    i_rated = (mine > 0).astype(np.float32)
    mine -= shift * i_rated
    theirs = with_values(others, others.data - shift)
    they_rated = with_values(others, np.ones_like(others.data))
    products = theirs @ mine
    my_squares = they_rated @ np.square(mine)
    their_squares = with_values(others, np.square(theirs.data)) @ i_rated
    if pearson:
        shared, my_sums, their_sums = they_rated @ i_rated, they_rated @ mine, theirs @ i_rated
        products = shared * products - my_sums * their_sums
        my_squares = shared * my_squares - np.square(my_sums)
        their_squares = shared * their_squares - np.square(their_sums)
    lengths = np.sqrt(np.maximum(my_squares * their_squares, 0))
    return np.ascontiguousarray(ratio(np.maximum(products, 0), lengths).T)


def with_values(matrix: sparse.sparray, values: Floats) -> sparse.sparray:
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def nearest(alike: Floats) -> Floats:
    """Each row with all but its k largest set to 0. Ties stay in, so order doesn't matter."""
    if alike.shape[1] <= NEIGHBOURS:
        return alike
    kth = np.partition(alike, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS, None]
    return alike * (alike >= kth)


def vote(alike: Floats, deviations: Floats) -> Floats:
    """For each row of similarities, the weighted mean deviation of its nearest neighbours."""
    weights = nearest(alike)
    return ratio(weights @ deviations, weights.sum(axis=1))


def groups(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct key, with the places that hold it."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct, np.split(order, starts)[1:], strict=True)
