"""The best films that may be recommended: the model's order, under the rule of eligibility."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from filtering.serving.eligibility import eligible, excluded_films, ids_of
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.friends import promote
from movierec.movies.models import Movie, MovieQuerySet
from movierec.users.models import User

if TYPE_CHECKING:
    from filtering.serving.scorer import MemberScorer, Ranked

LIST_LENGTH = 100
REORDERED_POOL = 300  # The adventure control and friends' likes can bring up a film from this far.
# How many films to rank beyond those wanted, where few or many are likely to be ruled out.
FEW_SPARE = 20
MANY_SPARE = 600
# On a larger site, predicted stars are checked only when a list is first shown.
MOST_RATERS_CHECKED = 1000


def rank_member(
    scorer: MemberScorer,
    user: User,
    filters: Filters = NO_FILTERS,
    among: MovieQuerySet | None = None,
) -> list[int]:
    """The member's best eligible films. It is empty if nothing personal can be said."""
    if not scorer.personal:
        return []
    likes = scorer.friends_likes.get(user.pk, [])
    lists = best_among(
        scorer,
        eligible(Movie.objects.all() if among is None else among, user, filters),
        REORDERED_POOL if filters.adventure or likes else LIST_LENGTH,
        spare=MANY_SPARE if filters.narrows else FEW_SPARE,
        excluded=excluded_films([user.pk]),
    )
    ids = promote(scorer.diversify(lists[user.pk], filters.adventure), likes)[:LIST_LENGTH]
    return scorer.doubtful_last(user.pk, ids)


def rank_members(scorer: MemberScorer, n: int, only: Sequence[int] | None) -> dict[int, list[int]]:
    """The same for many members at once, leaving out those of whom nothing can be said."""
    excluded, likes = excluded_films(scorer.personal), scorer.friends_likes
    lists = scorer.rank(n, excluded=excluded, only=only)
    # The few who have an age limit or friends are ranked again, from other or more films.
    limited = User.objects.filter(pk__in=scorer.personal, age_limit__isnull=False)
    users = {user.pk: user for user in limited}
    by_age_limit = defaultdict(list)
    for pk in users.keys() | likes.keys():
        by_age_limit[users[pk].age_limit if pk in users else None].append(pk)
    for age_limit, user_ids in by_age_limit.items():
        allowed = only
        if age_limit is not None:
            suitable = ids_of(Movie.objects.recommendable().suitable_for(users[user_ids[0]]))
            allowed = suitable if only is None else list(set(suitable).intersection(only))
        theirs = scorer.for_others(user_ids)
        lists |= theirs.rank(max(n, REORDERED_POOL), excluded=excluded, only=allowed)
    best = {pk: lists[pk].ids.tolist() for pk in scorer.personal}
    best |= {pk: promote(best[pk], likes.get(pk, []))[:n] for pk in users.keys() | likes.keys()}
    if len(scorer.model.raters) > MOST_RATERS_CHECKED:
        return best
    return {
        pk: scorer.doubtful_last(pk, ids[:LIST_LENGTH]) + ids[LIST_LENGTH:]
        for pk, ids in best.items()
    }


def first_among(
    ordered_ids: Sequence[int], movies: MovieQuerySet, n: int, spare: int = MANY_SPARE
) -> list[int]:
    """The first n of these ids that are among the films. As below, the best are checked first."""
    tried = ordered_ids[: n + spare]
    passed = set(ids_of(movies.with_ids(tried)))
    if len(passed) < n and len(tried) < len(ordered_ids):
        tried, passed = ordered_ids, set(ids_of(movies))
    return [pk for pk in tried if pk in passed][:n]


def best_among(
    scorer: MemberScorer,
    movies: MovieQuerySet,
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
    passed = ids_of(movies.with_ids(ids))
    lists = {pk: ranked.among(passed, n) for pk, ranked in tried.items()}
    if all(len(lists[pk].ids) == n or len(tried[pk].ids) < n + spare for pk in tried):
        return lists
    return scorer.rank(n, only=ids_of(movies))
