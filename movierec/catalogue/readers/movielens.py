"""The files of a MovieLens release: ML-100K, ML-1M or one in CSV."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from movierec.catalogue.readers.rows import Problems, imdb_id, read_rows, source_id, table_with
from movierec.core.files.archives import ArchiveFile, folder_entries, is_zip, open_zip
from movierec.core.files.errors import BadValue, FileError
from movierec.core.files.tables import Row, Table, bare_table
from movierec.movies.facts import Facts
from movierec.movies.titles import parse_title

MOST_UNPACKED = 8 * 2**30
MOST_FILMS = 1_000_000
KEYWORDS_A_FILM = 20

ML_100K_GENRES = [
    *("unknown", "action", "adventure", "animation", "children", "comedy", "crime", "documentary"),
    *("drama", "fantasy", "film-noir", "horror", "musical", "mystery", "romance", "sci-fi"),
    *("thriller", "war", "western"),
]
RATING_COLUMNS = ["userid", "movieid", "rating", "timestamp"]
TAG_COLUMNS = ["userid", "movieid", "tag", "timestamp"]

FILE_NAMES = {
    "ratings": ["ratings.csv", "ratings.dat", "u.data"],
    "movies": ["movies.csv", "movies.dat", "u.item"],
    "links": ["links.csv"],
    "tags": ["tags.csv", "tags.dat"],
}
# The columns and the separator of each file that has no header.
LAYOUTS = {
    "u.data": (RATING_COLUMNS, "\t"),
    "u.item": (["movieid", "title", "released", "video", "address", *ML_100K_GENRES], "|"),
    "ratings.dat": (RATING_COLUMNS, "::"),
    "movies.dat": (["movieid", "title", "genres"], "::"),
    "tags.dat": (TAG_COLUMNS, "::"),
}
NEEDED_COLUMNS = {
    "ratings": ["userId", "movieId", "rating"],
    "movies": ["movieId", "title"],
    "links": ["movieId"],
    "tags": ["movieId", "tag"],
}


@dataclass
class Release:
    name: str
    files: dict[str, ArchiveFile]  # by the keys of FILE_NAMES

    @contextmanager
    def table(self, kind: str) -> Iterator[Table]:
        entry = self.files[kind]
        name = entry.path.name
        with entry.open() as stream:
            if layout := LAYOUTS.get(name.lower()):
                yield bare_table(stream, name, *layout)
            else:
                yield table_with(stream, name, NEEDED_COLUMNS[kind])


@contextmanager
def open_release(path: Path) -> Iterator[Release]:
    """A folder or a zip, with the files at its top or in a folder inside."""
    with ExitStack() as stack:
        if path.is_dir():
            name, entries = path.resolve().name, folder_entries(path)
        else:
            stream = stack.enter_context(path.open("rb"))
            if not is_zip(stream):
                raise FileError("%(file)s is neither a folder nor a zip.", file=path.name)
            name = path.stem
            entries = stack.enter_context(open_zip(stream, path.name, MOST_UNPACKED))
        folder = _folder_with_ratings(entries, path)
        by_name = {e.path.name.lower(): e for e in entries if e.path.parent == folder}
        files = {
            kind: next(by_name[each] for each in names if each in by_name)
            for kind, names in FILE_NAMES.items()
            if by_name.keys() & names
        }
        if "movies" not in files:
            raise _missing("movies", path)
        yield Release(folder.name or name, files)


def read_films(release: Release, problems: Problems) -> dict[int, Facts]:
    """The films by their ids, in order of id, with what the links and tags say of them."""
    films: dict[int, Facts] = {}

    def take(row: Row) -> None:
        film_id, facts = source_id(row, "movieid"), _film(row)
        if films.setdefault(film_id, facts) != facts:
            # Neither row has a better claim, and their order must not decide.
            films[film_id] = min(films[film_id], facts, key=repr)
            raise BadValue("Film %(id)s is listed twice, with different details.", id=film_id)

    with release.table("movies") as table:
        table.most_rows = MOST_FILMS
        read_rows(table, take, problems)
    if not films:
        raise problems.nothing_in(table.name, "films")
    if "links" in release.files:
        _add_links(release, films, problems)
    if "tags" in release.files:
        _add_tags(release, films, problems)
    return dict(sorted(films.items()))


def film_facts(title: str, genres: list[str]) -> Facts:
    parsed = parse_title(title)
    return Facts(parsed.title, parsed.year, parsed.other_titles, features={"genre": genres})


def _film(row: Row) -> Facts:
    if not (title := row.text("title")):
        raise BadValue("The film has no title.")
    if "western" in row.columns:
        return film_facts(title, [genre for genre in ML_100K_GENRES if row.text(genre) == "1"])
    facts = film_facts(title, row.text("genres", "genre").split("|"))
    if facts.year is None:
        facts = replace(facts, year=row.integer("year"))
    # The sample has this column, and GroupLens's releases don't.
    minutes = row.text("runtime")
    return replace(facts, runtime=int(minutes[:9])) if minutes.isdecimal() else facts


def _add_links(release: Release, films: dict[int, Facts], problems: Problems) -> None:
    def take(row: Row) -> None:
        if facts := films.get(film_id := source_id(row, "movieid")):
            films[film_id] = replace(facts, imdb_id=imdb_id(row), tmdb_id=row.integer("tmdbid"))

    with release.table("links") as table:
        read_rows(table, take, problems)


def _add_tags(release: Release, films: dict[int, Facts], problems: Problems) -> None:
    """A film's most used tags become its keywords."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    spellings: dict[str, str] = {}  # one string for each tag, however many films have it

    def take(row: Row) -> None:
        if (film_id := source_id(row, "movieid")) in films and (tag := row.text("tag").lower()):
            counts[film_id][spellings.setdefault(tag, tag)] += 1

    with release.table("tags") as table:
        read_rows(table, take, problems)
    for film_id, used in counts.items():
        keywords = sorted(used, key=lambda tag: (-used[tag], tag))[:KEYWORDS_A_FILM]
        facts = films[film_id]
        films[film_id] = replace(facts, features={**facts.features, "keyword": keywords})


def _folder_with_ratings(entries: list[ArchiveFile], path: Path) -> PurePosixPath:
    folders = {e.path.parent for e in entries if e.path.name.lower() in FILE_NAMES["ratings"]}
    if not folders:
        raise _missing("ratings", path)
    if len(folders) > 1 and PurePosixPath() not in folders:
        names = ", ".join(sorted(map(str, folders)))
        message = "%(file)s holds several data sets (%(names)s). Give one at a time."
        raise FileError(message, file=path, names=names)
    return min(folders, key=lambda folder: len(folder.parts))


def _missing(kind: str, path: Path) -> FileError:
    names = " or ".join(FILE_NAMES[kind])
    return FileError("%(file)s has no %(names)s.", file=path, names=names)
