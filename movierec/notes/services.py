"""Subscribing to the weekly note, and writing and sending each one once."""

import logging
from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import get_connection
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.core.jobs.broker import enqueue
from movierec.movies.services import lock_current
from movierec.notes import composing, rendering
from movierec.notes.models import Mention, Note, Subscription
from movierec.users.models import User, new_key

logger = logging.getLogger(__name__)

WEEK = timedelta(weeks=1)
TRY_AGAIN_AFTER = timedelta(hours=1)


def subscriptions() -> QuerySet[Subscription]:
    return Subscription.objects.filter(user__is_active=True).select_related("user")


def confirmed_address(user: User) -> str:
    found = EmailAddress.objects.filter(user=user, verified=True).order_by("-primary").first()
    return found.email if found and settings.SENDS_EMAIL else ""


def subscribe(*, user: User, by_mail: bool, origin: str) -> Subscription:
    if by_mail and not confirmed_address(user):
        raise ValidationError(
            _("Notes are sent only to an e-mail address that you have confirmed.")
        )
    fields = {"by_mail": by_mail, "origin": origin, "due_at": timezone.now()}
    return Subscription.objects.update_or_create(user=user, defaults=fields)[0]


def unsubscribe(*, user: User) -> None:
    """The old notes stay, so that subscribing again repeats none."""
    Subscription.objects.filter(user=user).delete()


def renew_feed_key(*, user: User) -> None:
    Subscription.objects.filter(user=user).update(feed_key=new_key())


def start_due_notes() -> None:
    now = timezone.now()
    for pk in subscriptions().filter(due_at__lte=now).values_list("pk", flat=True):
        if Subscription.objects.filter(pk=pk, due_at__lte=now).update(due_at=now + TRY_AGAIN_AFTER):
            enqueue("movierec.notes.tasks.deliver", pk, queue="jobs")


def deliver(pk: int) -> None:
    """Write this week's note if there is none, and mail it if it hasn't been."""
    if not (subscription := subscriptions().filter(pk=pk).first()):
        return
    note = _this_weeks_note(subscription.user)
    address = subscription.by_mail and confirmed_address(subscription.user)
    try:
        if note and address and not note.mailed:
            _mail(subscription, note, address)
    except OSError as error:
        logger.error("The mail server did not take a weekly note: %s", type(error).__name__)
    else:
        due_at = (note.created_at if note else timezone.now()) + WEEK
        Subscription.objects.filter(pk=pk, by_mail=subscription.by_mail).update(due_at=due_at)


def _this_weeks_note(user: User) -> Note | None:
    this_weeks = user.notes.filter(created_at__gt=timezone.now() - WEEK)
    news = {} if this_weeks.exists() else composing.news_for(user)
    with transaction.atomic():
        locked = User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()
        if locked and not this_weeks.exists() and (current := lock_current(news)):
            note = Note.objects.create(user=user)
            Mention.objects.bulk_create(
                Mention(note=note, movie_id=current[pk], topic=topic)
                for pk, topic in news.items()
                if pk in current
            )
    return this_weeks.first()


def _mail(subscription: Subscription, note: Note, address: str) -> None:
    """A note counts as mailed unless the server clearly didn't take it."""
    mail, row = rendering.as_mail(subscription, note, address), Note.objects.filter(pk=note.pk)
    with get_connection() as connection:
        if row.filter(mailed=False).update(mailed=True):
            try:
                connection.send_messages([mail])
            except (SMTPRecipientsRefused, SMTPResponseException):
                row.update(mailed=False)
                raise
