"""Ranking and predicting for several members who will watch together."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from filtering.serving.active_runs import active_runs
from filtering.serving.answers import Answer, read_question
from filtering.serving.eligibility import eligible_for_group
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.model_cache import scorer_of
from filtering.serving.ranking import first_among
from filtering.serving.results import Estimate
from movierec.movies.models import Movie, MovieQuerySet
from movierec.users.models import User


class GroupRanking(NamedTuple):
    ids: list[int]  # It is empty if nothing is known of any of the members, and nothing was asked.
    eligible: MovieQuerySet
    answer: Answer
    # Predicted stars by member id and then by film id, for the films that the model can judge.
    predict: Callable[[Collection[int]], dict[int, dict[int, Estimate]]] | None


def rank_for_group(
    users: Collection[User],
    n: int,
    filters: Filters = NO_FILTERS,
    *,
    allow_seen: bool = False,
    among: MovieQuerySet | None = None,
    least_misery: bool = False,
    ask: str = "",
) -> GroupRanking:
    """The eligible films that the members would most likely all choose.

    With `least_misery`, a film goes by the member who would be least likely to choose it.
    """
    scorer = scorer_of(active_runs().live, [user.pk for user in users])
    answer = read_question(ask, scorer.model if scorer else None)
    movies = answer.narrow(Movie.objects.all() if among is None else among, [u.pk for u in users])
    movies = eligible_for_group(movies, users, filters, allow_seen=allow_seen)
    personal = scorer if scorer and scorer.personal else None
    if answer.ranks:
        taste = partial(personal.joint_scores, least_misery=least_misery) if personal else None
        ids = answer.best(movies, n, taste, narrowed=True)
    elif personal:
        ids = first_among(personal.order_together(least_misery=least_misery), movies, n)
    else:
        ids = []
    return GroupRanking(ids, movies, answer, personal.estimates if personal else None)
