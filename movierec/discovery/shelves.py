"""The shelves of the home page. No film is on two, and none is rated, seen or hidden.

Below the member's top picks, each shelf starts as a `Draft` from `shelf_drafts`. This module
ranks the drafts' films for the member and deals them out.
"""

from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _

from filtering import queries as filtering
from filtering import services
from movierec.discovery.shelf_drafts import Draft, ShelfKind, drafts_for
from movierec.movies.models import Movie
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


def shelves(user: User | AnonymousUser) -> list[Shelf]:
    """The shelves that have any film, in the order of the page."""
    picks = filtering.recommend(user, limit=TOP_PICKS) if user.is_authenticated else None
    if not (picks and picks.personal):
        picks = filtering.recommend(user, limit=SHELF_LENGTH)
    first = Shelf(ShelfKind.TOP if picks.personal else ShelfKind.POPULAR, picks.items, picks=picks)
    rest = _fill(user, drafts_for(user), taken={item.movie.pk for item in picks.items})
    return [shelf for shelf in [first, *rest] if shelf.items]


def record_shown(user: User | AnonymousUser, shown: list[Shelf]) -> None:
    """Count the top picks as impressions, if they are among these shelves."""
    for shelf in shown:
        if shelf.picks:
            services.record_shown(user, shelf.picks)


def _fill(user: User | AnonymousUser, drafts: list[Draft], taken: set[int]) -> list[Shelf]:
    candidates = Movie.objects.filter(pk__in={pk for draft in drafts for pk in draft.ids} - taken)
    free = set(filtering.eligible(candidates, user).values_list("pk", flat=True))
    estimates = filtering.predict(user, free)
    doubtful = {pk for pk, estimate in estimates.items() if estimate.stars < DOUBTFUL_BELOW}
    to_rank = [pk for draft in drafts if draft.ranked for pk in draft.ids if pk in free]
    ranking = filtering.rank(user, list(dict.fromkeys(to_rank)))
    place = {pk: n for n, pk in enumerate(ranking)}

    dealt: list[Draft] = []
    for draft in drafts:
        if draft.source and sum(bool(each.source) for each in dealt) == MOST_SIMILAR_SHELVES:
            continue
        ids = [pk for pk in draft.ids if pk in free and not (draft.suggested and pk in doubtful)]
        if draft.ranked:
            ids.sort(key=lambda pk: place.get(pk, 0))
        if len(ids) >= draft.fewest:
            dealt.append(draft._replace(ids=ids[:SHELF_LENGTH]))
            free.difference_update(ids[:SHELF_LENGTH])

    movies = Movie.objects.in_bulk([pk for draft in dealt for pk in draft.ids])
    found = []
    for draft in dealt:
        films = [movies[pk] for pk in draft.ids if pk in movies]
        items = [
            filtering.Recommendation(movie, rank, estimates.get(movie.pk), [])
            for rank, movie in enumerate(films, 1)
        ]
        found.append(Shelf(draft.kind, items, draft.source))
    return found
