"""One member against the model that serves them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

import numpy as np

from filtering.engine.core import variety
from filtering.engine.core.data import ABSENT, Histories, Index
from filtering.serving import pairs
from filtering.serving.assignment import serving
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.live import LiveModel, model_of
from filtering.serving.ranking import Ranked, barred_films, rank
from filtering.serving.results import Estimate, Reason
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version, shown_features
from movierec.ratings.queries import watchlist_ids
from movierec.users.models import User


class Taste:
    def __init__(self, user_id: int, live: LiveModel) -> None:
        self.user_id = user_id
        self.live = live

    @classmethod
    def of(cls, user: User) -> Taste | None:
        """None while there is no model."""
        live = model_of(serving().run_for(user.pk))
        return cls(user.pk, live) if live else None

    @cached_property
    def history(self) -> Histories:
        return self.live.histories(Index([self.user_id]))

    @property
    def personal(self) -> bool:
        """Whether they have rated any film that the model knows."""
        return bool(self.history.counts[0])

    def rank(self, n: int, filters: Filters = NO_FILTERS) -> Ranked:
        """The n best of all the films that pass the filters and aren't rated, seen or hidden."""
        only = films_passing(filters)
        if filters.watchlist_only:
            wanted = np.array(watchlist_ids(self.user_id))
            only = Index(wanted if only is None else wanted[only.positions(wanted) != ABSENT])
        barred = barred_films(self.live, Index([self.user_id]))
        pool = max(n, variety.POOL) if filters.adventure else n
        (ranked,) = rank(self.live, self.history, pool, barred=barred, only=only)
        if filters.adventure:
            ranked = ranked.where(self._venture(ranked, filters.adventure)[:n])
        return ranked

    def estimates(self, movie_ids: Collection[int]) -> dict[int, Estimate]:
        """Predicted stars for each of the films that the model can judge."""
        ids = np.fromiter(movie_ids, dtype=np.int64)
        stars, spread = pairs.predict(self.live, self.history, np.zeros_like(ids), ids)
        return {
            movie_id: Estimate(round(value, 2), round(error, 2))
            for movie_id, value, error in zip(
                ids.tolist(), stars.tolist(), spread.tolist(), strict=True
            )
            if not np.isnan(value)
        }

    def reasons(self, movie_ids: Sequence[int]) -> dict[int, list[Reason]]:
        """What raised each film's score most."""
        live = self.live
        positions = live.films.positions(movie_ids)
        known = positions != ABSENT
        explained = live.model.explain(self.history, positions[known])
        indexes = {"film": live.films, "feature": live.features}
        cited = [
            [(part.kind, int(indexes[part.kind].ids[part.position])) for part in parts]
            for parts in explained
        ]
        ids = {kind: {pk for parts in cited for k, pk in parts if k == kind} for kind in indexes}
        films = Movie.objects.filter(pk__in=ids["film"] | set(movie_ids))
        titles = {pk: (title, year) for pk, title, year in films.values_list("pk", "title", "year")}
        # A remake and its original are told apart by the year.
        uses = Counter(title for title, _ in titles.values())
        named = {
            ("film", pk): Reason(
                "film", pk, f"{title} ({year})" if year and uses[title] > 1 else title
            )
            for pk, (title, year) in titles.items()
        }
        features = shown_features().filter(pk__in=ids["feature"]).values_list("kind", "pk", "name")
        named |= {("feature", pk): Reason(kind, pk, name) for kind, pk, name in features}
        return {
            movie_id: [named[part] for part in parts if part in named]
            for movie_id, parts in zip(np.array(movie_ids)[known].tolist(), cited, strict=True)
        }

    def _venture(self, ranked: Ranked, amount: float) -> np.ndarray:
        positions = self.live.films.positions(ranked.ids)
        known = positions != ABSENT  # a film added since training counts as unrated and unlike any
        popularity = self.live.popularity[positions] * known
        features = self.live.content.features[positions].multiply(known[:, None]).tocsr()
        return variety.venture(ranked.scores, popularity, features, amount)


def films_passing(filters: Filters) -> Index | None:
    """The listed films that pass the filters on films; None where there are no such filters."""
    on_films = filters.on_films()
    return _films_passing(on_films, catalogue_version()) if on_films else None


@lru_cache(maxsize=64)
def _films_passing(filters: Filters, _version: object) -> Index:
    movies = filters.apply(Movie.objects.listed())
    return Index(list(movies.order_by("pk").values_list("pk", flat=True)))
