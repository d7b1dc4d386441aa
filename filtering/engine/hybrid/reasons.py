"""Why a film is recommended: the parts of its score, where a member would recognise them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from filtering.engine.core.data import ABSENT, Action, Floats, Histories, Ints, Mask
from filtering.engine.core.model import Explanation, ReasonKind, best
from filtering.engine.hybrid.algebra import unit
from filtering.engine.hybrid.config import HybridConfig
from filtering.engine.hybrid.ease import ease_between
from filtering.engine.hybrid.films import COLUMNS, TYPICAL_VOTES, FilmVectors
from filtering.engine.hybrid.graph import LINKS
from filtering.engine.hybrid.scoring import Scorer
from filtering.engine.hybrid.signals import EASE, SIGNALS
from movierec.ratings.likes import LIKED_STARS

A_PAGE = 20  # films
ALTERNATIVES = 3

Likeness = Callable[[Ints, Ints], Floats]


class Explainer:
    """The reasons for one member."""

    def __init__(self, scorer: Scorer, history: Histories, likeness: Likeness) -> None:
        self.likeness = likeness
        self.scorer, self.graph = scorer, scorer.graph
        self.config = scorer.graph.config.reasons
        self.watchlist = _films_with(history, Action.WATCHLIST)
        likes = history.where(history.stars >= LIKED_STARS)
        liked = likes.films[np.lexsort((-likes.times, -likes.stars))]
        hearted = np.setdiff1d(_films_with(history, Action.HEART), liked)
        judged = np.concatenate([history.films, hearted, _films_with(history, Action.CRITICISM)])
        praised = np.setdiff1d(_films_with(history, Action.PRAISE), judged)
        watched = _films_with(history, Action.VIEWING, Action.SEEN)
        watched = np.setdiff1d(watched, np.append(judged, praised))
        # The films that may be cited, the best loved first.
        self.cited = np.concatenate([liked, hearted, praised, watched])
        self.kinds: list[ReasonKind] = ["film"] * (len(liked) + len(hearted))
        self.kinds += ["praised" for _ in praised]
        self.kinds += ["watched" for _ in watched]
        self.sources = self.graph.films.take(self.cited)
        self.others = self.graph.films.take(np.setdiff1d(judged, self.cited))
        self.most_uses = max(self.config.most_uses, A_PAGE // max(2 * len(self.cited), 1))

    def explain(self, films: FilmVectors, positions: Ints) -> list[list[Explanation]]:
        """For each film, its personal reasons and then one that holds for everyone."""
        personal: list[list[Explanation]] = [[] for _ in positions]
        finders = [self._through_links, self._through_neighbours, self._through_likeness]
        for find in (*finders, self._through_categories):
            for row, reason in find(films, positions):
                personal[row].append(reason)
        explained, uses = [], Counter[int]()
        for position, found, general in zip(positions, personal, self._general(films), strict=True):
            # A cited film says more than a genre does, but no one film may explain a whole page.
            found.sort(key=lambda reason: (reason.kind == "feature", -reason.contribution))
            distinct: dict[tuple[str, int], Explanation] = {}
            for reason in found:
                if reason.kind == "feature" or uses[reason.position] < self.most_uses:
                    linked = [each.link for each in distinct.values() if each.link != ABSENT]
                    if reason.link not in linked:
                        distinct.setdefault((reason.kind, reason.position), reason)
            reasons = list(distinct.values())
            if position in self.watchlist:
                reasons.insert(0, Explanation("watchlist", ABSENT, 0))
            reasons = reasons[: self.config.most_personal]
            uses.update(reason.position for reason in reasons if reason.kind != "feature")
            explained.append(reasons + general or [Explanation("unexplored", ABSENT, 0)])
        return explained

    def _through_likeness(
        self, films: FilmVectors, positions: Ints
    ) -> Iterator[tuple[int, Explanation]]:
        """The member's films that are most like each film, as similar films are found."""
        rows = np.flatnonzero(positions != ABSENT)
        if not (len(rows) and len(self.cited)):
            return
        alike = self.likeness(self.cited, positions[rows]) * (
            self.cited[:, None] != positions[rows]
        )
        for row, sources, values in zip(rows, *best(alike.T, ALTERNATIVES), strict=True):
            for source, value in zip(sources.tolist(), values.tolist(), strict=True):
                if value >= self.config.least_likeness:
                    # It is no part of the score, so it comes after any film that is.
                    yield (
                        int(row),
                        self._citing(source, value * self.config.least_neighbour_part / 9),
                    )

    def _mostly_liked(self, liked: Floats, others: Floats) -> Mask:
        """Which columns stand for several of the member's films, of which most were liked."""
        liked, others = (
            (values >= self.config.least_value).sum(axis=0) for values in (liked, others)
        )
        fewest, least_share = self.config.liked_feature
        return (liked >= fewest) & (liked >= least_share * (liked + others))

    def _through_links(
        self, films: FilmVectors, positions: Ints
    ) -> Iterator[tuple[int, Explanation]]:
        """For each person or keyword that raises a film, the member's favourite film with it."""
        parts = films.links.multiply(self.scorer.weighted(LINKS).toarray()).tocoo()
        large = parts.data >= self.config.least_feature_part
        shared = self.sources.links[:, parts.col[large]].toarray().T > 0
        history = self.sources, self.others
        found = zip(parts.row[large], parts.col[large], parts.data[large], shared, strict=True)
        for row, feature, part, has_it in found:
            sources = np.flatnonzero(has_it & (self.cited != positions[row]))
            if not self.graph.is_kind(feature, "country"):
                for source in sources[:ALTERNATIVES]:
                    yield row, self._citing(source, part, int(feature))
            elif self._mostly_liked(*(f.links[:, [feature]].toarray() for f in history))[0]:
                yield row, Explanation("feature", int(feature), float(part))

    def _through_neighbours(
        self, films: FilmVectors, positions: Ints
    ) -> Iterator[tuple[int, Explanation]]:
        """The member's film whose EASE weight raises each film most, if the two are alike."""
        arrays = self.graph.arrays
        weights = np.zeros(len(self.graph.films.raters), dtype=np.float32)
        weights[arrays["head"]] = self.scorer.weighted(EASE).toarray()[0]
        parts = weights[self.cited, None] * ease_between(arrays, self.cited, positions)
        parts *= np.minimum.outer(self.sources.raters, films.raters) >= self.config.fewest_raters
        # Sharing a common genre, such as drama, does little to make two films alike.
        rarity = -np.log(self.graph.typical("categories") + 1e-3)
        genres = rarity * self.scorer.members.category_mask("genre")
        for name, scale in (("audience", 1), ("categories", genres)):
            ours, theirs = (
                unit(f.vectors[:, COLUMNS[name]] * scale) for f in (self.sources, films)
            )
            parts *= ours @ theirs.T >= self.config.least_cosine
        large = parts.max(axis=0, initial=0) >= self.config.least_neighbour_part
        for row in np.flatnonzero(large).tolist():
            source = int(parts[:, row].argmax())
            yield row, self._citing(source, parts[source, row])

    def _through_categories(
        self, films: FilmVectors, positions: Ints
    ) -> Iterator[tuple[int, Explanation]]:
        """The genre, keyword or country that raises each film most, if the member has liked it."""
        columns = COLUMNS["categories"]
        values = films.vectors[:, columns]
        parts = values * (values >= self.config.least_value) * self.scorer.vector()[0, columns]
        parts *= self._mostly_liked(
            self.sources.vectors[:, columns], self.others.vectors[:, columns]
        )
        for row in np.flatnonzero(parts.max(axis=1) >= self.config.least_feature_part).tolist():
            feature = self.graph.arrays["categories"][parts[row].argmax()]
            yield row, Explanation("feature", int(feature), float(parts[row].max()))

    def _general(self, films: FilmVectors) -> list[list[Explanation]]:
        """For each film, the true statement about it that accounts for most of its score."""
        true = _true_statements(films, self.graph.config)
        parts: dict[ReasonKind, Floats] = defaultdict(lambda: np.zeros(len(films.raters), "f"))
        for name, signal in SIGNALS.items():
            if signal.reason and isinstance(signal.basis, slice):
                value = films.vectors[:, signal.basis] @ self.scorer.profiles[name][0]
                parts[signal.reason] += self.scorer.weights[name] * value.clip(0)
        parts["new_acclaimed"] = parts["new"] + parts["acclaimed"]
        kinds = sorted(true, key=lambda kind: kind != "new_acclaimed")
        table = np.array([np.where(true[kind], parts[kind], -1) for kind in kinds]).T
        return [
            [Explanation(kinds[row.argmax()], ABSENT, float(row.max()))] if row.max() >= 0 else []
            for row in table
        ]

    def _citing(self, source: int, part: float, link: int = ABSENT) -> Explanation:
        return Explanation(self.kinds[source], int(self.cited[source]), float(part), link)


def _true_statements(films: FilmVectors, config: HybridConfig) -> dict[ReasonKind, Mask]:
    limits = config.reasons
    acclaim = limits.acclaimed_average - config.facts.typical_average
    new = films.column("newness") >= limits.least_newness
    acclaimed = films.has_average & (films.column("acclaim") >= acclaim)
    famous = films.column("fame") >= np.log(limits.well_known_votes / TYPICAL_VOTES)
    return {
        "new": new,
        "acclaimed": acclaimed,
        "new_acclaimed": new & acclaimed,
        "well_known": films.has_votes & famous,
        "trending": films.column("trend") >= np.log1p(limits.trending_likes),
        "popular": films.well_liked,
    }


def _films_with(history: Histories, *actions: Action) -> Ints:
    if history.implicit is None:
        return np.array([], dtype=np.int64)
    return history.implicit.films[np.isin(history.implicit.actions, actions)]
