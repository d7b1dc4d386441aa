"""The taste picker: a round of cards, each answered with stars or with "haven't seen it"."""

from typing import NamedTuple

from django.db.models import Max, QuerySet
from django.utils import timezone

from movierec.discovery.cards import next_card
from movierec.discovery.models import Answer
from movierec.movies.models import Movie
from movierec.movies.services import lock_movie
from movierec.ratings.models import MarkKind, Rating
from movierec.ratings.services import changing_taste, clear_rating, rate, set_mark
from movierec.users.models import User

CARDS = 10
FEWEST_RATINGS = 3  # A round goes on until it has this many to make a list from.
SITTING_SECONDS = 1800


class AnsweredCard(NamedTuple):
    movie: Movie
    stars: float | None  # None if they haven't seen it.


class Round(NamedTuple):
    answers: list[AnsweredCard]  # Oldest first.
    card: Movie | None  # None when the round is over, or no film is left to ask about.

    @property
    def ratings_wanted(self) -> int:
        return max(FEWEST_RATINGS - sum(stars is not None for _movie, stars in self.answers), 0)

    @property
    def step(self) -> int:
        """How far along the round is, from 0 to CARDS."""
        return min(len(self.answers), CARDS - self.ratings_wanted)


def current_round(user: User) -> Round:
    asked = [answer.movie for answer in _current(user).select_related("movie")]
    ratings = user.ratings.filter(movie__in=asked).values_list("movie", "half_stars")
    stars = {pk: half_stars / 2 for pk, half_stars in ratings}
    so_far = Round([AnsweredCard(movie, stars.get(movie.pk)) for movie in asked], None)
    return so_far if so_far.step == CARDS else so_far._replace(card=next_card(user, asked))


def answer(*, user: User, movie: Movie, stars: float | None) -> None:
    """Rate a film, or with None leave it as it was before this round. A repeat changes nothing."""
    with changing_taste(user):
        movie = lock_movie(movie)
        take_back(user=user, movie=movie)
        Answer.objects.filter(user=user, movie=movie).delete()
        card = Answer(user=user, movie=movie)
        if stars is not None:
            if previous := _rating(user, movie):
                card.previous_half_stars, card.previous_time = previous.half_stars, previous.time
                card.previous_date_only = previous.date_only
            elif user.marks.filter(movie=movie, kind=MarkKind.WATCHLIST).exists():
                set_mark(user=user, movie=movie, kind=MarkKind.WATCHLIST, on=False)
                card.was_on_watchlist = True
            given = rate(user=user, movie=movie, stars=stars, time=_sitting_time(user))
            card.half_stars, card.time = given.half_stars, given.time
        card.save()


def take_back(*, user: User, movie: Movie) -> None:
    """Undo an answer of this round. The film gets back the rating that it had before, if any.

    A rating that has been changed elsewhere since the answer is left alone.
    """
    with changing_taste(user):
        movie = lock_movie(movie)
        if not (card := _current(user).filter(movie=movie).first()):
            return
        card.delete()
        rating = _rating(user, movie)
        if not rating or (rating.half_stars, rating.time) != (card.half_stars, card.time):
            return
        if card.previous_half_stars:
            rate(
                user=user,
                movie=movie,
                stars=card.previous_half_stars / 2,
                time=card.previous_time,
                date_only=card.previous_date_only,
            )
        else:
            clear_rating(user=user, movie=movie)
        if card.was_on_watchlist:
            set_mark(user=user, movie=movie, kind=MarkKind.WATCHLIST, on=True)


def end_round(*, user: User) -> None:
    """The ratings stay, and the next round asks about other films."""
    _current(user).update(current=False)


def _current(user: User) -> QuerySet[Answer]:
    return Answer.objects.filter(user=user, current=True).order_by("pk")


def _rating(user: User, movie: Movie) -> Rating | None:
    return user.ratings.filter(movie=movie).first()


def _sitting_time(user: User) -> int:
    """The time for a new rating. All the ratings of one sitting share the time of the first.

    The model gives later ratings more weight, but here the picker chose the order.
    """
    now = int(timezone.now().timestamp())
    sitting = _current(user).aggregate(time=Max("time", default=0))["time"]
    return sitting if now - sitting < SITTING_SECONDS else now
