"""The best films that may be recommended: the model's order, under the rule of eligibility."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from filtering.serving.eligibility import eligible, excluded_films, ids_of
from filtering.serving.filters import NO_FILTERS, Filters
from movierec.movies.models import Movie
from movierec.users.models import User

if TYPE_CHECKING:
    from filtering.serving.scorer import MemberScorer, Ranked

LIST_LENGTH = 100
ADVENTURE_POOL = 300
# How many films to rank beyond those wanted, where few or many are likely to be ruled out.
FEW_SPARE = 20
MANY_SPARE = 600


def rank_member(scorer: MemberScorer, user: User, filters: Filters = NO_FILTERS) -> list[int]:
    """The member's best eligible films. It is empty if nothing personal can be said."""
    if not scorer.personal:
        return []
    lists = best_among(
        scorer,
        eligible(Movie.objects.all(), user, filters),
        ADVENTURE_POOL if filters.adventure else LIST_LENGTH,
        spare=MANY_SPARE if filters.narrows else FEW_SPARE,
        excluded=excluded_films([user.pk]),
    )
    return scorer.diversify(lists[user.pk], filters.adventure)[:LIST_LENGTH]


def rank_members(scorer: MemberScorer, n: int, only: Sequence[int] | None) -> dict[int, list[int]]:
    """The same for many members at once, leaving out those of whom nothing can be said."""
    lists = scorer.rank(n, excluded=excluded_films(scorer.personal), only=only)
    return {pk: lists[pk].ids.tolist() for pk in scorer.personal}


def best_among(
    scorer: MemberScorer,
    movies: QuerySet[Movie],
    n: int,
    *,
    spare: int,
    excluded: Mapping[int, Sequence[int]] | None = None,
) -> dict[int, Ranked]:
    """Each person's n best of these films. `spare` and `excluded` only make it quicker.

    Checking the model's best films against the query is far quicker than listing all that pass
    it, so those are listed only if too few are left.
    """
    tried = scorer.rank(n + spare, excluded=excluded)
    ids = {pk for ranked in tried.values() for pk in ranked.ids.tolist()}
    passed = ids_of(movies.filter(pk__in=ids))
    lists = {pk: ranked.among(passed, n) for pk, ranked in tried.items()}
    if all(len(lists[pk].ids) == n or len(tried[pk].ids) < n + spare for pk in tried):
        return lists
    return scorer.rank(n, only=ids_of(movies))
