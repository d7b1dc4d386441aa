"""Letterboxd's public RSS feed, which holds a member's latest diary entries."""

import re
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from django.utils import timezone

from movierec.imports.formats import values
from movierec.imports.formats.dates import day_of, seconds
from movierec.imports.formats.entries import ImportEntry, Note, Review, Unrecognised
from movierec.ratings.models import MarkKind

SCALE = 5
LARGEST_FEED = 5 * 2**20
DIARY_IDS = ("letterboxd-watch-", "letterboxd-review-")
# The paragraphs of a description that are not the member's words.
_NOT_THEIRS = re.compile(
    r"<img\b[^<>]*>|<p>\s*(?:<em>)?This review may contain spoilers\.[^<>]*(?:</em>)?\s*</p>"
    r"|<p>\s*Watched on \w+ \w+ \d+, \d{4}\.\s*</p>"
)


class FeedItem(NamedTuple):
    id: str  # It stays the same when a review is added to the entry.
    published: datetime | None
    entry: ImportEntry


def read_feed(content: bytes, name: str = "") -> list[FeedItem]:
    """The oldest first. Raises Unrecognised for anything but a whole feed of Letterboxd's."""
    try:
        channel = fromstring(content.strip()[:LARGEST_FEED]).find("channel")
    except (ParseError, ValueError, LookupError):
        raise Unrecognised from None
    if channel is None or b"letterboxd" not in content.lower():
        raise Unrecognised
    items = [_item(element, name, n) for n, element in enumerate(channel.findall("item"), 1)]
    return sorted(filter(None, items), key=lambda item: seconds(item.published))


def _item(element: Element, name: str, number: int) -> FeedItem | None:
    def text(tag: str) -> str:
        return element.findtext(f"{{*}}{tag}", "").strip()

    if not text("guid").startswith(DIARY_IDS):
        return None
    entry = ImportEntry(name, number, values.read_title(text("filmTitle")), from_diary=True)
    entry.tmdb_id = values.read_id(text("movieId"))
    values.set_year(entry, text("filmYear"))
    published = _moment(text("pubDate"))
    logged = published and published.date()  # as an export dates it
    watched = values.moment_in(entry, text("watchedDate"), "mdy")
    if watched:
        entry.activity.add_viewing(day_of(watched), text("rewatch") == "Yes")
    else:
        values.put_on_list(entry, MarkKind.SEEN.value, logged)
    if rating := text("memberRating"):
        values.set_score(entry, rating, SCALE, watched or logged)
    if text("memberLike") == "Yes":
        entry.activity.marks[MarkKind.LIKED.value] = seconds(logged)
    markup = re.sub(r"</p>\s+", "</p>", _NOT_THEIRS.sub("", text("description")))
    if "-review-" in text("guid") and (body := values.html_to_text(markup)):
        spoiler = text("title").endswith("(contains spoilers)")
        entry.activity.reviews.append(Review(body, seconds(logged or watched), spoiler))
    if text("tvId"):
        entry.add_note(Note.NOT_A_FILM, "tv")
    return FeedItem(text("guid").rpartition("-")[2][:30], published, entry)


def _moment(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else timezone.make_aware(moment)
