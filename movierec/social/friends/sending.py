"""Sending a film to a friend."""

from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.movies.models import Movie
from movierec.movies.services import lock_movie
from movierec.social.friends.models import LONGEST_NOTE, SentFilm
from movierec.social.friends.queries import recipients
from movierec.social.friends.services import locking
from movierec.users.models import User
from movierec.users.queries import named

MOST_A_DAY = 30


def send_film(*, user: User, to: str, movie: Movie, text: str = "") -> SentFilm:
    """`to` is a username. The refusal is the same for a stranger as for a name that nobody has."""
    text = " ".join(text.split())
    if len(text) > LONGEST_NOTE:
        raise ValidationError(
            {"text": _("Keep it to %(most)d characters.") % {"most": LONGEST_NOTE}}
        )
    refusal = ValidationError(
        _("You can send films only to members who follow you or have approved you.")
    )
    if not (recipient := named(to).first()):
        raise refusal
    with locking(user, recipient):
        if not recipients(user).filter(pk=recipient.pk).exists():
            raise refusal
        movie = lock_movie(movie)
        if not Movie.objects.visible_to(recipient, unlisted=False).filter(pk=movie.pk).exists():
            raise ValidationError(_("This film can’t be sent to them."))
        if user.sent_films.filter(recipient=recipient, movie=movie).exists():
            raise ValidationError(_("You have already sent them this film."))
        today = user.sent_films.filter(created_at__gt=timezone.now() - timedelta(days=1))
        if today.count() >= MOST_A_DAY:
            raise ValidationError(
                _("You can send %(most)d films in 24 hours. Try again later.")
                % {"most": MOST_A_DAY}
            )
        return user.sent_films.create(recipient=recipient, movie=movie, text=text)


def mark_read(*, user: User, sent_ids: Collection[int]) -> None:
    user.received_films.filter(pk__in=sent_ids).update(read=True)


def dismiss(*, sent: SentFilm) -> None:
    SentFilm.objects.filter(pk=sent.pk).update(dismissed=True, read=True)


def prepare_merge(*, duplicate: Movie, into: Movie) -> None:
    """Where both films were sent, a message that is still in the inbox outlives a dismissed one."""
    live = SentFilm.objects.filter(
        movie=duplicate, dismissed=False, sender=OuterRef("sender"), recipient=OuterRef("recipient")
    )
    SentFilm.objects.filter(Exists(live), movie=into, dismissed=True).delete()
