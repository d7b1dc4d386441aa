"""Films from IMDb's own files, streamed so that memory follows the films kept and not the files.

The files hold over a hundred million lines, mostly about episodes. NumPy picks the few wanted
lines out of each block, and only those are parsed.
"""

import gzip
import re
import string
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import IO

import numpy as np

from movierec.core.files.errors import FileError, gettext_noop
from movierec.movies.facts import Facts
from movierec.movies.titles import fold

BLOCK = 2**20
MOST_CAST = 10
MOST_WRITERS = 6
# A title and a year name one of several IMDb titles only if it has this many times their votes.
CLEAR_LEAD = 5

# The first columns of each file that is read, in the order of reading.
HEADERS = {
    "title.ratings": "tconst averageRating numVotes",
    "title.basics": "tconst titleType primaryTitle originalTitle isAdult startYear endYear "
    "runtimeMinutes genres",
    "title.crew": "tconst directors writers",
    "title.principals": "tconst ordering nconst category",
    "name.basics": "nconst primaryName",
}
FILM_TYPES = {b"movie", b"tvMovie", b"short", b"tvShort", b"video", b"tvSpecial"}
SERIES_TYPES = {b"tvSeries", b"tvMiniSeries"}
ACTING = {b"actor", b"actress", b"self"}
# IMDb files these under genres, but they name a format.
NOT_GENRES = {"\\N", "Short", "Adult", "News", "Reality-TV", "Talk-Show", "Game-Show"}

# The id, title and year of each line of title.basics that is not about an episode or a game.
_TITLE_LINE = re.compile(
    rb"\n(tt\d+)\t(?:%s)\t([^\t]*)\t[^\t]*\t0\t(\d{4})\t" % b"|".join(FILM_TYPES | SERIES_TYPES)
)
_NOT_ALPHANUMERIC = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))

# Opens one of the files by its name in HEADERS, and gives its gzipped bytes.
Opener = Callable[[str], AbstractContextManager[IO[bytes]]]
TitleAndYear = tuple[str, int]
Cells = list[bytes]


@dataclass(frozen=True)
class Wanted:
    """The films with enough votes, and the titles that the site has, by id or by name."""

    min_votes: int
    imdb_ids: Collection[int] = ()
    names: Collection[TitleAndYear] = ()


def read_imdb(open_file: Opener, wanted: Wanted) -> list[Facts]:
    """The wanted films, those with the most votes first."""
    popular = {
        line[: line.index(b"\t")]
        for block in _blocks(open_file, "title.ratings")
        for line in block.split(b"\n")[1:-1]
        if (count := line.rpartition(b"\t")[2].strip()).isdigit() and int(count) >= wanted.min_votes
    }
    ours = {b"tt%07d" % imdb_id for imdb_id in wanted.imdb_ids}
    basics, namesakes = _read_basics(open_file, popular | ours, wanted.names)
    ratings = {cells[0]: cells for cells in _rows(open_file, "title.ratings", basics)}
    votes = {key: _number(cells[2]) or 0 for key, cells in ratings.items()}
    ours |= {key for keys in namesakes if (key := _clear_leader(keys, votes))}

    films = {
        key: _facts(cells, ratings.get(key))
        for key, cells in basics.items()
        if key in ours or (key in popular and cells[1] in FILM_TYPES and cells[4] == b"0")
    }
    del basics, ratings
    people = _read_people(open_file, films)
    return [
        replace(films[key], features={**films[key].features, **people.get(key, {})})
        for key in sorted(films, key=lambda key: (-votes.get(key, 0), key))
    ]


def _read_basics(
    open_file: Opener, keys: Collection[bytes], names: Collection[TitleAndYear]
) -> tuple[dict[bytes, Cells], list[set[bytes]]]:
    """The rows of films and series that have one of the ids or names, and the ids for each name."""
    by_name: dict[tuple[bytes, bytes], list[set[bytes]]] = defaultdict(list)
    namesakes = []
    for title, year in names:
        namesakes.append(found := set[bytes]())
        for spelling in {_letters(title.encode()), _letters(fold(title).encode())} - {b""}:
            for near in (year - 1, year, year + 1):
                by_name[spelling, b"%d" % near].append(found)
    index = _Index(keys)
    rows = {}
    for block in _blocks(open_file, "title.basics"):
        lines = list(index.lines_in(block))
        for match in _TITLE_LINE.finditer(block) if by_name else ():
            for found in by_name.get((_letters(match[2]), match[3]), ()):
                found.add(match[1])
                lines.append(block[match.start(1) : block.index(b"\n", match.end())])
        for line in lines:
            cells = _cells(line, "title.basics")
            if cells[1] in FILM_TYPES or cells[1] in SERIES_TYPES:
                rows[cells[0]] = cells
    return rows, namesakes


def _letters(title: bytes) -> bytes:
    """A rough key for a title. The catalogue's own key is too slow for millions of them."""
    return title.translate(None, _NOT_ALPHANUMERIC).lower()


def _clear_leader(keys: Collection[bytes], votes: Mapping[bytes, int]) -> bytes | None:
    ranked = sorted(keys, key=lambda key: -votes.get(key, 0))
    if len(ranked) > 1 and votes.get(ranked[0], 0) <= CLEAR_LEAD * votes.get(ranked[1], 0):
        return None
    return ranked[0] if ranked else None


def _facts(basics: Cells, rating: Cells | None) -> Facts:
    key, kind, title, original, _adult, year, _end, minutes, genres = basics[:9]
    return Facts(
        title=_text(title),
        year=_number(year),
        other_titles=[_text(original)],
        runtime=_number(minutes),
        imdb_id=_number(key[2:]),
        is_series=kind in SERIES_TYPES,
        votes=_number(rating[2]) if rating else None,
        outside_rating=float(rating[1]) if rating and rating[1][:1].isdigit() else None,
        features={"genre": [name for name in _text(genres).split(",") if name not in NOT_GENRES]},
    )


def _read_people(open_file: Opener, films: Collection[bytes]) -> dict[bytes, dict[str, list[str]]]:
    """Each film's directors, writers and cast by name."""
    credits: dict[bytes, dict[str, list[bytes]]] = defaultdict(lambda: defaultdict(list))
    for key, directors, writers, *_ in _rows(open_file, "title.crew", films):
        credits[key]["director"] = directors.split(b",")
        credits[key]["writer"] = writers.split(b",")[:MOST_WRITERS]
    for key, _order, person, category, *_ in _rows(open_file, "title.principals", films):
        if category in ACTING and len(cast := credits[key]["cast"]) < MOST_CAST:
            cast.append(person)
    people = {person for kinds in credits.values() for some in kinds.values() for person in some}
    names = {cells[0]: _text(cells[1]) for cells in _rows(open_file, "name.basics", people)}
    return {
        key: {kind: [names[each] for each in some if each in names] for kind, some in kinds.items()}
        for key, kinds in credits.items()
    }


class _Index:
    """Finds the lines of a block that start with one of some ids, such as tt0078748."""

    def __init__(self, keys: Collection[bytes]) -> None:
        self.keys = keys
        # The eight bytes after an id's two letters, read as one number, nearly always identify it.
        starts = b"".join((key + b"\t")[2:10].ljust(8) for key in keys) + b"\xff" * 8
        self.numbers = np.unique(np.frombuffer(starts, ">u8").astype(np.uint64))

    def lines_in(self, block: bytes) -> Iterator[bytes]:
        ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        padded = block + bytes(16)
        eight_bytes_at = np.ndarray(len(block) + 8, ">u8", padded, strides=(1,))
        numbers = eight_bytes_at[ends[:-1] + 3].astype(np.uint64)
        found = np.flatnonzero(self.numbers[self.numbers.searchsorted(numbers)] == numbers)
        for start, end in zip(ends[found].tolist(), ends[found + 1].tolist(), strict=True):
            line = block[start + 1 : end]
            if line.partition(b"\t")[0] in self.keys:
                yield line


def _rows(open_file: Opener, name: str, keys: Collection[bytes]) -> Iterator[Cells]:
    index = _Index(keys)
    for block in _blocks(open_file, name):
        for line in index.lines_in(block):
            yield _cells(line, name)


def _blocks(open_file: Opener, name: str) -> Iterator[bytes]:
    """The lines below the header, in blocks that both start and end with a line end."""
    expected = HEADERS[name].encode().split()
    try:
        with open_file(name) as packed, gzip.open(packed) as file:
            if file.readline(1000).split()[: len(expected)] != expected:
                message = gettext_noop("%(file)s doesn’t have the columns of IMDb’s file.")
                raise FileError(message, file=f"{name}.tsv.gz")
            while block := file.read(BLOCK):
                rest = file.readline(BLOCK)
                yield b"".join([b"\n", block, rest, b"" if rest.endswith(b"\n") else b"\n"])
    except (EOFError, gzip.BadGzipFile, zlib.error):
        message = gettext_noop("%(file)s is cut short or damaged. Download it again.")
        raise FileError(message, file=f"{name}.tsv.gz") from None


def _cells(line: bytes, name: str) -> Cells:
    """A line that is too short is filled up with IMDb's sign for nothing."""
    cells = line.rstrip(b"\r").split(b"\t")
    return cells + [b"\\N"] * (HEADERS[name].count(" ") + 1 - len(cells))


def _text(cell: bytes) -> str:
    return "" if cell == b"\\N" else cell.decode(errors="replace")


def _number(cell: bytes) -> int | None:
    return int(cell) if cell.isdigit() and len(cell) < 12 else None
