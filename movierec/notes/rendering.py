"""A note as an e-mail, and as an entry of an Atom feed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.urls import reverse, set_script_prefix
from django.utils import formats, timezone, translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import gettext as _

from filtering.queries import Recommender
from movierec.movies.models import Movie
from movierec.notes.models import Note, Subscription, Topic

NOTES_IN_A_FEED = 8


def as_mail(subscription: Subscription, note: Note, address: str) -> EmailMultiAlternatives:
    with _as_its_member(subscription) as origin:
        leave = origin + reverse("note_unsubscribe", args=[subscription.leaving_key])
        context = _context(note, origin, Recommender(subscription.user)) | {"leave": leave}
        mail = EmailMultiAlternatives(
            _title(note),
            render_to_string("notes/note.txt", context),
            to=[address],
            headers={  # RFC 8058
                "List-Unsubscribe": f"<{leave}>",
                "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            },
        )
        mail.attach_alternative(render_to_string("notes/note.html", context), "text/html")
    return mail


def as_feed(subscription: Subscription) -> Atom1Feed:
    with _as_its_member(subscription) as origin:
        home, recommender = origin + reverse("home"), Recommender(subscription.user)
        title = f"movierec: {_('Weekly note')}"
        feed = Atom1Feed(title, home, None, translation.get_language(), author_name="movierec")
        for note in subscription.user.notes.order_by("-pk")[:NOTES_IN_A_FEED]:
            feed.add_item(
                _title(note),
                home,
                render_to_string("notes/note.html", _context(note, origin, recommender)),
                unique_id=f"{home}#note-{note.pk}",
                updateddate=note.created_at,
            )
    return feed


@contextmanager
def _as_its_member(subscription: Subscription) -> Iterator[str]:
    """In their language. It gives the origin for links."""
    set_script_prefix(settings.SITE_PATH)  # Django sets it only for requests and the main thread.
    with translation.override(subscription.user.language or settings.LANGUAGE_CODE):
        yield settings.SITE_ORIGIN or subscription.origin


def _title(note: Note) -> str:
    day = formats.date_format(timezone.localdate(note.created_at))
    return _("Films for your week, %(day)s") % {"day": day}


def _context(note: Note, origin: str, recommender: Recommender) -> dict[str, Any]:
    visible = Movie.objects.visible_to(recommender.user, unlisted=False)
    mentions = note.mentions.filter(movie__in=visible).select_related("movie").order_by("pk")
    reasons = recommender.reasons([each.movie for each in mentions if each.topic == Topic.PICKS])
    sections = [
        (topic.label, [(m.movie, reasons.get(m.movie)) for m in mentions if m.topic == topic])
        for topic in Topic
    ]
    return {"origin": origin, "sections": [section for section in sections if section[1]]}
