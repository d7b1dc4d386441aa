"""The films that each shelf of the home page could hold.

To add a shelf, give it a `ShelfKind` and a function that returns its `Draft`, and call that in
`drafts_for`. The page and the API then show it.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from django.db.models import F, Q, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from filtering.queries import Fame, Filters, Recommender, eligible, similar_ids
from movierec.media.libraries.queries import has_library
from movierec.movies.models import Movie, MovieFeature, MovieQuerySet, age_limit_of, year_or
from movierec.movies.queries import newest_year
from movierec.ratings.likes import LOVED_STARS
from movierec.ratings.models import MarkKind
from movierec.social.friends.likes import loved_by_friends
from movierec.users.models import User

CANDIDATES = 150  # For each shelf, before the films that the member has seen are taken out.
FEWEST_FILMS = 3
NEW_FILMS = 30
NEWLY_OUT, COMING_SOON = timedelta(days=150), timedelta(days=90)

SIMILAR_DRAFTS = 3  # One more than is shown, in case they have seen all of one.
SIMILAR_FILMS = 60
SIMILAR_UNDER_AGE_LIMIT = 200
CLOSELY_SIMILAR = 10
LATEST_SOURCES = 15
LOVED_FROM = int(2 * LOVED_STARS)  # In half stars.

RECENT_YEARS = 3
RECENT_ACCLAIM = 3.25
GEM_ACCLAIM = 3.4
GEM_POPULARITY = 0.1  # As a share of the best-known film's.
GEM_ADVENTURE = 0.5
GEM_VOTES = 100_000


class ShelfKind(TextChoices):
    TOP = "top", _("Top picks for you")
    POPULAR = "popular", _("Popular and well liked")
    BECAUSE = "because", _("Because you liked a film")
    WATCHED = "watched", _("Because you watched a film")
    WATCHLIST = "watchlist", _("From your watchlist")
    LIBRARY = "library", _("In our library")
    FRIENDS = "friends", _("Your friends loved")
    RECENT = "recent", _("Recent and well liked")
    GEMS = "gems", _("Hidden gems")
    NEW = "new", _("Just out, or coming soon")


class Draft(NamedTuple):
    kind: ShelfKind
    ids: list[int]
    source_id: int | None = None  # The film that a shelf of similar films is about.
    ranked: bool = False  # Whether to put the films in the order of the member's taste.
    suggested: bool = False  # Whether to leave out films that the member would probably dislike.
    fewest: int = 1  # With fewer films than this, the shelf is not shown.


def drafts_for(recommender: Recommender) -> list[Draft]:
    """In the order of the page. A film goes on the first shelf that takes it."""
    user = recommender.user
    recent_since = newest_year() - RECENT_YEARS + 1
    listed = Movie.objects.visible_to(user, unlisted=False)
    recent, new = _recent(listed, recent_since), _new(listed)
    gems = (
        _own_gems(recommender, recent_since)
        if recommender.is_personal
        else _gems(listed, recent_since)
    )
    if not isinstance(user, User):
        return [recent, gems, new]
    similar = list(islice(_similar(user), SIMILAR_DRAFTS))
    return [
        _watchlist(user),
        _library(user, recommender),
        _friends(user),
        *similar[:1],
        recent,
        *similar[1:],
        gems,
        new,
    ]


def _library(user: User, recommender: Recommender) -> Draft:
    ids = recommender.best_ids(Filters(library_only=True)) if has_library([user.pk]) else []
    return Draft(ShelfKind.LIBRARY, ids)


def _friends(user: User) -> Draft:
    if len(ids := loved_by_friends(user.pk)) > CANDIDATES:
        unseen = set(eligible(Movie.objects.with_ids(ids), user).values_list("pk", flat=True))
        ids = [pk for pk in ids if pk in unseen][:CANDIDATES]
    return Draft(ShelfKind.FRIENDS, ids)


def _watchlist(user: User) -> Draft:
    marks = user.marks.filter(kind=MarkKind.WATCHLIST).order_by("-pk")
    ids = list(marks.values_list("movie", flat=True)[:CANDIDATES])
    return Draft(ShelfKind.WATCHLIST, ids, ranked=True)


def _recent(listed: MovieQuerySet, since: int) -> Draft:
    films = listed.alias(known_year=year_or(0))  # The index is on this expression.
    films = films.filter(known_year__gte=since, acclaim__gte=RECENT_ACCLAIM)
    # Adding 0 keeps the database on the index of years, which leaves few films to sort.
    films = films.order_by((F("popularity") + 0).desc(), "pk")
    ids = list(films.values_list("pk", flat=True)[:CANDIDATES])
    return Draft(ShelfKind.RECENT, ids, ranked=True, suggested=True, fewest=FEWEST_FILMS)


def _gems(listed: MovieQuerySet, recent_since: int) -> Draft:
    """Little-known films that are well liked. A recent film has had no time to become known."""
    most = listed.order_by("-popularity").values_list("popularity", flat=True).first() or 0
    # Adding 0 keeps the database on the index of acclaim, which gives the order too.
    films = listed.alias(known=F("popularity") + 0).filter(
        acclaim__gte=GEM_ACCLAIM, known__lte=int(GEM_POPULARITY * most)
    )
    films = films.exclude(votes__gt=GEM_VOTES).exclude(year__gte=recent_since)
    best = films.order_by("-acclaim", "pk").values_list("popularity", "pk")[:CANDIDATES]
    # A few thousand devotees can give a film a very high rating, so the better known come first.
    ids = [pk for _popularity, pk in sorted(best, reverse=True)]
    return Draft(ShelfKind.GEMS, ids, ranked=True, suggested=True)


def _new(listed: MovieQuerySet) -> Draft:
    """By its date or, where the catalogue has only its year, by that."""
    today = timezone.localdate()
    dated = Q(release_date__range=(today - NEWLY_OUT, today + COMING_SOON))
    undated = Q(release_date=None, year__range=((today - NEWLY_OUT).year, today.year))
    films = listed.alias(known_year=year_or(0)).filter(known_year__gte=today.year - 1)
    films = films.filter(dated | undated, is_series=False).order_by(
        (F("popularity") + 0).desc(), "pk"
    )
    return Draft(ShelfKind.NEW, list(films.values_list("pk", flat=True)[:NEW_FILMS]))


def _own_gems(recommender: Recommender, recent_since: int) -> Draft:
    """The less known films that suit this member more than they suit others."""
    filters = Filters(fame=Fame.LESSER, year_to=recent_since - 1, adventure=GEM_ADVENTURE)
    return Draft(ShelfKind.GEMS, recommender.best_ids(filters), suggested=True)


def _similar(user: User) -> Iterator[Draft]:
    """Films like each of the member's latest films, skipping any that is like an earlier one.

    Neither the source nor the shelf has a feature that the member has switched off.
    """
    muted = list(user.muted.values_list("feature", flat=True))
    switched_off = MovieFeature.objects.filter(feature__in=muted).values_list("movie", flat=True)
    usable = Q(movie__listed=True) & (~Q(movie__in=switched_off) if muted else Q())
    if age_limit_of(user) is not None:
        usable &= Q(movie__in=Movie.objects.suitable_for(user))
    sources = _sources(user, usable)
    n = SIMILAR_FILMS if age_limit_of(user) is None else SIMILAR_UNDER_AGE_LIMIT
    covered: set[int] = set()
    for source in sources:
        if source.movie_id not in covered:
            ids = similar_ids(source.movie_id, n)
            covered.update([source.movie_id, *ids[:CLOSELY_SIMILAR]])
            unwanted = set(switched_off.filter(movie__in=ids)) if muted else set()
            ids = [pk for pk in ids if pk not in unwanted]
            kind = ShelfKind.BECAUSE if source.half_stars else ShelfKind.WATCHED
            yield Draft(kind, ids, source.movie_id, suggested=True, fewest=FEWEST_FILMS)


class _Source(NamedTuple):
    half_stars: int  # 0 for a film that was watched and not rated.
    day: date
    movie_id: int


def _sources(user: User, usable: Q) -> list[_Source]:
    """The latest films that the member loved or hearted, and then those only watched."""
    loved = user.ratings.filter(usable, half_stars__gte=LOVED_FROM).order_by("-time", "-half_stars")
    sources = [
        _Source(half_stars, datetime.fromtimestamp(time, UTC).date(), pk)
        for half_stars, time, pk in loved.values_list("half_stars", "time", "movie")[
            :LATEST_SOURCES
        ]
    ]
    marks = user.marks.filter(kind__in=[MarkKind.LIKED, MarkKind.HIDDEN])
    hearts = marks.filter(usable, kind=MarkKind.LIKED).order_by("-created_at")
    sources += [
        _Source(LOVED_FROM, at.date(), pk)
        for at, pk in hearts.values_list("created_at", "movie")[:LATEST_SOURCES]
    ]
    judged = Q(movie__in=user.ratings.values("movie")) | Q(movie__in=marks.values("movie"))
    unrated = usable & ~judged
    viewings = user.viewings.filter(unrated).order_by("-date")
    days = dict(viewings.values_list("movie", "date")[:LATEST_SOURCES])
    if not (sources or days):
        # A mark doesn't say when the film was seen, so marks are the last resort.
        marks = user.marks.filter(unrated, kind=MarkKind.SEEN).order_by("-pk")
        days = dict(marks.values_list("movie", "created_at__date")[:LATEST_SOURCES])
    sources += [_Source(0, day, pk) for pk, day in days.items()]
    latest = sorted(sources, key=lambda source: source.day, reverse=True)[:LATEST_SOURCES]
    return sorted(latest, key=lambda source: source.half_stars, reverse=True)
