"""The signals: each kind of path from a member to a film, as a number."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Floats, Histories, Ints, Mask
from filtering.engine.core.links import unmuted
from filtering.engine.hybrid import traits as t
from filtering.engine.hybrid.algebra import floats, unit
from filtering.engine.hybrid.graph import Graph
from filtering.engine.hybrid.head import follow
from filtering.engine.hybrid.members import DISLIKE, LIKE, Members, first_columns, highest, totals
from filtering.engine.hybrid.stars import like_chance

LATEST = 3.0  # films over which the shorter memory fades
RECENT = 20.0
DISLIKE_SCALE = 30.0  # the most that dislikes are scaled up, for a member with few likes
QUIET = 0.001  # a taste signal fainter than this is not scaled up to full strength
# Added before taking logs, so that a missing edge is weak evidence rather than a veto.
WALK_FLOOR = 0.04
ORDER_FLOOR = 0.003
FAINT = 0.04  # a faded rating is not followed below this weight
# A genre is spurned once this many of a member's films in it, and this share, got so few stars.
FEWEST_HATED = 3
SPURNED_SHARES = (0.4, 0.7)  # from not at all to in full
HATE = 1.0
SPURNED_WEIGHT = 4.0  # enough to sink even the genre's best-loved films


class Signals:
    """The signals of a block of members."""

    def __init__(self, graph: Graph, histories: Histories) -> None:
        self.graph = graph
        self.arrays = graph.arrays
        self.members = Members(histories, graph.numbers)
        self.kept = self.members.kept
        dated = "after" in self.arrays
        self.orderliness = self.members.orderliness if dated else np.zeros(len(histories), "f")
        self.ordered = bool(self.orderliness.any())

    @cached_property
    def profiles(self) -> dict[str, tuple[slice, Floats]]:
        """Signals that are a member's vector times some columns of a film's traits."""
        members, traits = self.members, self.graph.traits
        weights = self.kept.matrix(members.weights)
        sums = weights @ traits
        usual = self.arrays["usual_traits"]
        leaning = (sums - members.weight[:, None] * usual) / (members.weight[:, None] + 3)
        one = np.ones((len(members), 1), dtype=np.float32)
        residuals, generosity = self._residuals
        opinions = members.rated.matrix(residuals) @ self.arrays["opinions"]
        opinions /= np.sqrt(floats(members.rated.counts[:, None] + 10))
        habits = self._lift(sums, members.weight)
        features = habits[:, : t.COMMON]
        quality, fame = slice(t.QUALITY, t.FAME), slice(t.FAME, t.FAME + 1)
        profiles = {
            "audience": (t.AUDIENCE, self._taste(weights)),
            "opinion": (t.OPINION, opinions),
            "features": (t.FEATURES, np.where(self._muted, np.minimum(features, 0), features)),
            "aversion": (t.FEATURES, self._aversion(sums[:, t.FEATURES])),
            "muted": (t.FEATURES, floats(self._muted)),
            "era": (t.ERA, habits[:, t.COMMON :]),
            "quality": (quality, one),
            # Quality again, for those who watch well-liked films, and for those who rate harshly.
            "choosiness": (quality, leaning[:, quality]),
            "strictness": (quality, generosity[:, None]),
            "fame": (fame, one),
            # Fame again, for those who watch famous films.
            "mainstream": (fame, leaning[:, fame]),
            "promise": (slice(t.PROMISE, t.PROMISE + 1), one),
            "niche": (slice(t.NICHE, t.NICHE + 1), one),
            "devotion": (slice(t.DEVOTION, t.DEVOTION + 1), one),
            "quirk": (slice(t.QUIRK, t.QUIRK + 1), one),
        }
        if self.ordered:
            latest = self.kept.matrix(self._latest)
            recent = self.kept.matrix(self._recent)
            habits = self._lift(recent @ traits, totals(self.kept, self._recent))
            profiles |= {
                "latest audience": (t.AUDIENCE, self._taste(latest)),
                "recent audience": (t.AUDIENCE, self._taste(recent)),
                "recent era": (t.ERA, habits[:, t.COMMON :]),
            }
        return profiles

    @cached_property
    def links(self) -> sparse.csr_array:
        """members × features: personal links to people and keywords, negative after dislikes."""
        rated = self.members.rated
        links = rated.matrix((rated.stars - DISLIKE - 0.25) / 2.75) @ self.graph.rare
        links.data /= np.sqrt(np.abs(links.data) + np.float32(0.3))
        return unmuted(links, rated)

    @cached_property
    def kin(self) -> sparse.csr_array:
        """members × films: the walk into the tail."""
        paths = self.kept.matrix(self.members.weights) @ self.graph.kin
        paths.data = np.log1p(4 * paths.data)
        return paths

    @cached_property
    def taste_sources(self) -> dict[str, Floats]:
        """Signals that are a weight for each rating, followed along the taste edges."""
        members, rated = self.members, self.members.rated

        def spread(weights: Floats) -> Floats:
            result = np.zeros(len(rated.films), dtype=np.float32)
            result[members.is_kept] = weights
            return result

        def scale_of(weights: Floats) -> Floats:
            reference = self.along("taste", rated, weights, np.array([], dtype=np.int64))
            squares = np.einsum("ij,ij->i", reference, reference) / max(reference.shape[1], 1)
            return np.repeat(1 / np.sqrt(squares + np.float32(QUIET**2)), rated.counts)

        weights = spread(members.weights)
        scale = scale_of(weights)
        sources = {
            "likes": scale * weights * (rated.stars >= LIKE),
            "others": scale * weights * (rated.stars < LIKE),
            "surprise": scale * self._residuals[0],
            "dislikes": np.minimum(scale, DISLIKE_SCALE) * _dislike(rated.stars),
        }
        if self.ordered:
            recent = spread(self._recent * members.weights)
            sources["recent taste"] = scale_of(recent) * recent
        return sources

    def along(
        self, edges: str, histories: Histories, weights: Floats, extra: Ints | None = None
    ) -> Floats:
        """A weight for each rating, followed along the head's edges to the films of `follow`."""
        tiles = self.arrays[edges]
        return follow(first_columns(histories, weights, tiles.shape[1]), tiles, extra)

    def paths(self, extra: Ints | None = None) -> Iterator[tuple[str, Floats]]:
        """The other signals, at the films that `follow` gives. Each is a new array.

        One that stops short is 0 for the films that it leaves out.
        """
        members, arrays = self.members, self.arrays
        columns = self.graph.columns(extra)
        along = partial(self.along, histories=self.kept, extra=extra)
        yield "stars", like_chance(arrays, members.rated, *self._residuals, columns)
        yield "verdicts", self.along("verdicts", members.rated, self._residuals[0], extra)
        shares = members.weights / members.weight[self.kept.members]
        yield "walk", _log(along("walk", weights=shares), WALK_FLOOR)
        years = self.graph.years
        horizon = highest(self.kept, years[self.kept.films])
        horizon[horizon == 0] = np.inf
        yield "beyond", np.clip(years[columns] - horizon[:, None], 0, 3)
        if not self.ordered:
            return
        latest, recent = (self._shares(weights) for weights in (self._latest, self._recent))
        yield "next", _log(along("after", weights=latest), ORDER_FLOOR)
        yield "last", _log(along("before", weights=latest), ORDER_FLOOR)
        yield "ahead", _log(along("after", weights=recent), ORDER_FLOOR)
        yield "behind", _log(along("before", weights=recent), ORDER_FLOOR)
        period = np.searchsorted(arrays["periods"], highest(self.kept, self.kept.times))
        yield "vogue", arrays["vogue"][period][:, columns]

    def everything(self) -> Iterator[tuple[str, Floats]]:
        """Each signal on its own, members × head. Scoring sums them without going this way."""
        head = self.graph.head
        for name, (columns, vectors) in self.profiles.items():
            yield name, vectors @ self.graph.traits[:head, columns].T
        yield "links", (self.links @ self.graph.rare_films)[:, :head].toarray()
        for name, weights in self.taste_sources.items():
            yield name, self.along("taste", self.members.rated, weights)
        for name, values in self.paths():
            yield name, np.pad(values, [(0, 0), (0, head - values.shape[1])])

    @cached_property
    def _latest(self) -> Floats:
        return self.members.timeline.fading(LATEST)

    @cached_property
    def _recent(self) -> Floats:
        return self.members.timeline.fading(RECENT)

    def _shares(self, faded: Floats) -> Floats:
        """The weights that are worth following, as shares of each member's whole."""
        members = self.kept.members
        followed = (faded > FAINT) & (self.orderliness > 0)[members]
        return faded * followed / totals(self.kept, faded)[members]

    @cached_property
    def _residuals(self) -> tuple[Floats, Floats]:
        """Stars less what the film and the member usually get and give, and the latter."""
        rated = self.members.rated
        surprise = rated.stars - self.arrays["mean"] - self.graph.traits[rated.films, t.QUALITY]
        generosity = totals(rated, surprise) / floats(rated.counts + t.MEMBER_PRIOR)
        return surprise - generosity[rated.members], generosity

    def _taste(self, weights: sparse.csr_array) -> Floats:
        taste = unit(weights @ self.arrays["directions"])
        return taste - self.arrays["centre"] * taste.any(axis=1, keepdims=True)

    def _lift(self, sums: Floats, weight: Floats) -> Floats:
        """The log of how much more than most members each has rated each feature and era."""
        both = slice(t.FEATURES.start, t.ERA.stop)
        expected = weight[:, None] * self.arrays["usual_traits"][both]
        return np.log((sums[:, both] + 1) / (expected + 1))

    def _aversion(self, liked: Floats) -> Floats:
        """The share of each member's films with each common feature that they disliked."""
        disliked = self.members.disliked
        against = (disliked.matrix(_dislike(disliked.stars)) @ self.graph.traits)[:, t.FEATURES]
        return against / (against + liked + 2) + SPURNED_WEIGHT * self._spurned()

    def _spurned(self) -> Floats:
        """From 0 to 1: how surely each member has turned against a whole genre."""
        rated, disliked = self.members.rated, self.members.disliked
        hated = disliked.matrix(disliked.stars <= HATE) @ self.graph.genres
        seen = rated.matrix(np.ones_like(rated.stars)) @ self.graph.genres
        shares = hated / np.maximum(seen, 1)
        return floats(np.interp(shares, SPURNED_SHARES, [0, 1]) * (hated >= FEWEST_HATED))

    @cached_property
    def _muted(self) -> Mask:
        """members × common features"""
        off = np.zeros((len(self.members), t.COMMON), dtype=bool)
        if (muted := self.members.rated.muted) is not None:
            off[:, : len(self.arrays["common"])] = muted[:, self.arrays["common"]].toarray()
        return off


def _dislike(stars: Floats) -> Floats:
    """From a third at two stars, to 1 at one star."""
    return np.maximum(DISLIKE + 0.5 - stars, 0) / 1.5


def _log(values: Floats, floor: float) -> Floats:
    values += floor
    return np.log(values, out=values)
