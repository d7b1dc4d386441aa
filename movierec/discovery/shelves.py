"""The shelves of the home page. No film is on two, and none is rated, seen or hidden.

Below the member's top picks, each shelf starts as a `Draft` from `shelf_drafts`. This module
ranks the drafts' films for the member and deals them out. That takes several times as long as the
rest of the page, so the resulting ids are stored while they are fresh.
"""

from contextlib import suppress
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db import IntegrityError
from django.utils.translation import gettext as _

from filtering import queries as filtering
from filtering import services
from movierec.core.disk import optional_write
from movierec.discovery.models import StoredShelves
from movierec.discovery.shelf_drafts import ShelfKind, drafts_for
from movierec.movies.models import CARD_FIELDS, Movie
from movierec.users.models import User

TOP_PICKS = 4
SHELF_LENGTH = 10
MOST_SIMILAR_SHELVES = 2
DOUBTFUL_BELOW = 3.0  # In predicted stars.


class Shelf(NamedTuple):
    kind: ShelfKind
    items: list[filtering.Recommendation]
    source: Movie | None = None  # The film that a shelf of similar films is about.
    picks: filtering.Recommendations | None = None  # What the first shelf was made from.

    @property
    def liked(self) -> Movie | None:
        return self.source if self.kind == ShelfKind.BECAUSE else None

    @property
    def title(self) -> str:
        if not self.source:
            return str(self.kind.label)
        text = _("Because you liked %(film)s") if self.liked else _("Because you watched %(film)s")
        return text % {"film": self.source.title}


class ShelfIds(NamedTuple):
    kind: str
    source_id: int | None
    films: list[tuple[int, filtering.Estimate | None]]


def shelves(user: User | AnonymousUser) -> list[Shelf]:
    """The shelves that have any film, in the order of the page."""
    key = filtering.freshness_key(user) if isinstance(user, User) else ""
    recommender = filtering.Recommender(user)
    picks = recommender.recommend(limit=TOP_PICKS) if key else None
    if isinstance(user, User) and picks and picks.personal:
        first = Shelf(ShelfKind.TOP, picks.items, picks=picks)
        rest = _stored(user, recommender, key, {item.movie.pk for item in first.items})
    else:
        first = Shelf(ShelfKind.POPULAR, recommender.recommend(limit=SHELF_LENGTH).items)
        rest = _deal(recommender, {item.movie.pk for item in first.items})
    return [shelf for shelf in [first, *_with_films(user, rest)] if shelf.items]


def record_shown(user: User | AnonymousUser, shown: list[Shelf]) -> None:
    """Count the top picks as impressions, if they are among these shelves."""
    for shelf in shown:
        if shelf.picks:
            services.record_shown(user, shelf.picks)


def _stored(
    user: User, recommender: filtering.Recommender, key: str, top: set[int]
) -> list[ShelfIds]:
    if stored := StoredShelves.objects.filter(user=user, freshness_key=key).first():
        return [ShelfIds(*shelf) for shelf in stored.shelves]
    dealt = _deal(recommender, top)
    # Without predictions, the model must be unreadable. Such shelves should not outlast that.
    if any(estimate for shelf in dealt for _pk, estimate in shelf.films):
        # The account may have been deleted meanwhile.
        with suppress(IntegrityError), optional_write():
            StoredShelves.objects.bulk_create(
                [StoredShelves(user=user, freshness_key=key, shelves=dealt)],
                update_conflicts=True,
                unique_fields=["user"],
                update_fields=["freshness_key", "shelves"],
            )
    return dealt


def _deal(recommender: filtering.Recommender, taken: set[int]) -> list[ShelfIds]:
    """Fill the shelves in turn, each with the best of its films that no earlier one has taken."""
    user, drafts = recommender.user, drafts_for(recommender)
    candidates = Movie.objects.with_ids({pk for draft in drafts for pk in draft.ids} - taken)
    free = set(filtering.eligible(candidates, user).values_list("pk", flat=True))
    coming = candidates.listed().suitable_for(user).exclude(pk__in=candidates.released())
    coming_ids = set(coming.exclude(marks__user=user.pk or 0).values_list("pk", flat=True))
    # Where nothing personal is known, the films of a ranked shelf keep their draft's order.
    ordered = [pk for draft in sorted(drafts, key=lambda d: not d.ranked) for pk in draft.ids]
    ranked = recommender.rank(dict.fromkeys(pk for pk in ordered if pk in free))
    estimates = recommender.predict(ranked)
    doubtful = {pk for pk, guess in estimates.items() if guess.stars < DOUBTFUL_BELOW}
    place = {pk: n for n, pk in enumerate(ranked)}

    dealt: list[ShelfIds] = []
    for draft in drafts:
        if draft.source_id and sum(bool(each.source_id) for each in dealt) == MOST_SIMILAR_SHELVES:
            continue
        allowed = free | coming_ids if draft.kind == ShelfKind.NEW else free
        ids = [pk for pk in draft.ids if pk in allowed and not (draft.suggested and pk in doubtful)]
        if draft.ranked:
            ids.sort(key=place.__getitem__)
        if len(ids) >= draft.fewest:
            films = [(pk, estimates.get(pk)) for pk in ids[:SHELF_LENGTH]]
            dealt.append(ShelfIds(draft.kind, draft.source_id, films))
            free.difference_update(ids[:SHELF_LENGTH])
    return dealt


def _with_films(user: User | AnonymousUser, dealt: list[ShelfIds]) -> list[Shelf]:
    ids = [pk for shelf in dealt for pk, _estimate in shelf.films]
    ids += [shelf.source_id for shelf in dealt if shelf.source_id]
    movies = Movie.objects.visible_to(user, unlisted=False).only(*CARD_FIELDS).in_bulk(ids)
    found = []
    for kind, source_id, films in dealt:
        items = [
            filtering.Recommendation(
                movies[pk], rank, estimate and filtering.Estimate(*estimate), []
            )
            for rank, (pk, estimate) in enumerate(films, 1)
            if pk in movies
        ]
        if source_id is None or source_id in movies:
            found.append(Shelf(ShelfKind(kind), items, movies[source_id] if source_id else None))
    return found
