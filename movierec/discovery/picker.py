"""The taste picker: a round of cards, each answered with stars or with "haven't seen it"."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, QuerySet

from filtering.serving.popular import eligible
from movierec.discovery.models import Answer, Survey
from movierec.discovery.panel import Panel
from movierec.movies.models import Movie
from movierec.ratings.services import clear_rating, rate
from movierec.users.models import User

CARDS = 10
FEWEST_RATINGS = 3  # a round goes on until it has this many to make a list from
SHORTLIST = 30
SITTING_SECONDS = 1800


class Answered(NamedTuple):
    movie: Movie
    stars: float | None  # None for not seen


class Round(NamedTuple):
    answers: list[Answered]  # oldest first
    card: Movie | None  # None when the round is over, or no film is left to ask about

    @property
    def ratings_wanted(self) -> int:
        return max(FEWEST_RATINGS - sum(stars is not None for _movie, stars in self.answers), 0)

    @property
    def step(self) -> int:
        """How far along it is, from 0 to CARDS."""
        return min(len(self.answers), CARDS - self.ratings_wanted)


def current_round(user: User) -> Round:
    panel = _panel()
    answered = list(Answer.objects.filter(user=user).values_list("movie_id", flat=True))
    current = [answer.movie for answer in _current(user).select_related("movie")]
    ratings = user.ratings.filter(movie__in=[*answered, *(panel.films.tolist() if panel else [])])
    stars = {pk: half_stars / 2 for pk, half_stars in ratings.values_list("movie", "half_stars")}
    so_far = Round([Answered(movie, stars.get(movie.pk)) for movie in current], None)
    if so_far.step == CARDS:
        return so_far
    card = panel and _panel_card(user, panel, dict.fromkeys(answered, 0.0) | stars)
    return Round(so_far.answers, card or _well_known_card(user, answered, current))


def answer(*, user: User, movie: Movie, stars: float | None) -> None:
    """Rate a film, or with None say that they haven't seen it. Answering again changes it."""
    with transaction.atomic():
        ours = _current(user).filter(movie=movie).exists()
        # A rating from elsewhere is no answer: undoing the answer would erase it.
        rated_elsewhere = not ours and user.ratings.filter(movie=movie).exists()
        if stars is not None:
            _rate_in_sitting(user, movie, stars)
        elif ours:
            clear_rating(user=user, movie=movie)
        if not (ours or rated_elsewhere):
            Answer.objects.filter(user=user, movie=movie).delete()
            Answer.objects.get_or_create(user=user, movie=movie)


def take_back(*, user: User, movie: Movie) -> None:
    """Undo an answer of this round, and the rating that it gave."""
    with transaction.atomic():
        if _current(user).filter(movie=movie).delete()[0]:
            clear_rating(user=user, movie=movie)


def end_round(*, user: User) -> None:
    """The ratings stay, and the next round asks about other films."""
    _current(user).update(current=False)


def _current(user: User) -> QuerySet[Answer]:
    return Answer.objects.filter(user=user, current=True).order_by("pk")


def _rate_in_sitting(user: User, movie: Movie, stars: float) -> None:
    """Give the ratings of a sitting one time.

    The model learns from the order of a member's ratings, and this order is the picker's doing.
    """
    earlier = user.ratings.filter(movie__in=_current(user).values("movie"))
    sitting = earlier.aggregate(time=Max("time", default=0))["time"]
    if rate(user=user, movie=movie, stars=stars).time - sitting < SITTING_SECONDS:
        user.ratings.filter(movie=movie).update(time=sitting)


def _panel_card(user: User, panel: Panel, stars: dict[int, float]) -> Movie | None:
    ids = panel.next_cards(stars)[:SHORTLIST]
    left = set(eligible(Movie.objects.filter(pk__in=ids), user).values_list("pk", flat=True))
    return next((Movie.objects.filter(pk=pk).first() for pk in ids if pk in left), None)


def _well_known_card(user: User, answered: Collection[int], asked: list[Movie]) -> Movie | None:
    """For want of a panel: a much-rated film, of the genres that have come up least."""
    movies = eligible(Movie.objects.exclude(pk__in=answered), user).order_by("-rating_count", "pk")
    met = Counter(genre for movie in asked for genre in movie.genres)
    return min(
        movies[:SHORTLIST],
        key=lambda movie: max((met[genre] for genre in movie.genres), default=0),
        default=None,
    )


def _panel() -> Panel | None:
    survey = Survey.objects.filter(panel__isnull=False).values_list("pk", "created_at").first()
    return survey and _stored_panel(*survey)


@lru_cache(maxsize=1)
def _stored_panel(pk: int, _created_at: datetime) -> Panel | None:
    """The time is in the key because a restored database can give an id to another survey."""
    stored = Survey.objects.filter(pk=pk).values_list("panel", flat=True).first()
    return Panel.from_bytes(bytes(stored)) if stored else None
