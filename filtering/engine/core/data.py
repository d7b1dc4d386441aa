"""What a model learns from: members' histories and the facts of films."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

UNKNOWN_TIME = 0
ABSENT = -1


class Index:
    """Maps ids to matrix positions. `ids[position]` is the way back."""

    def __init__(self, ids: ArrayLike) -> None:
        """`ids` must be ascending and distinct."""
        self.ids: NDArray[np.int64] = np.asarray(ids, dtype=np.int64)

    def __len__(self) -> int:
        return len(self.ids)

    def positions(self, ids: ArrayLike) -> NDArray[np.int64]:
        """The position of each id, or ABSENT."""
        wanted = np.asarray(ids, dtype=np.int64)
        if not len(self.ids):
            return np.full(wanted.shape, ABSENT, dtype=np.int64)
        below, above = self.ids[0] - 1, self.ids[-1] + 1
        if wanted.size > int(above) - int(below):  # For so many, a table is quicker than a search.
            table = np.full(above - below + 1, ABSENT, dtype=np.int64)
            table[self.ids - below] = np.arange(len(self.ids))
            return table[wanted.clip(below, above) - below]
        found = np.minimum(np.searchsorted(self.ids, wanted), len(self.ids) - 1)
        return np.where(self.ids[found] == wanted, found, ABSENT)


class Action(IntEnum):
    """Something other than stars that shows what a member thinks of a film."""

    VIEWING = 0  # Each viewing is an entry of its own, so a rewatch counts for more.
    SEEN = 1
    WATCHLIST = 2
    HEART = 3
    PRAISE = 4  # The member's comment on the film is favourable.
    CRITICISM = 5  # The member's comment on the film is unfavourable.


@dataclass(frozen=True)
class ImplicitFeedback:
    """Members' actions, as parallel arrays in any order. A film may be rated as well."""

    members: Ints  # rows of the `Histories` that holds this
    films: Ints
    actions: Ints  # values of `Action`
    times: Ints  # Unix seconds or UNKNOWN_TIME

    def where(self, keep: Mask | Ints) -> ImplicitFeedback:
        return ImplicitFeedback(
            self.members[keep], self.films[keep], self.actions[keep], self.times[keep]
        )

    def take(self, members: Ints) -> ImplicitFeedback:
        """The actions of these members, who become rows 0, 1, 2 and so on."""
        order, ordered = self._by_member
        starts = np.searchsorted(ordered, members)
        counts = np.searchsorted(ordered, members, side="right") - starts
        chosen = self.where(order[_ranges(starts, counts)])
        return replace(chosen, members=np.repeat(np.arange(len(members)), counts))

    @cached_property
    def _by_member(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.members, kind="stable")
        return order, self.members[order]


class UnlistedFilms(NamedTuple):
    """Films outside the catalogue, which count only for the members who have them."""

    content: Content  # with the training data's feature columns
    histories: Histories  # the same members, over the films of `content`


@dataclass(frozen=True)
class Histories:
    """The ratings of some members, laid out as a CSR matrix of members × films.

    Each member's entries are in ascending film order, so the order in which ratings arrived
    can't leak in. Only `times` orders them, and equal or unknown times carry no order.
    """

    indptr: Ints  # (members + 1,)
    films: Ints  # (ratings,)
    stars: Floats  # (ratings,), 0.5 to 5
    times: Ints  # (ratings,), Unix seconds or UNKNOWN_TIME
    n_films: int
    # Each member's row in the training data, or ABSENT. Methods that compare members use it
    # to keep a member from being their own neighbour.
    rows: Ints
    # members × features: the member–feature links that members have switched off.
    muted: sparse.csr_array | None = None
    # A method that learns from stars alone ignores these two.
    implicit: ImplicitFeedback | None = None
    unlisted: UnlistedFilms | None = None

    @classmethod
    def from_ratings(
        cls,
        members: ArrayLike,
        films: ArrayLike,
        stars: ArrayLike,
        times: ArrayLike | None = None,
        *,
        shape: tuple[int, int],
    ) -> Histories:
        """Build from parallel arrays in any order, with one entry per member and film."""
        member_of = np.asarray(members, dtype=np.int64)
        film_of = np.asarray(films, dtype=np.int32)
        time_of = np.full(len(film_of), UNKNOWN_TIME) if times is None else times
        order = np.argsort(member_of * shape[1] + film_of, kind="stable")
        return cls(
            indptr=np.concatenate([[0], np.cumsum(np.bincount(member_of, minlength=shape[0]))]),
            films=film_of[order],
            stars=np.asarray(stars, dtype=np.float32)[order],
            times=np.asarray(time_of, dtype=np.int64)[order],
            n_films=shape[1],
            rows=np.arange(shape[0]),
        )

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @cached_property
    def counts(self) -> Ints:
        """How many films each member has rated."""
        return np.diff(self.indptr)

    @cached_property
    def members(self) -> Ints:
        """The member of each rating."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.counts)

    @cached_property
    def popularity(self) -> Ints:
        """How many of these members have rated each film."""
        return np.bincount(self.films, minlength=self.n_films)

    def places(self, rng: np.random.Generator) -> Ints:
        """Each rating's place in its member's history, from 0, with ties in time shuffled."""
        order = np.lexsort((rng.random(len(self.films)), self.times, self.members))
        places = np.empty(len(order), dtype=np.int64)
        places[order] = np.arange(len(order)) - self.indptr[self.members]
        return places

    def matrix(self, values: ArrayLike | None = None) -> sparse.csr_array:
        """members × films, holding one value per rating: the stars by default.

        It shares `films` with this object, so copy it before changing it in place.
        """
        data = self.stars if values is None else np.asarray(values, dtype=np.float32)
        indptr = self.indptr.astype(np.int32, copy=False)
        return sparse.csr_array((data, self.films, indptr), shape=(len(self), self.n_films))

    def take(self, members: ArrayLike) -> Histories:
        """Only these members, in this order."""
        chosen = np.asarray(members, dtype=np.int64)
        if np.array_equal(chosen, np.arange(len(self))):
            return self
        counts = self.counts[chosen]
        indptr = np.concatenate([[0], np.cumsum(counts)])
        unlisted = self.unlisted
        return replace(
            self._entries(_ranges(self.indptr[chosen], counts), indptr),
            rows=self.rows[chosen],
            muted=None if self.muted is None else self.muted[chosen],
            implicit=self.implicit and self.implicit.take(chosen),
            unlisted=unlisted and unlisted._replace(histories=unlisted.histories.take(chosen)),
        )

    def where(self, keep: Mask) -> Histories:
        """The same members, with only the ratings that `keep` marks."""
        entries = np.flatnonzero(keep)
        return self._entries(entries, np.searchsorted(entries, self.indptr))

    def _entries(self, entries: Ints, indptr: Ints) -> Histories:
        return replace(
            self,
            indptr=indptr,
            films=self.films[entries],
            stars=self.stars[entries],
            times=self.times[entries],
        )


@dataclass(frozen=True)
class Content:
    """The facts of films."""

    features: sparse.csr_array  # films × features, float32 ones
    # Each feature's kind: one of the catalogue's, such as "genre", or a plot's "word" or "phrase".
    kinds: NDArray[np.str_]
    years: Ints  # (films,), 0 when unknown
    # What the world outside the site thinks. Each is (films,), with NaN for a film where it is
    # unknown, or None when it is unknown for all.
    votes: Floats | None = None  # on IMDb's scale
    average_ratings: Floats | None = None  # from 0 to 10
    # films × 384: the sentence encoder's vectors, with zeros for a film that has none.
    plots: NDArray[np.int8] | None = None
    # What a borrowed crowd says, as `hybrid.crowd` lays it out. A film that it lacks has zeros.
    crowd: Floats | None = None

    def take(self, films: Ints) -> Content:
        """Only these films, in this order."""
        optional: list[Any] = [self.votes, self.average_ratings, self.plots, self.crowd]
        return Content(
            self.features[films],
            self.kinds,
            self.years[films],
            *(None if each is None else each[films] for each in optional),
        )


@dataclass(frozen=True)
class TrainingData:
    """Every rater's history and the whole catalogue, unrated films included."""

    histories: Histories
    content: Content
    # Which rows are the site's own members, and not a data set's raters. None means all of them.
    is_member: Mask | None = None

    @property
    def members(self) -> Mask:
        """`is_member`, spelt out where it is None."""
        return np.ones(len(self.histories), bool) if self.is_member is None else self.is_member

    def of_raters(self, rows: Ints) -> TrainingData:
        """Only these people, as a data set of its own."""
        histories = replace(self.histories.take(rows), rows=np.arange(len(rows)))
        is_member = None if self.is_member is None else self.is_member[rows]
        return TrainingData(histories, self.content, is_member)

    def of_films(self, keep: Mask) -> TrainingData:
        """Only the films that `keep` marks, as a data set of its own."""
        positions, implicit = np.cumsum(keep, dtype=np.int32) - 1, self.histories.implicit
        histories = self.histories.where(keep[self.histories.films])
        if implicit:
            implicit = implicit.where(keep[implicit.films])
            implicit = replace(implicit, films=positions[implicit.films])
        histories = replace(
            histories, films=positions[histories.films], n_films=int(keep.sum()), implicit=implicit
        )
        return TrainingData(histories, self.content.take(np.flatnonzero(keep)), self.is_member)

    def sample(self, share: float, seed: int) -> TrainingData:
        """A random share of the people, in which the site's own members come first."""
        total = len(self.histories)
        order = np.random.default_rng(seed).permutation(total)
        order = order[np.argsort(~self.members[order], kind="stable")]
        return self.of_raters(np.sort(order[: round(share * total)]))


def _ranges(starts: Ints, counts: Ints) -> Ints:
    """The runs of consecutive numbers with these starts and lengths, joined together."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
