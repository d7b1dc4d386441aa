"""Films for everyone who is here tonight.

Predicted stars alone would favour obscure films that a few people adored. So the candidates are
the films that rank high for the people present, with the site's favourites as common ground, and
the stars then put those in order.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from filtering.engine.core.data import Histories, Index
from filtering.serving import pairs
from filtering.serving.assignment import serving
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.live import LiveModel, live_model, model_of
from filtering.serving.popular import MOST_RATED, popular_ids
from filtering.serving.ranking import rank
from filtering.serving.taste import films_passing
from movierec.clubs.models import Membership
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing

MOST_PICKS = 60
CANDIDATES = 150
FAVOURITES = 50
# In reciprocal rank fusion, how little first place counts for over the places after it.
FUSION_OFFSET = 60


class Strategy(models.TextChoices):
    AVERAGE = "average", _("Best on average")
    NOBODY_HATES = "nobody_hates", _("Nobody hates it")


class Opinion(NamedTuple):
    stars: float | None  # their rating if `rated`, or else the prediction, if there is one
    rated: bool
    seen: bool


class Pick(NamedTuple):
    movie: Movie
    average: float | None
    lowest: float | None
    opinions: dict[str, Opinion]  # by username


class Picks(NamedTuple):
    items: list[Pick]
    total: int
    personal: bool  # False for popular, well-liked films, while there is nothing to go on


class Choice(NamedTuple):
    films: dict[int, dict[int, Opinion]]  # by film id, best first, and then by user id
    personal: bool


class Party:
    """What the people present have said about films. Pairs are (user id, film id)."""

    def __init__(self, user_ids: tuple[int, ...]) -> None:
        self.user_ids = user_ids
        ratings = Rating.objects.filter(user_id__in=user_ids)
        self.stars = {
            (user_id, movie_id): half_stars / 2
            for user_id, movie_id, half_stars in ratings.values_list("user", "movie", "half_stars")
        }
        marks = Mark.objects.filter(user_id__in=user_ids).values_list("user", "movie", "kind")
        viewings = Viewing.objects.filter(user_id__in=user_ids).values_list("user", "movie")
        self.hidden = {film for _user, film, kind in marks if kind == MarkKind.HIDDEN}
        self.seen = {(user, film) for user, film, kind in marks if kind == MarkKind.SEEN}
        self.seen.update(self.stars, viewings)

    def opinions(self, film: int, predicted: dict[int, float]) -> dict[int, Opinion]:
        return {
            user: Opinion(
                self.stars.get((user, film)) or predicted.get(user),
                rated=(user, film) in self.stars,
                seen=(user, film) in self.seen,
            )
            for user in self.user_ids
        }

    def ruled_out(self, allow_seen: bool) -> set[int]:
        viewers = Counter(film for _user, film in self.seen)
        # Even then, a film must be new to somebody.
        too_many = len(self.user_ids) if allow_seen else 1
        return self.hidden | {film for film, count in viewers.items() if count >= too_many}


def pick_films(
    present: Sequence[Membership],
    *,
    strategy: str = Strategy.AVERAGE,
    allow_seen: bool = False,
    filters: Filters = NO_FILTERS,
    offset: int = 0,
    limit: int = MOST_PICKS,
) -> Picks:
    if not present:
        return Picks([], 0, personal=False)
    names = {member.user_id: member.user.username for member in present}
    people = tuple(sorted(names))
    run = serving().live
    # A watchlist changes without a new taste version, so its picks can't be remembered.
    if run and model_of(run) and not filters.watchlist_only:
        tastes = frozenset((member.user_id, member.user.taste_version) for member in present)
        basis = (run.key, catalogue_version(), tastes)
        choice = _remembered(basis, people, strategy, allow_seen, filters)
    else:
        choice = _choose(people, strategy, allow_seen, filters)

    page = list(choice.films)[offset : offset + limit]
    movies = Movie.objects.listed().in_bulk(page)
    items = []
    for film in filter(movies.__contains__, page):
        opinions = {name: choice.films[film][user] for user, name in names.items()}
        stars = [opinion.stars for opinion in opinions.values() if opinion.stars]
        average, lowest = (round(fmean(stars), 2), min(stars)) if choice.personal else (None, None)
        items.append(Pick(movies[film], average, lowest, opinions))
    return Picks(items, len(choice.films), choice.personal)


@lru_cache(maxsize=64)
def _remembered(_basis: object, *question: Any) -> Choice:
    """A night's page is loaded again for every vote, and little changes in between."""
    return _choose(*question)


def _choose(people: tuple[int, ...], strategy: str, allow_seen: bool, filters: Filters) -> Choice:
    party = Party(people)
    ruled_out = party.ruled_out(allow_seen)
    ids = [film for film in _common_ground(party, filters) if film not in ruled_out]
    stars: dict[int, dict[int, float]] = {}
    if party.stars and (live := live_model()):
        histories = live.histories(Index(people))
        allowed = np.array(ids, dtype=np.int64) if filters.watchlist_only else _films(live, filters)
        only = Index(np.sort(allowed[~np.isin(allowed, list(ruled_out))]))
        candidates = sorted({*_ranking_high(live, histories, only), *ids[:FAVOURITES]})
        stars = _stars(live, histories, party, candidates)
        by = (min, fmean) if strategy == Strategy.NOBODY_HATES else (fmean, min)
        ids = sorted(stars, key=lambda film: [-of(stars[film].values()) for of in by])
    films = {film: party.opinions(film, stars.get(film, {})) for film in ids[:MOST_PICKS]}
    return Choice(films, personal=bool(stars))


def _common_ground(party: Party, filters: Filters) -> list[int]:
    if not filters.watchlist_only:
        return popular_ids(AnonymousUser(), filters, MOST_RATED)
    marks = Mark.objects.filter(user_id__in=party.user_ids, kind=MarkKind.WATCHLIST)
    wanted = filters.apply(Movie.objects.listed().filter(pk__in=marks.values("movie")))
    return list(wanted.order_by("-damped_mean", "pk").values_list("pk", flat=True))


def _films(live: LiveModel, filters: Filters) -> np.ndarray:
    if (passing := films_passing(filters)) is not None:
        return passing.ids
    new = live.new_films()
    return np.concatenate([live.films.ids, new.films.ids]) if new else live.films.ids


def _ranking_high(live: LiveModel, histories: Histories, only: Index) -> list[int]:
    points: dict[int, float] = {}
    for ranked in rank(live, histories, CANDIDATES, barred=[[]] * len(histories), only=only):
        for place, film in enumerate(ranked.ids.tolist(), FUSION_OFFSET):
            points[film] = points.get(film, 0) + 1 / place
    return sorted(points, key=lambda film: -points[film])[:CANDIDATES]


def _stars(
    live: LiveModel, histories: Histories, party: Party, films: list[int]
) -> dict[int, dict[int, float]]:
    """By film and then by person, for the films that the model can judge for all of them."""
    people = len(party.user_ids)
    rows = np.repeat(np.arange(people), len(films))
    predicted = pairs.predict(live, histories, rows, np.tile(np.array(films, np.int64), people))
    by_film = predicted.stars.reshape(people, len(films)).T.astype(float).round(2)
    judged = ~np.isnan(by_film).any(axis=1)
    return {
        film: {
            user: party.stars.get((user, film), guess)
            for user, guess in zip(party.user_ids, guesses, strict=True)
        }
        for film, guesses, known in zip(films, by_film.tolist(), judged, strict=True)
        if known
    }
