"""Rows of a text table, whatever its separator and whatever stands above its header."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO, TextIO

from movierec.core.files.errors import BadValue, FileError, gettext_noop
from movierec.core.files.text import not_text, open_text, parse_number, tidy

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_LINE = 2**20
MOST_BROKEN_ROWS = 100
BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}


def column_name(text: str) -> str:
    """`movieId`, `Movie ID ` and `movie_id` are all `movieid`."""
    return re.sub(r"[\W_]+", "", tidy(text).casefold())


@dataclass(slots=True)
class Row:
    """Its readers take one or more names for a column, and use the first that holds something."""

    line: int
    cells: list[str]
    columns: dict[str, int]
    width: int
    broken: bool

    def text(self, *names: str) -> str:
        for name in names:
            at = self.columns.get(name)
            if at is not None and at < len(self.cells) and (value := tidy(self.cells[at])):
                return value
        return ""

    def number(self, *names: str) -> float | None:
        """None for an empty cell. Raises BadValue for one that holds something else."""
        text = self.text(*names)
        if text.casefold() in BLANKS:
            return None
        if (value := parse_number(text)) is None:
            raise BadValue(gettext_noop("“%(value)s” is not a number."), value=text[:40])
        return value

    def integer(self, *names: str) -> int | None:
        if (text := self.text(*names)).isdecimal() and len(text) < 16:
            return int(text)
        if grouped := re.fullmatch(r"([1-9]\d{0,2})[.,](\d{3})", text):
            if grouped[2] == "000":
                message = gettext_noop("“%(value)s” may or may not be in thousands.")
                raise BadValue(message, value=text)
            return int(grouped[1] + grouped[2])
        value = self.number(*names)
        if value is not None and not value.is_integer():
            raise BadValue(gettext_noop("“%(value)s” is not a whole number."), value=f"{value:g}")
        return None if value is None else int(value)

    def check_width(self) -> None:
        """Refuse a row whose cells have slipped, as after a separator that wasn't quoted."""
        if self.broken:
            raise BadValue(gettext_noop("A quotation mark is never closed."))
        if len(self.cells) > self.width and any(cell.strip() for cell in self.cells[self.width :]):
            raise BadValue(gettext_noop("The row has more cells than there are columns."))


@dataclass
class Table:
    """Iterate over it once for its rows. Empty ones are left out."""

    name: str
    text: TextIO
    header: Sequence[str]  # as `column_name` gives them
    separator: str
    quoted: bool = True
    lines_read: int = 0
    most_rows: int | None = None

    def __iter__(self) -> Iterator[Row]:
        rows = self.rows_in(_lines(self.text, self.name), self.lines_read + 1)
        for count, row in enumerate(rows, 1):
            if self.most_rows and count > self.most_rows:
                message = gettext_noop("%(file)s has more than %(rows)s rows.")
                raise FileError(message, file=self.name, rows=f"{self.most_rows:,}")
            yield row

    def blocks(self, size: int) -> Iterator[tuple[int, str]]:
        """The unread text in whole lines, about `size` characters at a time, each block with
        the number of its first line. For tables of numbers, whose cells hold no line ends."""
        lines = _lines(self.text, self.name)
        first = self.lines_read + 1
        try:
            while block := self.text.read(size) + next(lines, ""):
                yield first, block
                first += block.count("\n")
        except UnicodeError:
            raise not_text(self.name) from None

    def rows_in(self, lines: Iterable[str], first: int) -> Iterator[Row]:
        columns = {name: at for at, name in reversed(list(enumerate(self.header)))}
        for line, cells, broken in self._split(iter(lines), first):
            if "".join(cells).strip():
                yield Row(line, cells, columns, len(self.header), broken)

    def _split(self, lines: Iterator[str], line: int) -> Iterator[tuple[int, list[str], bool]]:
        """Each row's line number and cells, and whether it leaves a quotation mark open."""
        again: deque[str] = deque()  # lines that an open quotation mark had swallowed
        broken_rows = 0
        while (text := again.popleft() if again else next(lines, None)) is not None:
            taken = [text]
            cells, broken = text.rstrip("\n").split(self.separator), False
            if self.quoted and '"' in text:
                try:
                    cells = self._quoted_row(taken, again, lines)
                except csv.Error:
                    again.extendleft(reversed(taken[1:]))
                    taken, broken = [text], True
                    broken_rows += 1
            if broken_rows > MOST_BROKEN_ROWS:
                message = gettext_noop("%(file)s, line %(line)s: a quotation mark is never closed.")
                raise FileError(message, file=self.name, line=line)
            yield line, cells, broken
            line += len(taken)

    def _quoted_row(self, taken: list[str], again: deque[str], lines: Iterator[str]) -> list[str]:
        """The row that starts with the line in `taken`, to which its further lines are added."""

        def feed() -> Iterator[str]:
            yield taken[0]
            while (text := again.popleft() if again else next(lines, None)) is not None:
                taken.append(text)
                yield text
            raise csv.Error

        read = partial(csv.reader, delimiter=self.separator, skipinitialspace=True)
        cells = next(read(feed()))
        if len(taken) > 1:
            # A cell of several lines has to end cleanly, or it ran into another row's quotes.
            next(read(["".join(taken).rstrip()], strict=True))
        return cells


def find_table(
    stream: IO[bytes],
    name: str,
    is_header: Callable[[list[str]], object],
    most_rows: int | None = None,
) -> Table | None:
    """The table under the first line whose column names `is_header` accepts, if there is one."""
    text = open_text(stream, name)
    for number, line in zip(range(1, HEADER_WITHIN + 1), _lines(text, name), strict=False):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            header = [column_name(cell) for cell in cells]
            if is_header(header):
                return Table(name, text, header, separator, lines_read=number, most_rows=most_rows)
    return None


def bare_table(stream: IO[bytes], name: str, header: Sequence[str], separator: str) -> Table:
    """A table of a fixed layout, with no header and no quoting."""
    return Table(name, open_text(stream, name), header, separator, quoted=False)


def _lines(text: TextIO, name: str) -> Iterator[str]:
    try:
        for line in iter(partial(text.readline, LONGEST_LINE), ""):
            if len(line) == LONGEST_LINE:
                message = gettext_noop("%(file)s has a line of over a million characters.")
                raise FileError(message, file=name)
            yield line
    except UnicodeError:
        raise not_text(name) from None
