"""Ranking and predicting for several members who will watch together."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from filtering.serving.active_runs import active_runs
from filtering.serving.eligibility import eligible_for_group
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.model_cache import scorer_of
from filtering.serving.ranking import MANY_SPARE, best_among
from filtering.serving.results import Estimate
from movierec.movies.models import Movie, MovieQuerySet
from movierec.users.models import User

# In reciprocal rank fusion, a larger offset makes first place count for less over the next ones.
FUSION_OFFSET = 60


class GroupRanking(NamedTuple):
    ids: list[int]  # It is empty if nothing is known of any of the members.
    # Predicted stars by member id and then by film id, for the films that the model can judge.
    predict: Callable[[Collection[int]], dict[int, dict[int, Estimate]]]


def rank_for_group(
    users: Collection[User],
    n: int,
    filters: Filters = NO_FILTERS,
    *,
    allow_seen: bool = False,
    among: MovieQuerySet | None = None,
) -> GroupRanking:
    """The eligible films that rank highest across the members."""
    scorer = scorer_of(active_runs().live, [user.pk for user in users])
    if not (scorer and scorer.personal):
        return GroupRanking([], lambda _movie_ids: {})
    movies = Movie.objects.all() if among is None else among
    movies = eligible_for_group(movies, users, filters, allow_seen=allow_seen)
    points: dict[int, float] = defaultdict(float)
    for ranked in best_among(scorer, movies, n, spare=MANY_SPARE).values():
        for place, movie_id in enumerate(ranked.ids.tolist(), FUSION_OFFSET):
            points[movie_id] += 1 / place
    return GroupRanking(sorted(points, key=lambda pk: -points[pk])[:n], scorer.estimates)
