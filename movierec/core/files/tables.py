"""Rows of a text table, whatever its separator and whatever stands above its header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, tee
from typing import IO, TextIO

from movierec.core.files.errors import BadValue, FileError, gettext_noop
from movierec.core.files.text import not_text, open_text, parse_number, tidy

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_LINE = 2**20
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
        if not (text := self.text(*names)):
            return None
        if text.isdecimal() and len(text) < 16:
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
            raise BadValue(
                gettext_noop(
                    "A quotation mark on this line, or just above it, is misplaced or never closed."
                )
            )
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
    headings: Sequence[str] = ()  # the header as the file spells it
    spaces_are_a_row: bool = False  # for a reader that must answer every row, in order

    def __iter__(self) -> Iterator[Row]:
        rows = self._rows(_lines(self.text, self.name), self.lines_read + 1)
        for count, row in enumerate(rows, 1):
            if self.most_rows and count > self.most_rows:
                message = gettext_noop("%(file)s has more than %(rows)s rows.")
                raise FileError(message, file=self.name, rows=f"{self.most_rows:,}")
            yield row

    def blocks(self, size: int) -> Iterator[tuple[int, str]]:
        """Yield the unread text in blocks of whole lines, each with its first line's number.

        A block has about `size` characters. Use this only where no cell holds a line end.
        """
        lines = _lines(self.text, self.name)
        first = self.lines_read + 1
        try:
            while block := self.text.read(size) + next(lines, ""):
                yield first, block
                first += block.count("\n")
        except UnicodeError:
            raise not_text(self.name) from None

    def rows_in(self, lines: Iterable[str], first: int) -> Iterator[Row]:
        """Yield the rows of one of `blocks`, where each line is a row of its own."""
        for line, text in enumerate(lines, first):
            yield from self._rows([text], line)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: at for at, name in reversed(list(enumerate(self.header)))}

    def _rows(self, lines: Iterable[str], first: int) -> Iterator[Row]:
        for line, cells, broken in self._split(lines, first):
            # In a table of one column, `""` is a row with an empty cell, and not an empty line.
            lone = self.quoted and len(cells) == len(self.header) == 1
            if "".join(cells).strip() or (lone and (self.spaces_are_a_row or not cells[0])):
                yield Row(line, cells, self._columns, len(self.header), broken)

    def _split(self, lines: Iterable[str], first: int) -> Iterator[tuple[int, list[str], bool]]:
        """Yield each row's line number, its cells, and whether its quoting is broken."""
        if not self.quoted:
            for line, text in enumerate(lines, first):
                yield line, text.rstrip("\n").split(self.separator), False
            return
        # The strict reader would take spaces after a line's last quotation mark for an error.
        spaces = " " if self.spaces_are_a_row else ""
        lines, copies = tee(
            (text.rstrip(" \n") or spaces * text.startswith(" ")) + "\n" for text in lines
        )
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        while True:
            line = first + reader.line_num
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            taken = list(islice(copies, first + reader.line_num - line))
            if cells is None:
                # Report every line that the reader gave up on, so that none is lost unseen.
                yield from ((at, [text], True) for at, text in enumerate(taken, line))
            else:
                yield line, cells, False


def find_table(
    stream: IO[bytes],
    name: str,
    is_header: Callable[[list[str]], object],
    most_rows: int | None = None,
) -> Table | None:
    """Find the table under the first line whose column names `is_header` accepts."""
    text = open_text(stream, name)
    for number, line in zip(range(1, HEADER_WITHIN + 1), _lines(text, name), strict=False):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            header = [column_name(cell) for cell in cells]
            if is_header(header):
                return Table(
                    name,
                    text,
                    header,
                    separator,
                    lines_read=number,
                    most_rows=most_rows,
                    headings=cells,
                )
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
