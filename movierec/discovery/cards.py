"""Which film the picker asks about next.

A panel of past raters chooses most cards, but it only knows the films that they rated. So recent
films, and every card on a site with few ratings, are chosen among the well known by the model.
"""

from filtering.queries import Filters, eligible, rank
from movierec.discovery.models import Answer, CollectionBuild
from movierec.movies.models import Movie, MovieQuerySet
from movierec.movies.queries import newest_year
from movierec.users.models import User

PANEL_CHOICES = 15  # The first of these that the member hasn't seen or hidden is the card.
WELL_KNOWN_CHOICES = 150
CARTOON_AFTER = 4  # cards
RECENT_YEARS = 10
RECENT_SHARE = 0.4
# A well-known film's worth falls with its places by fame and by the answers so far, and is cut to
# SAME_GENRES for each earlier card with the same genres.
RANK_OFFSET = 20
SAME_GENRES = 0.25


def next_card(user: User, asked: list[Movie]) -> Movie | None:
    """The next film for a round that has asked about these, or None if none is left."""
    answered = list(Answer.objects.filter(user=user).values_list("movie", flat=True))
    films = eligible(
        Movie.objects.exclude(pk__in=answered) if answered else Movie.objects.all(), user
    )
    return (
        _cartoon_card(films, asked, user)
        or _recent_card(films, asked, user)
        or _panel_card(films, user, answered)
        or _well_known_card(films, asked, user)
    )


def _recent_card(films: MovieQuerySet, asked: list[Movie], user: User) -> Movie | None:
    """A recent film that is known outside this site, if the round is short of recent films."""
    since = newest_year() - RECENT_YEARS + 1
    recent = sum((movie.year or 0) >= since for movie in asked)
    if recent >= round(RECENT_SHARE * (len(asked) + 1)):
        return None
    return _well_known_card(films.filter(year__gte=since, votes__gt=0), asked, user)


def _panel_card(films: MovieQuerySet, user: User, answered: list[int]) -> Movie | None:
    # Imported here, so that a process which never serves the picker need not load NumPy.
    from filtering.collections.panel import RaterPanel

    builds = CollectionBuild.objects.filter(panel__isnull=False)
    if not (stored := builds.values_list("panel", flat=True).first()):
        return None
    panel = RaterPanel.from_bytes(bytes(stored))
    ratings = user.ratings.values_list("movie", "half_stars")
    stars = dict.fromkeys(answered, 0.0) | {pk: half_stars / 2 for pk, half_stars in ratings}
    ids = panel.next_cards(stars)[:PANEL_CHOICES]
    left = films.in_bulk(ids)
    return next((left[pk] for pk in ids if pk in left), None)


def _well_known_card(films: MovieQuerySet, asked: list[Movie], user: User) -> Movie | None:
    """A well-known film that suits the answers so far, in genres unlike those of their cards."""
    best_known = films.order_by("-popularity", "pk").values_list("pk", "genres")
    choices = dict(best_known[:WELL_KNOWN_CHOICES])
    suiting = {pk: place for place, pk in enumerate(rank(user, choices))}
    worth = {}
    for place, (pk, genres) in enumerate(choices.items()):
        overlap = sum(_jaccard(set(genres), set(movie.genres)) for movie in asked)
        worth[pk] = SAME_GENRES**overlap / (RANK_OFFSET + place / 3 + suiting[pk])
    return Movie.objects.filter(pk=max(worth, key=worth.__getitem__)).first() if worth else None


def _cartoon_card(films: MovieQuerySet, asked: list[Movie], user: User) -> Movie | None:
    """Whether someone likes cartoons says much, and fame alone seldom deals one."""
    if len(asked) < CARTOON_AFTER or any("Animation" in movie.genres for movie in asked):
        return None
    return _well_known_card(Filters(genres=("Animation",)).apply(films, []), asked, user)


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
