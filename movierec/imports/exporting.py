"""Taking a history out: a CSV for Letterboxd, and an archive of everything."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from django.http import HttpResponse
from django.utils import timezone

from movierec.core.bulk import batches
from movierec.core.files.formulas import write_rows
from movierec.imports.formats.archive import FILE, FORMAT
from movierec.imports.models import ImportRow
from movierec.movies.models import Movie
from movierec.ratings.models import MarkKind
from movierec.users.models import User

HEADER = ["imdbID", "tmdbID", "Title", "Year", "Rating", "WatchedDate", "Rewatch"]
LETTERBOXD_BYTES = 1_000_000  # the most that Letterboxd takes in one file

Film = dict[str, Any]


def letterboxd_csv(user: User) -> str:
    """A row for each diary entry, and one for each other film that is rated or seen."""
    return "".join(_csv_lines(_films(user)))


def archive(user: User) -> bytes:
    """A zip of everything as JSON, and of the Letterboxd CSV in parts that it accepts."""
    films = _films(user)
    muted = user.muted.order_by("feature__kind", "feature__name")
    document = {
        "format": FORMAT,
        "exported_at": timezone.now(),
        "profile": {
            name: getattr(user, name)
            for name in ["username", "email", "date_joined", "language", "ratings_public"]
        },
        "clubs": [
            {
                "name": membership.club.name,
                "joined_at": membership.joined_at,
                "host": membership.is_host,
                "nights": [
                    {"title": night.movie.title, "year": night.movie.year, "at": night.closed_at}
                    for night in membership.nights.select_related("movie").order_by("pk")
                ],
            }
            for membership in user.memberships.select_related("club").order_by("pk")
        ],
        "switched_off_features": [
            {"kind": kind, "name": name}
            for kind, name in muted.values_list("feature__kind", "feature__name")
        ],
        "films": films,
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
        text = json.dumps(document, ensure_ascii=False, default=lambda when: when.isoformat())
        zipped.writestr(FILE, text)
        for number, part in enumerate(_parts(_csv_lines(films)), 1):
            zipped.writestr(f"letterboxd-{number}.csv", part)
    return packed.getvalue()


def download(user: User, suffix: str) -> HttpResponse:
    """The `csv` or the `zip`, as a file to save."""
    if suffix == "csv":
        response = HttpResponse(letterboxd_csv(user), "text/csv; charset=utf-8")
    else:
        response = HttpResponse(archive(user), "application/zip")
    name = f"movierec-{timezone.localdate()}.{suffix}"
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    response["Cache-Control"] = "private, no-store"
    return response


def _films(user: User) -> list[Film]:
    """Each film in the member's history, sorted by title, with all their activity on it."""
    activity: dict[int, Film] = defaultdict(dict)
    for pk, half_stars, time, date_only in user.ratings.values_list(
        "movie_id", "half_stars", "time", "date_only"
    ):
        moment = datetime.fromtimestamp(time, UTC)
        when = (moment.date() if date_only else moment) if time else None
        activity[pk].update(rating=half_stars / 2, rated_at=when)
    for pk, day, rewatch in user.viewings.order_by("date").values_list(
        "movie_id", "date", "rewatch"
    ):
        activity[pk].setdefault("diary", []).append({"date": day, "rewatch": rewatch})
    for pk, kind, made in user.marks.order_by("kind").values_list("movie_id", "kind", "created_at"):
        activity[pk].setdefault("marks", {})[kind] = made
    for comment in user.comments.order_by("created_at", "pk"):
        names = ["text", "spoiler", "private", "created_at", "edited_at"]
        entry = {name: getattr(comment, name) for name in names} | {
            "reply": bool(comment.parent_id)
        }
        activity[comment.movie_id].setdefault("comments", []).append(entry)

    # An unlisted film has the ids from the first file that named it. Export the member's own.
    brought = ImportRow.objects.filter(job__user=user, movie__listed=False).order_by("pk")
    own: dict[int, tuple[int | None, int | None]] = {}
    for pk, imdb_id, tmdb_id in brought.values_list("movie_id", "imdb_id", "tmdb_id"):
        had = own.get(pk, (None, None))
        own[pk] = (had[0] or imdb_id, had[1] or tmdb_id)
    films = []
    for batch in batches(sorted(activity), 20_000):
        movies = Movie.objects.filter(pk__in=batch).order_by("pk")
        for pk, title, year, *ids in movies.values_list(
            "pk", "title", "year", "imdb_id", "tmdb_id"
        ):
            imdb_id, tmdb_id = own.get(pk, ids)
            const = f"tt{imdb_id:07}" if imdb_id else None
            films.append(
                {"title": title, "year": year, "imdb_id": const, "tmdb_id": tmdb_id} | activity[pk]
            )
    return sorted(films, key=lambda film: (film["title"].casefold(), film["year"] or 0))


def _csv_lines(films: list[Film]) -> list[str]:
    lines = _Lines()
    write_rows(lines, [HEADER])
    for film in films:
        diary = [[each["date"], str(each["rewatch"]).lower()] for each in film.get("diary", [])]
        if not diary and ("rating" in film or MarkKind.SEEN in film.get("marks", {})):
            diary = [[None, None]]
        stars = f"{film['rating']:g}" if "rating" in film else None
        named = [film[name] for name in ["imdb_id", "tmdb_id", "title", "year"]]
        write_rows(lines, [[*named, stars, *viewing] for viewing in diary])
    return lines


class _Lines(list[str]):
    write = list.append


def _parts(lines: list[str]) -> Iterator[bytes]:
    header, *rows = (line.encode() for line in lines)
    part = bytearray(header)
    for row in rows:
        if len(part) + len(row) > LETTERBOXD_BYTES:
            yield bytes(part)
            part = bytearray(header)
        part += row
    yield bytes(part)
