"""The signals: each kind of path from a member to a film, as a number."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from filtering.engine.data import Floats, Histories, Ints
from filtering.engine.hybrid import traits as t
from filtering.engine.hybrid.algebra import floats, unit
from filtering.engine.hybrid.graph import Graph
from filtering.engine.hybrid.head import REFERENCE, follow
from filtering.engine.hybrid.members import DISLIKE, LIKE, Members, first_columns, highest, totals
from filtering.engine.links import unmuted

LATEST = 3.0  # films over which the shorter memory fades
RECENT = 20.0
DISLIKE_SCALE = 30.0  # the most that dislikes are scaled up, for a member with few likes
FAINT = 0.04  # a faded rating is not followed below this weight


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
        opinions = members.rated.matrix(residuals) @ traits
        opinions /= np.sqrt(floats(members.rated.counts[:, None] + 10))
        habits = self._lift(sums, members.weight)
        quality, fame = slice(t.QUALITY, t.FAME), slice(t.FAME, t.FAME + 1)
        profiles = {
            "audience": (t.AUDIENCE, self._taste(weights)),
            "opinion": (t.OPINION, opinions[:, t.OPINION]),
            "audience opinion": (t.AUDIENCE, opinions[:, t.AUDIENCE]),
            "features": (t.FEATURES, self._unmuted(habits[:, : t.COMMON])),
            "feature opinion": (t.FEATURES, self._unmuted(opinions[:, t.FEATURES])),
            "aversion": (t.FEATURES, self._aversion(sums[:, t.FEATURES])),
            "era": (t.ERA, habits[:, t.COMMON :]),
            "era opinion": (t.ERA, opinions[:, t.ERA]),
            "quality": (quality, one),
            "choosiness": (quality, leaning[:, quality]),
            "strictness": (quality, generosity[:, None]),
            "fame": (fame, one),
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
                "recent features": (t.FEATURES, self._unmuted(habits[:, : t.COMMON])),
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

    def paths(self, extra: Ints | None = None) -> Iterator[tuple[str, Floats]]:
        """Signals over the head's edges, at the films that `follow` gives. Each is a new array."""
        members, arrays = self.members, self.arrays
        columns = self.graph.columns(extra)

        def along(edges: str, histories: Histories, weights: Floats) -> Floats:
            return follow(first_columns(histories, weights, self.graph.head), arrays[edges], extra)

        liked = self.kept.stars >= LIKE
        likes = along("taste", self.kept, members.weights * liked)
        others = along("taste", self.kept, members.weights * ~liked)
        scale = _scale(likes[:, :REFERENCE] + others[:, :REFERENCE])
        yield "likes", np.multiply(likes, scale, out=likes)
        yield "others", np.multiply(others, scale, out=others)
        disliked = members.disliked
        dislikes = along("taste", disliked, _dislike(disliked.stars))
        yield "dislikes", np.multiply(dislikes, np.minimum(scale, DISLIKE_SCALE), out=dislikes)
        shares = members.weights / members.weight[self.kept.members]
        yield "walk", _log(along("walk", self.kept, shares), 0.01)
        years = self.graph.years
        horizon = highest(self.kept, years[self.kept.films])
        horizon[horizon == 0] = np.inf
        yield "beyond", np.clip(years[columns] - horizon[:, None], 0, 3)
        if not self.ordered:
            return
        latest, recent = (self._shares(weights) for weights in (self._latest, self._recent))
        taste = along("taste", self.kept, recent * members.weights)
        yield "recent taste", np.multiply(taste, _scale(taste[:, :REFERENCE]), out=taste)
        yield "next", _log(along("after", self.kept, latest), 0.003)
        yield "last", _log(along("before", self.kept, latest), 0.003)
        yield "ahead", _log(along("after", self.kept, recent), 0.003)
        yield "behind", _log(along("before", self.kept, recent), 0.003)
        period = np.searchsorted(arrays["periods"], highest(self.kept, self.kept.times))
        yield "vogue", arrays["vogue"][period][:, columns]

    def everything(self) -> Iterator[tuple[str, Floats]]:
        """Each signal on its own, members × head. Scoring sums them without going this way."""
        head = self.graph.head
        for name, (columns, vectors) in self.profiles.items():
            yield name, vectors @ self.graph.traits[:head, columns].T
        yield "links", (self.links @ self.graph.rare_films)[:, :head].toarray()
        yield from self.paths()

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
        disliked = self.members.disliked
        against = (disliked.matrix(_dislike(disliked.stars)) @ self.graph.traits)[:, t.FEATURES]
        return against / (against + liked + 2)

    def _unmuted(self, links: Floats) -> Floats:
        muted = self.members.rated.muted
        if muted is not None:
            common = self.arrays["common"]
            off = np.zeros(links.shape, dtype=bool)
            off[:, : len(common)] = muted[:, common].toarray()
            return np.where(off, np.minimum(links, 0), links)
        return links


def _dislike(stars: Floats) -> Floats:
    """From a third at two stars, to 1 at one star."""
    return (DISLIKE + 0.5 - stars) / 1.5


def _scale(reference: Floats) -> Floats:
    """What gives each member's values at the reference films a root mean square of 1."""
    squares = np.einsum("ij,ij->i", reference, reference) / max(reference.shape[1], 1)
    return 1 / np.sqrt(squares + np.float32(1e-6))[:, None]


def _log(values: Floats, floor: float) -> Floats:
    values += floor
    return np.log(values, out=values)
