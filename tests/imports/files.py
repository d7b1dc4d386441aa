"""Small exports in each service's layout, and ways to import them."""

import io
import json
import zipfile
from datetime import datetime

from movierec.imports import services
from movierec.imports.formats.entries import Answers
from movierec.imports.formats.grouping import group_by_film
from movierec.imports.formats.reading import read_upload

LIST = "Date,Name,Year,Letterboxd URI\n"
RATINGS = "Date,Name,Year,Letterboxd URI,Rating\n"
DIARY = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
REVIEWS = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date\n"
IMDB = "Const,Your Rating,Date Rated,Title,Original Title,URL,Title Type,IMDb Rating,Year\n"
SHEET = "Title,Year,Rating,Date\n"

LETTERBOXD = {
    "profile.csv": "Date Joined,Username,Given Name\n2015-01-01,alice,Alice\n",
    "ratings.csv": RATINGS + "2020-05-01,Alien,1979,u1,4.5\n2024-01-02,Aftersun,2022,u2,5\n",
    "diary.csv": DIARY + "2021-03-04,Alien,1979,d1,3,Yes,,2021-03-03\n",
    "watched.csv": LIST + "2020-05-01,Alien,1979,u1\n2019-01-01,Heat,1995,u3\n",
    "watchlist.csv": LIST + "2022-02-02,Ran,1985,u4\n",
    "reviews.csv": REVIEWS
    + '2021-03-04,Alien,1979,d1,3,Yes,"<b>Cats</b> &amp; dogs",,2021-03-03\n',
    "likes/reviews.csv": "Date,Content\n2022-02-02,https://boxd.it/r\n",
    "deleted/likes/films.csv": LIST + "2022-02-02,Jaws,1975,u5\n",
    "deleted/lists/ideas.csv": "Position,Name,Year,URL\n1,Jaws,1975,u5\n",
    "deleted/diary.csv": DIARY + "2021-03-04,Jaws,1975,d2,1,,,2021-03-03\n",
    "orphaned/reviews.csv": REVIEWS + "2021-03-04,Jaws,1975,d2,1,,Gone,,2021-03-03\n",
}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def letterboxd_list(name, *rows, description="", day="2020-01-01", link=None):
    """Each row is the film's title, year, link and note, as CSV."""
    head = "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n"
    head += f'{day},{name},,https://boxd.it/{link or name},"{description}"\n'
    films = "".join(f"{position},{row}\n" for position, row in enumerate(rows, 1))
    return f"{head}\nPosition,Name,Year,URL,Description\n{films}"


def trakt(*items):
    return json.dumps(list(items))


def trakt_film(title="Alien", year=1979, imdb="tt0078748", **fields):
    return {
        "type": "movie",
        "movie": {"title": title, "year": year, "ids": {"imdb": imdb}},
    } | fields


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def reading_of(content, name="export.csv", **answers):
    return read_upload(as_bytes(content), name, Answers(**answers))


def read(content, name="export.csv", **answers):
    return group_by_film(reading_of(content, name, **answers).entries)


def run_import(user, content, name="export.csv", **answers):
    return services.import_now(user=user, file=io.BytesIO(as_bytes(content)), name=name, **answers)


def undo(job):
    services.undo_import(job=job)
    services.perform_import(pk=job.pk)
    job.refresh_from_db()


def stars_of(user):
    return {rating.movie.title: rating.stars for rating in user.ratings.select_related("movie")}


def lists_of(user):
    return {
        each.name: [entry.movie.title for entry in each.entries.select_related("movie")]
        for each in user.lists.all()
    }


def tags_of(user):
    tagged = user.viewings.filter(tags__isnull=False)
    return set(tagged.values_list("movie__title", "tags__name"))


def history_of(user):
    """All that an import can write, in terms that are the same on any site."""
    film = ["movie__title", "movie__year"]
    return {
        "ratings": set(user.ratings.values_list(*film, "half_stars", "time", "date_only")),
        "diary": set(user.viewings.values_list(*film, "date", "rewatch")),
        "tags": set(user.viewings.values_list(*film, "date", "tags__name")),
        "lists": [
            (
                each.name,
                each.description,
                each.ordered,
                each.created_at,
                list(each.entries.values_list(*film, "note", "added_at")),
            )
            for each in user.lists.order_by("pk")
        ],
        "marks": set(user.marks.values_list(*film, "kind", "created_at")),
        "comments": sorted(
            user.comments.values_list("movie__title", "text", "spoiler", "created_at")
        ),
        "muted": set(user.muted.values_list("feature__kind", "feature__name")),
    }


def at(text):
    """Unix time of a UTC date or time."""
    return int(datetime.fromisoformat(f"{text}Z" if "T" in text else f"{text}T00:00Z").timestamp())
